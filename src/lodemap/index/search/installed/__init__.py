"""Read installed packages on demand. They are never indexed, and none of their code is run."""
