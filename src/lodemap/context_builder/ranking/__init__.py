"""Choosing the candidates, and scoring them in stages."""
