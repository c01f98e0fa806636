"""Shortlist the chunks, and combine their signals into a ranking."""
