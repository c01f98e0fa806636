"""Account for every line that holds a name: as a use, a mention, or something else by that name."""
