"""Mask secrets and terminal escapes. It happens before parsing, so no fact or output can hold one.

A secret is known by its own shape (`shapes`), or by the name that it is given (`named`) together with how
random it looks (`randomness`). In source code, only string literals and comments are masked (`literals`).
"""

import re
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.workspace.mask_text import MASK
from lodemap.workspace.masking.literals import Source, Span, Syntax

if TYPE_CHECKING:
    from lodemap.workspace.masking import named, shapes
else:
    named = lazy.module("lodemap.workspace.masking.named")
    shapes = lazy.module("lodemap.workspace.masking.shapes")

__all__ = ["MASK", "mask", "secret_spans"]

_VISIBLE = {code: 0x2400 + code for code in range(1, 0x20) if chr(code) not in "\t\n\f\r"}
_VISIBLE |= dict.fromkeys(range(0x7F, 0xA0), 0xFFFD)
_NOT_CONTROLS = bytes(code for code in range(256) if code >= 0x80 or code not in _VISIBLE)
_WIDE_CONTROL = re.compile(rb"\xc2[\x80-\x9f]")


def mask(text: str, syntax: Syntax = ()) -> str:
    """`text` with each secret replaced by `MASK` and each control character made visible; no line moves."""
    data = text.encode("utf-8", "replace")
    pieces, done = [], 0
    for start, end in secret_spans(data, syntax):
        pieces += [data[done:start], MASK.encode()]
        done = end
    if pieces:
        text = b"".join([*pieces, data[done:]]).decode("utf-8", "replace")
    has_controls = data.translate(None, _NOT_CONTROLS) or (not text.isascii() and _WIDE_CONTROL.search(data))
    return text.translate(_VISIBLE) if has_controls else text


def secret_spans(data: bytes, syntax: Syntax) -> list[Span]:
    """Where the secrets are in UTF-8 text: in order, apart from each other, and each within one line."""
    source = Source(data, syntax)
    spans: list[Span] = []
    for start, end in sorted([*shapes.secrets_by_shape(source), *named.secrets_by_name(source)]):
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(spans[-1][1], end))
        else:
            spans.append((start, end))
    return spans
