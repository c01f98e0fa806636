"""Learn from the operating system that files changed."""
