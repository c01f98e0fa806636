"""What every part of the index shares: its rows, their encoding, progress and cancellation."""
