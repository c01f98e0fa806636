"""What the resolver knows of a single file, without looking at any other."""
