"""Blank out text, keeping every byte offset and line number."""

_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blank(text: bytes | bytearray) -> bytes:
    """Spaces in place of all but the line breaks."""
    return bytes(text.translate(_BLANKS))
