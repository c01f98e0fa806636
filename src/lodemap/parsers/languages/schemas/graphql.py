"""The definitions, imports and uses of types in a GraphQL file. `selections.py` finds the uses of fields."""

import re
from collections.abc import Iterator

from lodemap.parsers.scan import Scan

type Token = re.Match[bytes]

TOKEN = re.compile(
    rb'(?P<comment>#[^\n]*+)|(?P<string>""".*?(?:"""|\Z)|"(?:[^"\\\n]|\\.)*+"?)|(?P<splice>\$\{[^{}]*+\})'
    rb"|(?P<name>[A-Za-z_]\w*+)|[$@\d]\w*+|\.\.\.|[][{}():=|&!]",
    re.S,
)
OPERATIONS = (b"query", b"mutation", b"subscription")

_IMPORT = re.compile(rb"""# ?import\b[^"'\n]*+["']([^"'\n]+)""")
_TYPE_KINDS = {b"type": "struct", b"input": "struct", b"interface": "interface", b"enum": "enum"}
_KINDS = _TYPE_KINDS | {b"union": "union", b"scalar": "type"}
_KINDS |= {each: each.decode() for each in (*OPERATIONS, b"fragment")}
_STARTS = {*_KINDS, b"extend", b"schema", b"directive"}
_ROOT_TYPES = (b"Query", b"Mutation", b"Subscription")
_BEFORE_TYPES = (b":", b"[", b"|", b"&", b"=", b"implements")


def scan(source: bytes) -> Scan:
    found = Scan(source)
    tokens = []
    for token in TOKEN.finditer(source):
        if imported := _IMPORT.match(source, *token.span()):
            found.add("import", token.span(), module=imported.span(1), wildcard=imported.span(1))
        elif token["comment"] or token["string"]:
            # A string that is not a value describes what follows it, as a comment does.
            found.marks["comment"].append(token.span())
        else:
            tokens.append(token)
    for declaration in _declarations(tokens):
        _declare(found, declaration)
    return found


def _with_depth(tokens: list[Token]) -> Iterator[tuple[int, Token, int]]:
    """Each token with its index, and the number of braces and round brackets that are open before it."""
    depth = 0
    for index, token in enumerate(tokens):
        yield index, token, depth
        depth = depth + 1 if token[0] in (b"{", b"(") else max(depth - (token[0] in (b"}", b")")), 0)


def _split(tokens: list[Token], starts: list[int]) -> Iterator[list[Token]]:
    return (tokens[start:end] for start, end in zip(starts, [*starts[1:], len(tokens)], strict=False))


def _declarations(tokens: list[Token]) -> Iterator[list[Token]]:
    starts = [0] if tokens else []
    for index, token, depth in _with_depth(tokens):
        before = tokens[index - 1][0]
        is_start = (token[0] in _STARTS and before not in _STARTS) or before == b"}"
        if index and not depth and is_start:
            starts.append(index)
    return _split(tokens, starts)


def _declare(found: Scan, tokens: list[Token]) -> None:
    whole, is_extension = (tokens[0].start(), tokens[-1].end()), tokens[0][0] == b"extend"
    tokens = tokens[is_extension:]
    if len(tokens) < 2:
        return
    keyword, name = tokens[0][0], tokens[1]
    brace = next((i for i, token, depth in _with_depth(tokens) if token[0] == b"{" and not depth), None)
    if keyword in _KINDS and name["name"]:
        if is_extension:
            found.add("extension", whole, owner=name.span())
            found.marks["reference"].append(name.span())
        else:
            body = tokens[brace].span() if brace else None
            found.add(f"definition.{_KINDS[keyword]}", whole, name=name.span(), body=body)
    if keyword in _TYPE_KINDS and brace:
        kind = "constant" if keyword == b"enum" else "method" if name[0] in _ROOT_TYPES else "field"
        _declare_members(found, kind, tokens[brace + 1 : -1 if tokens[-1][0] == b"}" else None])
    is_selection = keyword in (*OPERATIONS, b"fragment", b"{")
    for index, token in enumerate(tokens[1:], 1):
        before, is_in_head = tokens[index - 1][0], index < (brace or 0)
        is_type = before in _BEFORE_TYPES and (is_in_head or not is_selection)
        if token["name"] and token[0] != b"on" and (is_type or before in (b"on", b"...")):
            found.marks["reference"].append(token.span())
            if is_in_head and keyword in _TYPE_KINDS and before in (b"implements", b"&"):
                found.marks["implements"].append(token.span())


def _declare_members(found: Scan, kind: str, tokens: list[Token]) -> None:
    following = [*(token[0] for token in tokens[1:]), b""]
    starts = [
        index
        for index, token, depth in _with_depth(tokens)
        if token["name"] and not depth and (kind == "constant" or following[index] in (b":", b"("))
    ]
    for member in _split(tokens, starts):
        whole = member[0].start(), member[-1].end()
        found.add(f"definition.{kind}", whole, name=member[0].span(), bodiless=whole)
