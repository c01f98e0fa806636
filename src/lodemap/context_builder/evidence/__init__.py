"""What the index and the history hold on a task, as the tables that signals are computed from."""
