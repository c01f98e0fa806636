"""Fit the best chunks into the token budget, and render the pack."""
