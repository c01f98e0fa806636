"""The features that score a candidate chunk."""
