"""Call an embedder, store its vectors, and search them."""
