"""Parse the request: the task's text, and the names, paths and logs in it."""
