"""How Go reads and sets variables of the environment, beyond the forms that languages share."""

READS = r'\benv(?:config)?:"\0'
SETS = ""
