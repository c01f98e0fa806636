"""How PHP reads and sets variables of the environment, beyond the forms that languages share."""

READS = r"""\$_SERVER\[["']\0["']"""
SETS = ""
