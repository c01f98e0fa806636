"""Which files of the backlog a request points at, going by their paths and by a quick search of the disk.

The search only decides what is indexed first. No text that it reads is shown, since none is masked yet.
"""

import contextlib
import math
import os
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import re2

from lodemap.errors import NotFoundError
from lodemap.index.analysis.terms import MAX_TOKEN_BYTES, terms_of_token, tokens_of, words_of
from lodemap.index.base.progress import JobControl
from lodemap.index.base.rows import Unread
from lodemap.index.search.grep_patterns import Pattern
from lodemap.index.sync.intake import large_files_last
from lodemap.parsers.registry import language_of
from lodemap.workspace.path_filter import Scope
from lodemap.workspace.paths import name_of, relative_path
from lodemap.workspace.text import decode, read_file

_MAX_TEXT = 20_000
_MAX_NAMES, _FEW_NAMES = 12, 3
_MAX_WORDS = 30
_SHORTEST_WORD = 3
_FILES_PER_TASK = 200
_MAX_THREADS = 4
_PATH_WEIGHT = 2.0
_USUAL_BYTES = 100_000
"""A file of this size counts for half, since a long file holds more words by chance."""
_MOST_NAMESAKES = 10
"""A name that more files share, such as `index.ts`, points at none of them."""
_PATH = re.compile(r"(?<![\w@+-])[\w@+-]*+(?:[./][\w@+-]*+)++")
_DEFINITIONS = (
    r"(?m:^[ \t]{0,4}(?:[\w#.<>\[\]]+[ \t*&]+)+_*%s_*(?:[ \t]*[({:<=][^;\n]*|[ \t]+\w[^;\n]*)?\r?$)",
    r"(?m:^(?:\w[^;=\n]*[ \t*&])?%s[ \t]*(?:\([^)]|\{)[^;\n]*\r?$)",
)
"""Lines that seem to define a name, in any language. No `;` follows the name, and either only words come
before it, or the line is not indented and a bracket follows."""

type _Matcher = Callable[[bytes], list[int] | None]
"""The numbers of the patterns that a text holds."""


class Clues(NamedTuple):
    """What a request says about where its answer lies."""

    targets: Sequence[str] = ()
    """Paths and names, as in `show` and in hints."""
    task: str = ""
    matches: Callable[[bytes], bool] | None = None
    """A test of a file's text, in place of the two above."""
    folder: str | None = None
    """A folder whose files are all wanted, in place of the three above."""
    scope: Scope | None = None
    is_exact: bool = False
    """Whether the answer needs no other files than those that these point at."""


def of_pattern(pattern: str, literal: bool, ignore_case: bool, scope: Scope) -> Clues:
    finder_for = Pattern(pattern, literal=literal, ignore_case=ignore_case).finder
    return Clues(matches=lambda text: finder_for(text)(0) >= 0, scope=scope, is_exact=True)


def of_uses(root: Path, target: str) -> Clues | None:
    """The clues to a target's uses. There are none for a file or a line, which does not give a name."""
    if not _file_of(root, target):
        return Clues([target])
    _, colon, name = target.rpartition(":")
    return Clues([target, name]) if colon and not name[:1].isdigit() else None


class Pointed(NamedTuple):
    paths: list[str]
    """The likeliest first."""
    is_thorough: bool
    """Whether every file that the request is about was searched."""


def pointed_at(
    root: Path, backlog: Sequence[Unread], clues: Clues, deadline: float, job: JobControl
) -> Pointed:
    if scope := clues.scope:
        backlog = [file for file in backlog if scope.admits(file.path, language_of(file.path))]
        pointed = pointed_at(root, backlog, clues._replace(scope=None), deadline, job)
        # A file's content may give it another language than its name does.
        return pointed._replace(is_thorough=pointed.is_thorough and not scope.languages)
    if matches := clues.matches:
        found, is_thorough = _search(root, backlog, lambda data: [0] * matches(_as_utf8(data)), deadline, job)
        return Pointed([file.path for file in found], is_thorough)
    if clues.folder is not None:
        return Pointed(_below(backlog, relative_path(root, clues.folder)), is_thorough=True)
    files = {target: _file_of(root, target) for target in clues.targets}
    names, task = [target[:_MAX_TEXT] for target, file in files.items() if not file], clues.task[:_MAX_TEXT]
    ranked, is_thorough = _by_words(root, backlog, names, task, deadline, job)
    wanted = set(files.values())
    named = [file.path for file in backlog if file.path in wanted]
    paths = [*named, *_by_ending(backlog, " ".join([*names, task])), *(file.path for file in ranked)]
    return Pointed(list(dict.fromkeys(paths)), is_thorough)


def _file_of(root: Path, target: str) -> str:
    """The file that a target such as `path:10-40` starts with, if there is one."""
    for typed in (target, target.partition(":")[0], target.rpartition(":")[0]):
        with contextlib.suppress(NotFoundError):
            if os.path.isfile(root / (path := relative_path(root, typed))):
                return path
    return ""


def _below(backlog: Sequence[Unread], folder: str) -> list[str]:
    """The shallowest first."""
    files = [file for file in backlog if f"{file.path}/".startswith(f"{folder}/") or not folder]
    return [file.path for file in large_files_last(sorted(files, key=lambda file: file.path.count("/")))]


def _by_ending(backlog: Sequence[Unread], text: str) -> list[str]:
    """The files that a text names by the end of their path, or by a longer path, as a traceback does."""
    by_name = defaultdict(list)
    for file in backlog:
        by_name[name_of(file.path)].append(f"/{file.path}")
    named = []
    for written in dict.fromkeys("/" + path.strip("./") for path in _PATH.findall(text)):
        paths = [
            path for path in by_name[name_of(written)] if path.endswith(written) or written.endswith(path)
        ]
        named += [path[1:] for path in paths] if len(paths) <= _MOST_NAMESAKES else []
    return named


def _name_patterns(targets: list[str], task: str) -> list[str]:
    """The names, in any case and with or without underscores."""
    names = [token for target in targets for token in tokens_of(_without_extension(target))]
    names += [token for token in tokens_of(task) if len(words_of(token)) > 1]
    spelt = (
        f"(?i:{'_*'.join(words_of(name))})" if name.isascii() else name
        for name in names
        if words_of(name) and len(name) <= MAX_TOKEN_BYTES
    )
    return list(dict.fromkeys(spelt))[:_MAX_NAMES]


def _without_extension(target: str) -> str:
    """`cart.py:10` gives `cart`: an extension and a line number would point at most files."""
    path, _, rest = re.sub(r":[\d-]+$", "", target).partition(":")
    return f"{path if language_of(path) == 'text' else os.path.splitext(path)[0]} {rest}"


def _word_patterns(task: str) -> list[str]:
    """The task's most frequent words, each cut to what it shares with its stem."""
    words = Counter(word for token in tokens_of(task) for word in words_of(token)).most_common()
    stems = (_shared_start(word, terms[0]) for word, _ in words if (terms := terms_of_token(word)))
    telling = (stem for stem in dict.fromkeys(stems) if len(stem.encode()) >= _SHORTEST_WORD)
    return [f"(?i:{stem})" for stem in telling][:_MAX_WORDS]


def _shared_start(word: str, stem: str) -> str:
    """A stem may end in letters of its own: that of `retries` is `retri`, and so is that of `retry`."""
    while not word.startswith(stem):
        stem = stem[:-1]
    return stem


def _matcher(names: list[str], words: list[str]) -> _Matcher:
    """Tells which of the names, their definitions and the words a text holds."""
    options = re2.Options()
    options.max_mem, options.log_errors = 256 << 20, False
    together = re2.Set.SearchSet(options)
    for pattern in dict.fromkeys([*names, *(line % name for name in names for line in _DEFINITIONS), *words]):
        together.Add(pattern.encode())
    together.Compile()
    if words or len(names) > _FEW_NAMES:
        return lambda data: together.Match(data)
    # RE2 skips ahead to a single name several times as fast as it runs a set.
    searches = [re2.compile(name.encode(), options).search for name in names]
    return lambda data: together.Match(data) if any(search(data) for search in searches) else None


def _by_words(
    root: Path, backlog: Sequence[Unread], targets: list[str], task: str, deadline: float, job: JobControl
) -> tuple[list[Unread], bool]:
    """The files that match, by the sum of the idf of the patterns that their text and their path match."""
    names, words = _name_patterns(targets, task), _word_patterns(task)
    if not (names or words):
        return [], True
    match_path = _matcher(names, _word_patterns(" ".join([*map(_without_extension, targets), task])))
    in_path = {file: found for file in backlog if (found := match_path(file.path.encode()))}
    path_scores = {file: _PATH_WEIGHT * idf for file, idf in _idf_sums(in_path, len(backlog))}
    # If the time runs out, the files with a telling path have been searched.
    by_path = sorted(backlog, key=lambda file: -path_scores.get(file, 0))
    in_text, is_thorough = _search(root, by_path, _matcher(names, words), deadline, job)
    scores = dict(path_scores) if words else {}
    scores |= {file: idf + path_scores.get(file, 0) for file, idf in _idf_sums(in_text, len(backlog))}
    return sorted(scores, key=lambda file: -scores[file] / (1 + file.size / _USUAL_BYTES)), is_thorough


def _idf_sums(found: dict[Unread, list[int]], total: int) -> Iterable[tuple[Unread, float]]:
    frequencies = Counter(pattern for patterns in found.values() for pattern in patterns)
    idf = {pattern: math.log((total + 1) / frequency) for pattern, frequency in frequencies.items()}
    return ((file, sum(map(idf.__getitem__, patterns))) for file, patterns in found.items())


def _search(
    root: Path,
    files: Sequence[Unread],
    find: _Matcher,
    deadline: float,
    job: JobControl,
) -> tuple[dict[Unread, list[int]], bool]:
    """What `find` gives for each file that matches, and whether all were searched in time."""

    def search(batch: Sequence[Unread]) -> tuple[dict[Unread, list[int]], bool]:
        found: dict[Unread, list[int]] = {}
        for file in batch:
            if time.monotonic() > deadline:
                return found, False
            job.check()
            with contextlib.suppress(OSError):
                if patterns := find(read_file(f"{root}/{file.path}", max(2 * file.size, _USUAL_BYTES))):
                    found[file] = patterns
        return found, True

    # RE2 and the reads let go of the interpreter's lock.
    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, _MAX_THREADS), "lodemap-search") as threads:
        parts = list(threads.map(search, batched(large_files_last(files), _FILES_PER_TASK, strict=False)))
    matching = {file: patterns for found, _ in parts for file, patterns in found.items()}
    return matching, all(is_whole for _, is_whole in parts)


def _as_utf8(data: bytes) -> bytes:
    """Valid UTF-8 with plain line ends, as in the index. Finding the true encoding would take too long."""
    return data if data.isascii() and b"\r" not in data else decode(data, "utf-8").encode()
