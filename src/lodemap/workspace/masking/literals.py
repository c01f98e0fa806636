"""Where the string literals and comments of a source file are. The rest is code, and is never masked.

Masking comes before parsing and also runs outside the workers, so this is a small lexer and not a grammar. An
ordinary string ends with its line, so a quote that is misread spoils no other line.
"""

import re
from bisect import bisect_right
from functools import cached_property

type Span = tuple[int, int]
type Syntax = tuple[bytes, ...]
"""Patterns for a language's comments and special strings; empty for plain text.

A match of a group named `code` is skipped, and counts as code.
"""

_COMMENT_START = re.compile(rb"//|/\*|#(?![\[{])|--|<!--")
_STRINGS = (
    rb'"""[\s\S]*?(?:"""|\Z)',
    rb"'''[\s\S]*?(?:'''|\Z)",
    rb'"(?:[^"\\\n]|\\[\s\S])*+"?',
    rb"(?<![&<])'(?:[^'\\\n]|\\[\s\S])*+'?",
)


class Source:
    """The bytes of one file. Few files hold anything like a secret, so it is lexed only when asked."""

    def __init__(self, data: bytes, syntax: Syntax) -> None:
        self.data = data
        self.is_code = bool(syntax)
        self._syntax = syntax

    def is_value(self, start: int, end: int) -> bool:
        """Whether the span lies in one literal or comment. Outside programming languages, any span may."""
        if not self.is_code:
            return True
        literal = self.literal_at(start)
        return literal is not None and literal[1] >= end

    def literal_at(self, offset: int) -> Span | None:
        """The literal or comment around an offset."""
        index = bisect_right(self._literals, (offset, len(self.data))) - 1
        return self._literals[index] if index >= 0 and self._literals[index][1] > offset else None

    def is_comment(self, offset: int) -> bool:
        literal = self.literal_at(offset)
        return literal is not None and bool(_COMMENT_START.match(self.data, literal[0]))

    @cached_property
    def _literals(self) -> list[Span]:
        lexer = re.compile(b"|".join(self._syntax + _STRINGS))
        return [match.span() for match in lexer.finditer(self.data) if match.lastgroup != "code"]
