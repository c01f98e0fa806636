"""Where each hint stands, letter for letter, in the text and the paths of the files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from lodemap.index.analysis.terms import Field, term_id, terms_of_token, words_of
from lodemap.index.base.rows import FileInfo
from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.path_filter import Scope
from lodemap.workspace.paths import name_of

RARE_LINES = 20
"""A hint on at most this many lines is rare: a pack lists them all."""
MAX_LINES = 150
"""The search for a hint stops here, as so many lines point at no place."""
_MAX_NAMED_FILES = 4
_MAX_SCANNED_BYTES = 200_000_000
_KEPT_BYTES = 64_000_000


@dataclass(frozen=True, slots=True)
class Occurrences:
    hint: str
    lines: dict[str, list[int]]
    """The numbers of the lines that hold the hint, by path. Empty if it is common."""
    is_common: bool
    in_paths: list[str]
    """Some of the paths that hold it, in any letter case."""
    files: list[str]
    """The few files that it names."""

    @property
    def count(self) -> int:
        return sum(map(len, self.lines.values()))

    @property
    def is_absent(self) -> bool:
        return not (self.lines or self.is_common or self.in_paths)


def find_exactly(snapshot: Snapshot, hint: str, scope: Scope) -> Occurrences:
    """The index names the files that are worth reading. Only a single word can hide inside a longer one."""
    likely, is_enough = _files_with_its_words(snapshot, hint)
    lines = _scan(snapshot, hint, _admitted(likely, scope))
    if not is_enough and lines is not None and sum(map(len, lines.values())) <= RARE_LINES:
        files = snapshot.files().values()
        if snapshot.memoised("bytes of text", lambda: sum(file.size for file in files)) <= _MAX_SCANNED_BYTES:
            lines = _scan(snapshot, hint, _admitted(files, scope))
    written = hint.replace("\\", "/").removeprefix("./").lower()
    paths = [file.path for file in _admitted(snapshot.files_with_in_path(written, MAX_LINES), scope)]
    return Occurrences(hint, lines or {}, lines is None, paths, _named(written, paths))


def _admitted(files: Iterable[FileInfo], scope: Scope) -> Iterable[FileInfo]:
    return (file for file in files if scope.admits(file.path, file.language)) if scope else files


def _files_with_its_words(snapshot: Snapshot, hint: str) -> tuple[list[FileInfo], bool]:
    """A hint's inner words stand whole wherever it does. Of only two words, one is taken to."""
    corpus = snapshot.corpus()
    terms = [terms_of_token(word) for word in words_of(hint)]
    inner = [found[0] for found in terms[1:-1] if found]
    sought = inner or [found[0] for found in terms if found]
    if not sought:
        return [], False
    term, chunk, _ = corpus.postings([term_id(Field.TEXT, each) for each in sought])
    holding = [
        np.bincount(corpus.file_of[chunk[term == n]], minlength=corpus.files) > 0 for n in range(len(sought))
    ]
    numbers = np.flatnonzero(reduce(np.logical_and if inner else np.logical_or, holding))
    return snapshot.files_by_id(corpus.column("file_ids")[numbers].tolist()), bool(inner) or len(sought) > 1


def _scan(snapshot: Snapshot, hint: str, files: Iterable[FileInfo]) -> dict[str, list[int]] | None:
    """None once there are too many lines."""
    needle, found, total = hint.encode(), {}, 0
    for path, text in _texts(snapshot, files):
        numbers: list[int] = []
        line = counted = 0
        at = text.find(needle)
        while at >= 0:
            line, counted = line + text.count(b"\n", counted, at), at
            numbers.append(line + 1)
            if (total := total + 1) > MAX_LINES:
                return None
            end = text.find(b"\n", at)
            at = text.find(needle, end) if end >= 0 else -1
        if numbers:
            found[path] = numbers
    return found


class _KeptTexts(dict[int, bytes]):
    size = 0


def _texts(snapshot: Snapshot, files: Iterable[FileInfo]) -> Iterator[tuple[str, bytes]]:
    """Decompressing costs more than searching, and the next hint reads many of the same files."""
    kept = snapshot.memoised(_KeptTexts, _KeptTexts)
    for file in files:
        if (text := kept.get(file.id)) is None:
            _, text = next(snapshot.texts([file]))
            if kept.size < _KEPT_BYTES:
                kept[file.id] = text
                kept.size += len(text)
        yield file.path, text


def _named(written: str, paths: list[str]) -> list[str]:
    """The files whose path ends so, with or without its extensions; else those whose name holds it."""

    def ends_so(path: str) -> bool:
        bare = path.removesuffix(name_of(path)) + name_of(path).partition(".")[0]
        return any(
            f"/{form}".lower().endswith(f"/{written}") for form in (path, bare, path.rpartition(".")[0])
        )

    is_compound = len(words_of(written)) > 1
    named = list(filter(ends_so, paths)) or [
        path for path in paths if is_compound and written in path.lower()
    ]
    return named if len(named) <= _MAX_NAMED_FILES else []
