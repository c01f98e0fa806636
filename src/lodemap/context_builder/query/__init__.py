"""Reading the request: its words, its hints, and the code that it names."""
