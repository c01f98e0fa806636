"""Reading text that a grammar rejects: half-written code, and syntax that is newer than the grammar."""
