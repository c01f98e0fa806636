"""What stands in place of a secret. It is apart from `masking`, whose patterns are slow to load."""

MASK = "***"
