"""Turn a file's bytes into symbols, chunks and search terms, in a pool of worker processes."""
