"""Read JSON with comments and trailing commas, the format of tsconfig.json and of many editors' settings."""

import json
import re
from typing import Any

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
# A comment that is never closed is matched but not blanked, so that `json` reports it.
_COMMENT = re.compile(rf"{_STRING}|(?P<extra>//[^\r\n]*+|/\*(?s:.*?)\*/)|/\*(?s:.*)")
# A comma with no item before it is kept for the same reason.
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*+,|(?P<extra>,)(?=\s*+[\]}}])")


def read_jsonc(text: str) -> dict[str, Any]:
    """The document's object, which is empty if there are only comments. A `ValueError` locates any fault."""
    try:
        document = json.loads(text)
    except ValueError:
        plain = _TRAILING_COMMA.sub(_blank_extra, _COMMENT.sub(_blank_extra, text))
        document = json.loads(plain) if plain.strip() else {}
    if not isinstance(document, dict):
        raise ValueError("its top level is not an object")
    return document


def _blank_extra(match: re.Match[str]) -> str:
    """Replace what plain JSON lacks with spaces, so that errors name the right line and column."""
    return re.sub(r"[^\n]", " ", match[0]) if match["extra"] else match[0]
