"""The records that pass between the workers, the fact cache and the index, and their format's name."""

import functools
import hashlib
import importlib.util
import os
import sys
from typing import NamedTuple

from lodemap.parsers import pack
from lodemap.workspace.kinds import Role

NameRow = tuple[str, int, int, str, str]


class Analysis(NamedTuple):
    reason: str
    """Why the file is left out or, if it has chunks, why it has no symbols."""
    encoding: str = ""
    says_generated: bool = False
    outline: bytes = b""
    links: bytes = b""
    names: list[NameRow] = []  # noqa: RUF012
    chunks: bytes = b""
    terms: bytes = b""
    counts: bytes = b""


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
    """One file's share of the postings."""

    id: int
    role: int
    chunks: bytes
    terms: bytes
    counts: bytes
    path_terms: bytes


def content_digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_MAKE_FACTS = ("analysis", "blobs", "chunks", "cutting", "name_keys", "stored", "terms")
_LAY_OUT_THE_INDEX = ("segments", "store", "update")


@functools.cache
def facts_version() -> bytes:
    """A digest of the code, queries and grammars that make facts, so that no one has to remember a number."""
    files = [f"index/{name}.py" for name in _MAKE_FACTS] + ["workspace/mask_text.py", "workspace/text.py"]
    masking = sorted(os.listdir(os.path.join(_PACKAGE, "workspace", "masking")))
    files += [f"workspace/masking/{name}" for name in masking if name.endswith(".py")]
    for folder, subfolders, names in os.walk(os.path.join(_PACKAGE, "parsers")):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        files += [os.path.join(folder, name) for name in sorted(names)]
    found = importlib.util.find_spec("tree_sitter")
    installed = os.listdir(os.path.dirname(os.path.dirname(found.origin))) if found and found.origin else []
    libraries = sorted(name for name in installed if name.lower().startswith(("tree_s", "chardet", "pystem")))
    return _digest(files, repr((libraries, sorted(pack.downloaded()), sys.byteorder)).encode())


@functools.cache
def index_version() -> str:
    files = [f"index/{name}.py" for name in _LAY_OUT_THE_INDEX] + ["workspace/kinds.py", "workspace/rules.py"]
    return _digest(files, facts_version()).hex()[:8]


def _digest(files: list[str], seed: bytes) -> bytes:
    digest = hashlib.sha256(seed)
    for name in files:
        with open(os.path.join(_PACKAGE, name), "rb", buffering=0) as file:
            digest.update(file.read())
    return digest.digest()
