"""Edit JSON with comments in place: every byte outside the edit is kept."""

import json
import re
from collections.abc import Sequence
from typing import Any

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from lodemap.parsers.jsonc import read_jsonc

# Such a document is a JavaScript expression once it is in parentheses.
_OPEN, _CLOSE = b"(", b"\n)"
_INDENT = re.compile(rb'^[ \t]+(?=")', re.MULTILINE)

# `toml` has the same three functions: `loads`, `put` and `drop`.
loads = read_jsonc


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Set the value at `keys`, making the objects that lead to it."""
    source, root = _parse(text)
    parent = _top_object(root)
    if parent is None:
        comments = text.rstrip() + "\n" if text.strip() else ""
        return put(comments + "{}\n", keys, value)
    for depth, key in enumerate(keys, 1):
        members = _named(parent, key)
        if not members:
            for inner in reversed(keys[depth:]):
                value = {inner: value}
            return _unwrap(_append(source, parent, key, value))
        member, parent = members[-1], members[-1].children[-1]
    written = _dumps(value, _margin(source, member), _indent_step(source))
    return _unwrap(source[: parent.start_byte] + written + source[parent.end_byte :])


def drop(text: str, keys: Sequence[str]) -> str:
    """Remove the member at `keys`, and its parent if that is left empty and is not the only member."""
    while members := _find(text, keys):
        text = _unwrap(_without(_wrap(text), members[-1]))
    parents = _find(text, keys[:-1])
    if parents and _text(parents[-1].children[-1]) == b"{}" and len(loads(text)) > 1:
        return _unwrap(_without(_wrap(text), parents[-1]))
    return text


def _wrap(text: str) -> bytes:
    return _OPEN + text.encode() + _CLOSE


def _unwrap(source: bytes) -> str:
    return source[len(_OPEN) : -len(_CLOSE)].decode()


def _parse(text: str) -> tuple[bytes, Node]:
    source = _wrap(text)
    return source, Parser(Language(tree_sitter_javascript.language())).parse(source).root_node


def _text(node: Node) -> bytes:
    return node.text or b""


def _code(node: Node) -> list[Node]:
    return [child for child in node.children if child.type != "comment"]


def _top_object(root: Node) -> Node | None:
    node: Node | None = root
    while node is not None and node.type != "object":
        node = next((child for child in _code(node) if child.is_named), None)
    return node


def _members(parent: Node) -> list[Node]:
    return [child for child in parent.children if child.type == "pair"]


def _named(parent: Node, key: str) -> list[Node]:
    """A key may be given twice; readers take the last."""
    return [member for member in _members(parent) if json.loads(_text(member.children[0])) == key]


def _find(text: str, keys: Sequence[str]) -> list[Node]:
    parent, members = _top_object(_parse(text)[1]), []
    for key in keys:
        members = _named(parent, key) if parent else []
        parent = members[-1].children[-1] if members else None
    return members


def _line_before(source: bytes, node: Node) -> bytes:
    return source[source.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]


def _margin(source: bytes, node: Node) -> bytes | None:
    """The indent of a node that opens its line."""
    before = _line_before(source, node)
    return None if before.strip() else before


def _indent_step(source: bytes) -> bytes:
    return found[0] if (found := _INDENT.search(source)) else b"  "


def _dumps(value: Any, margin: bytes | None, step: bytes) -> bytes:
    """An object takes a line for each member, unless its neighbours share a line."""
    if margin is None or not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False).encode()
    inner = margin + step
    lines = [inner + _member(key, item, inner, step) for key, item in value.items()]
    return b"{\n" + b",\n".join(lines) + b"\n" + margin + b"}"


def _member(key: str, value: Any, margin: bytes | None, step: bytes) -> bytes:
    return json.dumps(key).encode() + b": " + _dumps(value, margin, step)


def _append(source: bytes, parent: Node, key: str, value: Any) -> bytes:
    step, members = _indent_step(source), _members(parent)
    last, close = parent.children[-2:]
    line = _line_before(source, parent)
    outer = line[: len(line) - len(line.lstrip())]
    margin = _margin(source, members[-1]) if members else outer + step
    if margin is None and last.type == "comment":
        margin = outer + step
    added = (b" " if margin is None else b"\n" + margin) + _member(key, value, margin, step)
    head, tail = source[: last.end_byte], source[last.end_byte :]
    if not members:
        return head + added + b"\n" + outer + source[close.start_byte :]
    if _code(parent)[-2].type == ",":
        return head + added + b"," + tail
    end = members[-1].end_byte
    return head[:end] + b"," + head[end:] + added + tail


def _without(source: bytes, member: Node) -> bytes:
    assert member.parent is not None and member.prev_sibling is not None
    parent, before = member.parent, member.prev_sibling
    parts = _code(parent)
    position = parts.index(member)
    commas = [part for part in (parts[position + 1], parts[position - 1]) if part.type == ","][:1]
    if len(parent.children) == 3 + len(commas):
        return source[: parent.start_byte] + b"{}" + source[parent.end_byte :]
    # The line end after a comment has to stay if something else follows on the member's line.
    shares_line = source[member.end_byte :].partition(b"\n")[0].strip(b", \t\r")
    start = member.start_byte if before.type == "comment" and shares_line else before.end_byte
    cuts = [(start, member.end_byte), *(comma.byte_range for comma in commas)]
    for start, end in sorted(cuts, reverse=True):
        source = source[:start] + source[end:]
    return source
