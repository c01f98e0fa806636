"""How Terraform reads and sets variables of the environment, beyond the forms that languages share."""

READS = ""
SETS = r'^\s*"?\0"?\s*=(?!=)'
