"""Resolve a use of a name to its definitions, by each language's scope and module rules."""
