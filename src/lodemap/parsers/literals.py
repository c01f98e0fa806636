"""Patterns for the comments and strings that several languages share, for use in `Language.literals`."""

LINE_COMMENT = rb"//.*"
BLOCK_COMMENT = rb"/\*[\s\S]*?(?:\*/|\Z)"
C_COMMENTS = (LINE_COMMENT, BLOCK_COMMENT)
HASH_COMMENT = rb"#.*"
DASH_COMMENT = rb"--.*"

BACKTICK_STRING = rb"`(?:[^`\\]|\\[\s\S])*+`?"
HEREDOC = rb"<<[<~-]?[\"']?(?P<tag>[A-Z_]{2,40})\b[\s\S]*?(?:\n[ \t]*+(?P=tag)\b|\Z)"
PERCENT_STRING = rb"%[qQw]?[({\[][^\s)}\]]*+.?"
RAW_STRINGS = (rb'@"[^"]*+"?', rb'\br#+"[\s\S]*?(?:"#|\Z)', rb'\bR"\w{0,16}\([\s\S]*?(?:\)\w{0,16}"|\Z)')
REGEX = rb"(?P<code>(?<=[(=,:]) ?/(?![*/])(?:[^/\\\n]|\\.){1,200}+/[a-z]*+(?=[.,;)\n]))"
"""A regular expression between slashes. It is matched so that a quote inside it opens no string."""
