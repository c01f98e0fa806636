"""Where each hint stands, letter for letter, in the text and the paths of the files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import batched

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
_BATCH = 200

type _Text = tuple[FileInfo, bytes]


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
    texts = snapshot.memoised(_Texts, lambda: _Texts(snapshot))
    likely, is_enough = _files_with_its_words(snapshot, hint)
    lines = _lines_with(hint.encode(), texts.of(likely), scope)
    if not is_enough and lines is not None and sum(map(len, lines.values())) <= RARE_LINES and texts.are_few:
        lines = _lines_with(hint.encode(), texts.of(snapshot.corpus().column("file_ids").tolist()), scope)
    written = hint.replace("\\", "/").removeprefix("./").lower()
    in_paths = snapshot.files_with_in_path(written, MAX_LINES)
    paths = [file.path for file in in_paths if scope.admits(file.path, file.language)]
    return Occurrences(hint, lines or {}, lines is None, paths, _named(written, paths))


def _files_with_its_words(snapshot: Snapshot, hint: str) -> tuple[list[int], bool]:
    """A hint's inner words stand whole wherever it does. Of only two words, one is taken to."""
    corpus = snapshot.corpus()
    terms = [terms_of_token(word) for word in words_of(hint)]
    inner = [found[0] for found in terms[1:-1] if found]
    sought = inner or [found[0] for found in terms if found]
    if not sought:
        return [], False
    term, chunk, _ = corpus.postings([term_id(Field.TEXT, each) for each in sought])
    holds = np.zeros((len(sought), corpus.files), bool)
    holds[term, corpus.file_of[chunk]] = True
    counts = holds.sum(axis=0)
    # A common hint is soonest found to be so in the files that have all of its words.
    numbers = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= (len(sought) if inner else 1))]
    return corpus.column("file_ids")[numbers].tolist(), bool(inner) or len(sought) > 1


def _lines_with(needle: bytes, texts: Iterable[_Text], scope: Scope) -> dict[str, list[int]] | None:
    """In the order of the paths; None once there are too many lines."""
    found, total = {}, 0
    for file, text in texts:
        if (at := text.find(needle)) < 0 or not scope.admits(file.path, file.language):
            continue
        numbers = found[file.path] = list[int]()
        line = counted = 0
        while at >= 0:
            line, counted = line + text.count(b"\n", counted, at), at
            numbers.append(line + 1)
            if (total := total + 1) > MAX_LINES:
                return None
            end = text.find(b"\n", at)
            at = text.find(needle, end) if end >= 0 else -1
    return dict(sorted(found.items()))


class _Texts:
    """Decompressing costs more than searching, and the next hint reads many of the same files."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._kept: dict[int, _Text] = {}
        self._size = 0

    @cached_property
    def are_few(self) -> bool:
        return int(self._snapshot.corpus().column("size").sum()) <= _MAX_SCANNED_BYTES

    def of(self, ids: list[int]) -> Iterator[_Text]:
        """Those that are kept come first."""
        yield from filter(None, map(self._kept.get, ids))
        for batch in batched([each for each in ids if each not in self._kept], _BATCH, strict=False):
            for file, text in self._snapshot.texts(self._snapshot.files_by_id(batch)):
                if self._size < _KEPT_BYTES:
                    self._kept[file.id] = file, text
                    self._size += len(text)
                yield file, text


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
