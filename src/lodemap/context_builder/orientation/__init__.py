"""The first part of the map: what a project is, where things are, and how to build and test it."""
