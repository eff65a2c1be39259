"""The one computation: a problem into a sheet of named steps."""
