"""How JavaScript reads and sets variables of the environment, beyond the forms that languages share."""

READS = r"""\0[^{}=]*\}\s*=\s*[\w.]*\benv\b|(?i:config)\w*\.get\w*(?:<[\w\s|]+>)?\(\s*["'`]\0"""
SETS = r"""stubEnv\(\s*["'`]\0"""
