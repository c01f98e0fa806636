"""The named measurements of each candidate that the model scores."""
