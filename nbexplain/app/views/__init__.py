"""The addresses of the app: pages, and requests that start a job."""
