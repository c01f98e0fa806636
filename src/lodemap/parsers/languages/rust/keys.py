"""How Rust reads and sets variables of the environment, beyond the forms that languages share."""

READS = r'\bdotenvy?::var\(\s*"\0"'
SETS = r'set_var\(\s*"\0'
