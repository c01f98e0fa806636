"""Split a file into statements and blocks by brackets and indentation alone, with no grammar."""

import re
from functools import cache, partial
from typing import NamedTuple

from lodemap.parsers.grammar import Span
from lodemap.parsers.language import Language

OPENER_OF = {b")": b"(", b"]": b"[", b"}": b"{"}
OPENERS = frozenset(OPENER_OF.values())

_LINE_BREAK = ord("\n")
_DIRECTIVE = rb"^[ \t]*+\#[ \t]*+(?:if|el|end|define|undef|include|pragma|region)(?:\\\n|[^\n])*+"
_INTERPOLATION = rb"\$\{(?:[^{}]|\{[^{}]{0,2000}+\}){0,2000}+\}"
_TOKEN = (
    rb'[\w\x80-\xff]++|"""(?:%b|(?s:.))*?(?:"{3,}|\Z)|`(?:%b|[^`\\]|\\(?s:.))*+`?|'
    % (_INTERPOLATION, _INTERPOLATION)
    + rb"'''(?s:.*?)(?:'''|\Z)"
    rb"""|"(?:[^"\\\n]|\\.){0,2000}+"|(?<![\w&])'(?:[^'\\\n]|\\.){0,300}+'|[-=]>|::|\S"""
)
_CONTINUES_ABOVE = frozenset(b". ? : { > = | & -> => else elif elsif elseif catch except finally".split())
_ENDS_A_CLAUSE = frozenset(b"end rescue ensure when".split())
_CONTINUES_BELOW = frozenset(b". = | & + \\ -> =>".split())


class Token(NamedTuple):
    text: bytes
    start: int
    end: int
    indent: int
    """The token's column if it is the first of its line, else -1."""


# The constructor of a named tuple is written in Python, and would double the time to read a file's tokens.
_new_token = partial(tuple.__new__, Token)


class Statement(NamedTuple):
    """A statement or declaration. Both fields count in tokens."""

    extent: range
    blocks: list[range]
    """The insides of its outermost blocks, which hold statements of their own."""


class Layout:
    def __init__(self, language: Language, source: bytes) -> None:
        self.tokens = _tokens(language, source)
        self.closers = _closers(self.tokens)
        """For the position of each opening bracket, that of the one that closes it."""
        self._by_indentation = language.indented_blocks

    def statements(self, block: range) -> list[Statement]:
        found, at = [], block.start
        while at < block.stop:
            found.append(self._statement(at, block.stop))
            at = found[-1].extent.stop
        return found

    def span(self, tokens: range) -> Span:
        """The bytes of a run of tokens, with the indentation before it."""
        first = self.tokens[tokens.start]
        return first.start - max(first.indent, 0), self.tokens[tokens.stop - 1].end

    def after(self, at: int) -> int:
        """The position after a token or, for an opening bracket, after all that it encloses."""
        return self.closers.get(at, at) + 1

    def changes_indentation(self, removed: range) -> bool:
        """Whether blanking these tokens would move the rest of their line into another block."""
        is_followed = removed.stop < len(self.tokens) and self.tokens[removed.stop].indent < 0
        return self._by_indentation and self.tokens[removed.start].indent >= 0 and is_followed

    def _statement(self, start: int, stop: int) -> Statement:
        tokens, indent = self.tokens, self.tokens[start].indent
        blocks, at = [], self.after(start)
        while at < stop and not self._starts_statement(at, indent):
            if self._by_indentation and tokens[at].indent > indent and not self._continues(at):
                first = at
                while at < stop and not 0 <= tokens[at].indent <= indent:
                    at = self.after(at)
                blocks.append(range(first, min(at, stop)))
            else:
                at = self.after(at)
        extent = range(start, min(at, stop))
        return Statement(extent, blocks if self._by_indentation else self._braced_blocks(extent))

    def _starts_statement(self, at: int, indent: int) -> bool:
        token, previous = self.tokens[at], self.tokens[at - 1]
        if token.indent < 0 or self._continues(at):
            return False
        if self._by_indentation:
            return token.indent <= indent and token.text not in _ENDS_A_CLAUSE
        is_after_label = previous.text == b":" and any(
            t.indent >= 0 for t in self.tokens[max(at - 3, 0) : at]
        )
        return token.indent <= indent or previous.text == b";" or is_after_label

    def _continues(self, at: int) -> bool:
        text, previous = self.tokens[at].text, self.tokens[at - 1].text
        if self._by_indentation and (previous in (b":", b"|") or text == b"{"):
            return False
        if text == b"else" and self.tokens[min(at + 1, len(self.tokens) - 1)].text == b"->":
            return False
        is_in_list = self._by_indentation and previous == b","
        return text in _CONTINUES_ABOVE or previous in _CONTINUES_BELOW or is_in_list

    def _braced_blocks(self, extent: range) -> list[range]:
        """The insides of the braces. The rest of an opening line, such as parameters, is left out."""
        blocks, at = [], extent.start
        while at < extent.stop:
            if self.tokens[at].text == b"{" and at in self.closers:
                first, closer = at + 1, self.closers[at]
                while first < closer and self.tokens[first].indent < 0:
                    first = self.after(first)
                if first < closer:
                    blocks.append(range(first, closer))
                    at = closer
            at += 1
        return blocks


@cache
def _lexer(line_comment: str) -> re.Pattern[bytes]:
    """Matches the blanks and comments before a token, and then the token or the end of the text."""
    skipped = re.escape(line_comment).encode() + rb"[^\n]*+"
    if line_comment == "//":
        skipped += rb"|/\*(?s:.*?)(?:\*/|\Z)|" + _DIRECTIVE
    return re.compile(rb"((?:%b|\n|[^\S\n]++)*+)(%b|\Z)" % (skipped, _TOKEN), re.M)


def _tokens(language: Language, source: bytes) -> list[Token]:
    tokens: list[Token] = []
    end = 0
    for gap, text in _lexer(language.line_comment).findall(source):
        if not text:
            break
        start, indent = end + len(gap), -1
        if _LINE_BREAK in gap or not end:
            lead = gap.rpartition(b"\n")[2]
            indent = 0 if lead.strip() else len(lead)
        end = start + len(text)
        tokens.append(_new_token((text, start, end, indent)))
    return tokens


def _closers(tokens: list[Token]) -> dict[int, int]:
    """Match the brackets. A closing brace also ends any unclosed `(` or `[` inside it."""
    closers: dict[int, int] = {}
    stack: list[int] = []
    for at, token in enumerate(tokens):
        if token.text in OPENERS:
            stack.append(at)
        elif opener := OPENER_OF.get(token.text):
            while opener == b"{" and stack and tokens[stack[-1]].text != opener:
                stack.pop()
            if stack and tokens[stack[-1]].text == opener:
                closers[stack.pop()] = at
    return closers
