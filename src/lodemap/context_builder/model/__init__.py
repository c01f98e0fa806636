"""What was learned from many repositories. `python -m bench.ranking.fit` writes the data file."""
