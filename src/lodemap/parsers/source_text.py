"""Operations on source text that need no grammar: blanking it, and stripping comment markers."""

import re

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_COMMENT_SIGNS = re.compile(r"^[ \t]*(?:/\*+!?|\*+/|\*+|//+!?|#+:?|--+ ?\|?)[ \t]?|[ \t]*\*+/[ \t]*$", re.M)


def blank(text: bytes | bytearray) -> bytes:
    """Replace all but the line breaks with spaces, which keeps every byte offset and line number."""
    return bytes(text.translate(_BLANKS))


def comment_text(comment: str) -> str:
    return _COMMENT_SIGNS.sub("", comment).strip()


def docstring_text(docstring: str) -> str:
    return "\n".join([line.strip() for line in docstring.strip().split("\n")])
