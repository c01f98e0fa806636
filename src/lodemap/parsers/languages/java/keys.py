"""How Java reads and sets variables of the environment, beyond the forms that languages share."""

READS = r'getenv\(\)\.get\w*\(\s*"\0"'
SETS = ""
