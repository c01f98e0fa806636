"""From a ranking to the text of a pack, within its budget."""
