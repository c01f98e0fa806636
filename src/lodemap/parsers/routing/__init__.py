"""What a web framework looks like in code, and the syntax that declares its routes, one file at a time."""
