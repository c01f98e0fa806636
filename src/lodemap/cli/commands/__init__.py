"""The commands, in groups. A command line loads only the group that it names."""
