"""Gather what the index knows about the query's terms and the candidate chunks."""
