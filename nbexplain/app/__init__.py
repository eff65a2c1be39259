"""The workbench in the browser. `views` answer requests, and `tasks` do the work in other processes."""
