"""From a file's bytes to the text that lodemap indexes and serves."""

import codecs
import os
import re
import stat
from pathlib import Path
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.workspace import platforms

if TYPE_CHECKING:
    import chardet
else:
    chardet = lazy.module("chardet")

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CONTROL = r"[\0-\x08\x0e-\x1a\x1c-\x1f]"
_MOST_CONTROLS = 0.05


class TooLargeError(OSError):
    """A file is larger than its reader allows."""


def read_file(path: str | Path, limit: int, *, follow: bool = False) -> bytes:
    """The bytes of a regular file. The `strerror` of the `OSError` says why there are none."""
    descriptor = platforms.open_for_reading(path, follow=follow)
    try:
        info = os.fstat(descriptor)
        if not stat.S_ISREG(info.st_mode):
            raise OSError(0, "not a regular file")
        if info.st_size > limit:
            raise TooLargeError(0, f"larger than the limit of {limit:,} bytes")
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.read()
    finally:
        os.close(descriptor)


def encoding_of(data: bytes, *, only_unicode: bool = False) -> str:
    """The candidates are the encodings in use today, and not those of DOS, mainframes or old Macs."""
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        include_encodings=("ascii", *_UNICODE) if only_unicode else None,
        no_match_encoding="utf-8",
    )
    return found["encoding"] or "utf-8"


def is_guess(encoding: str) -> bool:
    """Whether other encodings would read the same bytes as other text. Unicode's forms prove themselves."""
    return not codecs.lookup(encoding).name.startswith(("utf", "ascii"))


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, without a byte order mark and with `\\n` wherever an editor ends a line.

    A NUL in text becomes its symbol, since parsers take it for the end. Binary data keeps its NULs.
    """
    text = data.decode(encoding or encoding_of(data), "replace").removeprefix("\ufeff")
    if "\0" in text and not _is_binary(text):
        text = text.replace("\0", "\N{SYMBOL FOR NULL}")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _is_binary(text: str) -> bool:
    most = _MOST_CONTROLS * len(text)
    return "\ufffd" in text or text.count("\0") > most or len(re.findall(_CONTROL, text)) > most


def rule_lines(data: bytes) -> list[str]:
    """The lines of an ignore or attributes file. As in git, a `\\r` counts unless it ends the line."""
    text = data.decode(encoding_of(data, only_unicode=True), "replace").removeprefix("\ufeff")
    return [line.removesuffix("\r") for line in text.split("\n")]
