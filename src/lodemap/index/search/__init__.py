"""Look up symbols, text, targets and outlines in a snapshot."""
