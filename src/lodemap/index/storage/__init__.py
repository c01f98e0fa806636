"""The SQLite stores: their tables, the writer, and the snapshots that queries read."""
