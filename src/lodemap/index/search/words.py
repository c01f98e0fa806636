"""Find the whole-word occurrences of a name, as `rg -wF` does. The postings choose which files are read."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from unicodedata import category

import numpy as np

from lodemap.index.analysis.terms import Field, term_id, terms_of_token, tokens_of
from lodemap.index.base.rows import FileInfo
from lodemap.index.storage.snapshot import Snapshot

_ASCII_WORD = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_LONGEST_CHARACTER = 4


class Matches(NamedTuple):
    """A file's text as UTF-8, and the offsets at which a word stands in it."""

    file: FileInfo
    text: bytes
    offsets: list[int]


def files_with(snapshot: Snapshot, word: str) -> Iterator[Matches]:
    """Each file that holds `word`, in the order of the paths. The word may have punctuation inside."""
    for file, text in snapshot.texts(candidate_files(snapshot, word)):
        if offsets := offsets_of(word, text):
            yield Matches(file, text, offsets)


def candidate_files(snapshot: Snapshot, word: str) -> list[FileInfo]:
    """The files that have a term for each token of `word`, in any spelling that gives the same terms.

    Stop words and single letters are not indexed, so any file may hold one.
    """
    # A token's last term stands for all of it, and so is its rarest.
    terms = {each for token in tokens_of(word) for each in terms_of_token(token)[-1:]}
    if not terms:
        return list(snapshot.files().values())
    corpus = snapshot.corpus()
    has_all = np.ones(corpus.files, bool)
    for term in terms:
        chunks = corpus.postings([term_id(Field.TEXT, term)]).chunk
        has_all &= np.bincount(corpus.first_chunk.searchsorted(chunks, "right") - 1, None, corpus.files) > 0
    return snapshot.files_by_id(corpus.column("file_ids")[has_all])


def offsets_of(word: str, text: bytes) -> list[int]:
    """Where `word` starts in `text` with no letter, digit or underscore on either side."""
    needle, found = word.encode(errors="replace"), []
    at = text.find(needle) if needle else -1
    while at >= 0:
        if _is_whole(text, at, at + len(needle)):
            found.append(at)
        at = text.find(needle, at + 1)
    return found


def by_line(text: bytes, offsets: Iterable[int]) -> dict[int, list[int]]:
    """Group ascending offsets by the number of their line."""
    found: dict[int, list[int]] = {}
    line, counted = 1, 0
    for offset in offsets:
        line, counted = line + text.count(b"\n", counted, offset), offset
        found.setdefault(line, []).append(offset)
    return found


def around(text: bytes, start: int, end: int, reach: int = 120) -> tuple[str, str]:
    """The text before and after a span on its line, up to `reach` bytes of each."""
    before = text[max(start - reach, 0) : start].rpartition(b"\n")[2]
    after = text[end : end + reach].partition(b"\n")[0]
    return before.decode(errors="ignore"), after.decode(errors="ignore")


def unique_ending(snapshot: Snapshot, path: str) -> str:
    """A file's name, with as many folders before it as tell it from the other files of that name."""
    parts = path.split("/")
    others = [f"/{each}" for each in snapshot.files_named(parts[-1]) if each != path]
    endings = ("/".join(parts[-length:]) for length in range(1, len(parts)))
    return next((each for each in endings if not any(o.endswith(f"/{each}") for o in others)), path)


def _is_whole(text: bytes, start: int, end: int) -> bool:
    sides = text[max(start - 1, 0) : start] + text[end : end + 1]
    if sides.isascii():
        return _ASCII_WORD.isdisjoint(sides)
    before, after = around(text, start, end, _LONGEST_CHARACTER)
    return not any(re.match("[LM]|N[dl]|Pc", category(each)) for each in before[-1:] + after[:1])
