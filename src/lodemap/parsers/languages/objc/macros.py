"""Blanks the macros of Apple's frameworks, which the grammar cannot read without a preprocessor."""

import re

from lodemap.parsers.languages.c.annotations import without_annotations
from lodemap.parsers.source_text import blank

_ENUM = re.compile(rb"typedef\s++(?:NS|CF)_(?:\w+_)?(?:ENUM|OPTIONS)\s*+\([\w ]++,(?=\s*+\w++\s*+\))")
_ANNOTATION = re.compile(
    rb"\b(?:(?:NS|CF|API|UI|UIKIT|FOUNDATION)_(?!\w*(?:ENUM|OPTIONS)\s*\()[A-Z_]++|DEPRECATED_\w*ATTRIBUTE)\b"
    rb"(?:\((?:[^()\n]|\([^()\n]{0,200}+\)){0,200}+\))?"
)


def without_macros(source: bytes) -> bytes:
    """`typedef NS_ENUM(NSInteger, Mode) {` becomes `enum Mode {`."""
    result = bytearray(_ANNOTATION.sub(lambda match: blank(match[0]), source))
    for head in _ENUM.finditer(source):
        result[head.start() : head.end()] = b"enum" + blank(head[0][4:])
        result[source.index(b")", head.end())] = ord(" ")
    return without_annotations(bytes(result))
