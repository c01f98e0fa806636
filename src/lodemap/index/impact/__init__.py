"""Find the code and the tests that a change can affect."""
