"""The app in the browser. `views` answer requests, `tasks` run in worker processes, and `editing` changes a problem."""
