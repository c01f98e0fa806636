"""What is kept of one commit. It depends on that commit alone, so each is read from git only once."""

import re
from array import array
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from lodemap.index.analysis.terms import TEXT_IDS, spaced
from lodemap.workspace.commits import Commit
from lodemap.workspace.masking import mask

_MAX_MESSAGE = 1500
_MAX_LINES = 500
_SHORTEST_LINE = 10
"""A shorter line, such as `return;`, stands in too many places to show where a commit wrote."""
_NOT_PROSE = re.compile(r"(?im)^[\w-]+-(?:by|id|on):.*$|https?://\S+|\S+@\S+\.\w+|#\d+|\b[0-9a-f]{7,}\b")


class Digest(NamedTuple):
    """It holds no text of the commit but its paths: the rest is hashes, as arrays of 32-bit numbers."""

    subject_terms: bytes
    body_terms: bytes
    """Those that the subject lacks."""
    changes: list[tuple[str, str]]
    added_lines: bytes | None
    """None until the patch has been read."""


def digest_of(commit: Commit) -> Digest:
    subject, body = prose_of(commit.message)
    in_subject, in_body = set(TEXT_IDS.of(spaced(subject))), set(TEXT_IDS.of(spaced(body)))
    changes = [(old, new) for old, new in commit.changes]
    return Digest(_packed(in_subject), _packed(in_body - in_subject), changes, None)


def prose_of(message: str) -> tuple[str, str]:
    """The subject and the body, without secrets, trailers, links and references."""
    subject, _, body = _NOT_PROSE.sub(" ", mask(message[: 4 * _MAX_MESSAGE])[:_MAX_MESSAGE]).partition("\n")
    return subject, body


def added_lines(patch: bytes) -> bytes:
    lines = re.findall(rb"\n\+(?!\+\+ )(.*)", patch)[:_MAX_LINES]
    return _packed(set(line_hashes(lines)) - {0})


def line_hashes(lines: Iterable[bytes]) -> list[int]:
    """A number for each line that survives a change of indentation; 0 for a short line."""
    return [crc32(text) if len(text := line.strip()) >= _SHORTEST_LINE else 0 for line in lines]


def _packed(numbers: set[int]) -> bytes:
    return array("I", sorted(numbers)).tobytes()
