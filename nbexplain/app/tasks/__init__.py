"""The tasks that workers run. Each takes a TaskContext, calls the library, and leaves its result in the project."""
