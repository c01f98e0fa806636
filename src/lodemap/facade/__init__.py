"""The library: `Lodemap` is an open workspace, with a method for each query."""

from lodemap.facade.queries import Lodemap

__all__ = ["Lodemap"]
