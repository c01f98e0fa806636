"""Name resolution: scopes, imports, exports and namespaces. It reaches types only through `upcalls.py`."""
