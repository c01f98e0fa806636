"""What the caller has already: named targets, and the code of earlier packs."""
