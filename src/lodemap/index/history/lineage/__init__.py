"""Follow one symbol, range or file back through the commits that shaped it."""
