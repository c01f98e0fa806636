"""Walk the tree under the ignore rules, and report which files were added, changed or removed."""
