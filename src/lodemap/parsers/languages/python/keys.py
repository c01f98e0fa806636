"""How Python reads and sets variables of the environment, beyond the forms that languages share."""

READS = r"""\bconfig\(\s*["']\0["']"""
SETS = ""
