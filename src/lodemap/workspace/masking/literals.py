"""Where the string literals and comments of a source file are. The rest is code, and is never masked.

Masking comes before parsing and also runs outside the workers, so this is a small lexer and not a grammar. An
ordinary string ends with its line, so a quote that is misread spoils no other line.
"""

import re
from bisect import bisect_right
from functools import cached_property

type Span = tuple[int, int]

_STRINGS = (
    rb'"""[\s\S]*?(?:"""|\Z)',
    rb"'''[\s\S]*?(?:'''|\Z)",
    rb'"(?:[^"\\\n]|\\[\s\S])*+"?',
    rb"(?<![&<])'(?:[^'\\\n]|\\[\s\S])*+'?",
)
_SLASHES = (rb"//.*", rb"/\*[\s\S]*?(?:\*/|\Z)")
_HASH = (rb"#.*",)
_DASHES = (rb"--.*",)
_BACKTICKS = (rb"`(?:[^`\\]|\\[\s\S])*+`?",)
_REGEX = (rb"(?P<code>(?<=[(=,:]) ?/(?![*/])(?:[^/\\\n]|\\.){1,200}+/[a-z]*+(?=[.,;)\n]))",)
_HEREDOC = (rb"<<[<~-]?[\"']?(?P<tag>[A-Z_]{2,40})\b[\s\S]*?(?:\n[ \t]*+(?P=tag)\b|\Z)",)
_RAW = (rb'@"[^"]*+"?', rb'\br#+"[\s\S]*?(?:"#|\Z)', rb'\bR"\w{0,16}\([\s\S]*?(?:\)\w{0,16}"|\Z)')
_SYNTAX = {
    language: syntax
    for languages, syntax in (
        ("c cpp csharp rust", _SLASHES + _RAW),
        ("dart java kotlin scala swift protobuf", _SLASHES),
        ("go", (*_SLASHES, rb"`[^`]*+`?")),
        ("javascript typescript tsx", _SLASHES + _BACKTICKS + _REGEX),
        ("astro svelte vue", (*_SLASHES, *_BACKTICKS, *_REGEX, rb"<!--[\s\S]*?(?:-->|\Z)")),
        ("python graphql", _HASH),
        ("elixir ruby", (*_HASH, *_HEREDOC, *_BACKTICKS, rb"%[qQw]?[({\[][^\s)}\]]*+.?")),
        ("hcl php", _SLASHES + _HASH + _HEREDOC),
        ("haskell sql", _DASHES + _SLASHES[1:]),
        ("lua", (rb"(?:--)?\[=*+\[[\s\S]*?(?:\]=?\]|\Z)", *_DASHES)),
        ("zig", (*_SLASHES, rb"\\\\.*")),
    )
    for language in languages.split()
}


class Source:
    """The bytes of one file. Few files hold anything like a secret, so it is lexed only when asked."""

    def __init__(self, data: bytes, language: str) -> None:
        self.data = data
        self.is_code = language in _SYNTAX
        self._language = language

    def is_value(self, start: int, end: int) -> bool:
        """Whether the span lies in one literal or comment. Outside programming languages, any span may."""
        if not self.is_code:
            return True
        index = bisect_right(self._literals, (start, len(self.data))) - 1
        return index >= 0 and self._literals[index][1] >= end

    @cached_property
    def _literals(self) -> list[Span]:
        lexer = re.compile(b"|".join(_SYNTAX[self._language] + _STRINGS))
        return [match.span() for match in lexer.finditer(self.data) if match.lastgroup != "code"]
