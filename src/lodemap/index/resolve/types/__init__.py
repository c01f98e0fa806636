"""Declared types: their bases, members and overloads. It reaches inference only through `upcalls.py`."""
