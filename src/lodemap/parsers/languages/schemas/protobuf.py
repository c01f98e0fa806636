"""The definitions, imports and uses of a `.proto` file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lodemap.parsers.scan import Scan, Span

type _Token = re.Match[bytes]

_TOKEN = re.compile(
    rb"""(?P<comment>//[^\n]*+|/\*.*?(?:\*/|\Z))|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
    rb"|(?P<name>[A-Za-z_][\w.]*+)|\d\w*+|[][{};=]",
    re.S,
)
_BLOCK_KINDS = {b"message": "struct", b"enum": "enum", b"service": "interface", b"rpc": "method"}
_FIELD_HOLDERS = (b"message", b"oneof", b"extend")
_NO_TYPE = re.compile(
    rb"optional|required|repeated|map|group|stream|returns|double|float|bool|string|bytes"
    rb"|(?:[us]?int|s?fixed)(?:32|64)"
)


class _Block(NamedTuple):
    """An open block: the tokens before its brace, and where the brace is."""

    head: list[_Token]
    brace: Span


def scan(source: bytes) -> Scan:
    found, blocks, statement = Scan(source), list[_Block](), list[_Token]()
    for token in _tokens(source, found):
        if token[0] not in b"{};":
            statement.append(token)
            continue
        if token[0] == b"{":
            blocks.append(_Block(statement, token.span()))
        elif token[0] == b";" and statement:
            holder = blocks[-1].head[0][0] if blocks and blocks[-1].head else b"option" if blocks else b""
            _statement(found, statement, token.end(), holder)
        elif token[0] == b"}" and blocks:
            _close(found, blocks.pop(), token.end())
        statement = []
    for block in blocks:
        _close(found, block, len(source))
    return found


def _tokens(source: bytes, found: Scan) -> Iterator[_Token]:
    """The tokens outside comments and outside the options of a field."""
    depth = 0
    for token in _TOKEN.finditer(source):
        if token["comment"]:
            found.marks["comment"].append(token.span())
        elif token[0] in (b"[", b"]"):
            depth = depth + 1 if token[0] == b"[" else max(depth - 1, 0)
        elif not depth:
            yield token


def _close(found: Scan, block: _Block, end: int) -> None:
    if len(block.head) < 2 or not block.head[1]["name"]:
        return
    keyword, name, *rest = block.head
    if kind := _BLOCK_KINDS.get(keyword[0]):
        found.add(f"definition.{kind}", (keyword.start(), end), name=name.span(), body=block.brace)
        _refer(found, rest)
    elif keyword[0] == b"oneof":
        found.add("definition.field", (keyword.start(), name.end()), name=name.span())
    elif keyword[0] == b"extend":
        _refer(found, [name])


def _statement(found: Scan, tokens: list[_Token], end: int, holder: bytes) -> None:
    """Read a statement that ends in a semicolon. `holder` is the keyword of the block around it."""
    words, whole = [token[0] for token in tokens], (tokens[0].start(), end)
    if len(words) < 2 or words[0] == b"option":
        return
    if not holder and words[0] == b"package":
        found.marks["package"].append(tokens[1].span())
    elif not holder and words[0] == b"import":
        found.add("import", whole, module=tokens[-1].span(), wildcard=tokens[-1].span())
    elif holder == b"service" and words[0] == b"rpc":
        found.add("definition.method", whole, name=tokens[1].span(), bodiless=whole)
        _refer(found, tokens[2:])
    elif (holder == b"enum" or holder in _FIELD_HOLDERS) and b"=" in words[1:]:
        *types, name = tokens[: words.index(b"=", 1)]
        found.add("definition.constant" if holder == b"enum" else "definition.field", whole, name=name.span())
        _refer(found, types)


def _refer(found: Scan, tokens: list[_Token]) -> None:
    for token in tokens:
        if token["name"] and not _NO_TYPE.fullmatch(token[0]):
            found.refer(token.start(), token[0])
