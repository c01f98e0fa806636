"""The records that pass between the workers, the fact cache and the index."""

import hashlib
from typing import Literal, NamedTuple

from lodemap.workspace.file_roles import Role

NameRow = tuple[str, int, int, str, str]


class Analysis(NamedTuple):
    reason: str
    """Why the file is left out or, if it has chunks, why symbols are missing. It is worded for a person."""
    encoding: str = ""
    parse_problem: Literal["", "text_only", "partly_parsed"] = ""
    says_generated: bool = False
    outline: bytes = b""
    links: bytes = b""
    names: list[NameRow] = []  # noqa: RUF012
    chunks: bytes = b""
    terms: bytes = b""
    counts: bytes = b""


class Unread(NamedTuple):
    """A file that a scan has found to be new or changed."""

    path: str
    size: int
    declared: bytes
    """The roles that `.gitattributes` declares."""


class FileInfo(NamedTuple):
    """An indexed file. `id` is never used again for other content."""

    id: int
    path: str
    language: str
    role: Role
    size: int
    modified_ns: int
    digest: bytes


class FileTerms(NamedTuple):
    """The postings of one file."""

    id: int
    role: int
    chunks: bytes
    terms: bytes
    counts: bytes
    path_terms: bytes


def content_digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]
