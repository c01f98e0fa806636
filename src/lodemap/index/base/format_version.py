"""The versions of the stored formats, as digests of the code that writes them.

Whole folders are hashed, so nobody has to raise a number or list a new file. A store whose version differs
from the running code's is rebuilt.
"""

import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Collection, Iterator

from lodemap.parsers import pack

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_FACT_FOLDERS = ("workspace", "parsers", "index/base", "index/analysis")
"""These decide what is extracted from one file."""
_READING_FOLDERS = (
    "index/graph",
    "index/impact",
    "index/resolve",
    "index/routes",
    "index/search",
    "index/semantic",
)
"""These write nothing to the index. Every other folder of `index/` counts as one that does."""
_LIBRARY_PREFIXES = ("tree_s", "chardet", "pystem")


@functools.cache
def facts_version() -> bytes:
    """A digest of the code, queries, grammars and libraries that turn a file into its analysis."""
    found = importlib.util.find_spec("tree_sitter")
    installed = os.listdir(os.path.dirname(os.path.dirname(found.origin))) if found and found.origin else []
    libraries = sorted(name for name in installed if name.lower().startswith(_LIBRARY_PREFIXES))
    environment = repr((libraries, sorted(pack.downloaded()), sys.byteorder)).encode()
    return _digest(environment, _FACT_FOLDERS)


@functools.cache
def index_version() -> str:
    """A digest of the facts' version and of the code that stores facts in an index."""
    return _digest(facts_version(), ["index"], skipped=_FACT_FOLDERS + _READING_FOLDERS).hex()[:8]


def _digest(seed: bytes, folders: Collection[str], skipped: Collection[str] = ()) -> bytes:
    digest = hashlib.sha256(seed)
    for folder in folders:
        for path in _files_below(folder, skipped):
            with open(f"{_PACKAGE}/{path}", "rb", buffering=0) as file:
                digest.update(file.read())
    return digest.digest()


def _files_below(folder: str, skipped: Collection[str]) -> Iterator[str]:
    for entry in sorted(os.scandir(f"{_PACKAGE}/{folder}"), key=lambda entry: entry.name):
        path = f"{folder}/{entry.name}"
        if entry.name == "__pycache__" or entry.name.startswith(".") or path in skipped:
            continue
        if entry.is_dir():
            yield from _files_below(path, skipped)
        else:
            yield path
