"""An overview of a repository within a token budget: what it is, its folders, then its main symbols."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate

from lodemap.context_builder.orientation.findings import Collector
from lodemap.context_builder.orientation.render import one_line, orientation, shown_path
from lodemap.context_builder.orientation.scoped_tree import ScopedTree
from lodemap.context_builder.orientation.selection import sections
from lodemap.context_builder.packing.tokens import estimate_tokens
from lodemap.errors import UsageError
from lodemap.index.base.rows import FileInfo
from lodemap.index.graph.importance import Ranked, rank_symbols
from lodemap.index.search.code_files import code_files
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import RepoMap
from lodemap.workspace.file_roles import Role
from lodemap.workspace.path_filter import Scope
from lodemap.workspace.paths import bounds_below, parent_of, printable

_ORIENTATION_TOKENS, _ORIENTATION_SHARE = 100, 0.4
"""Orientation may take this many tokens and this share of the budget, so it has all of a small one."""
_FOLDER_SHARE = 0.12
_SIGNATURE_LENGTH = 100
_LEAST_SYMBOL_TOKENS = 4
_LANGUAGES_NAMED = 4
_FILES_WEIGHED = 110
"""The least number of files whose symbols are ranked: about twice as many as 2,000 tokens show."""


def repo_map(
    snapshot: Snapshot,
    max_tokens: int,
    count_tokens: Callable[[str], int] | None = None,
    scope: Scope | None = None,
) -> RepoMap:
    count = count_tokens or estimate_tokens
    files = snapshot.files()
    if scope:
        files = {path: info for path, info in files.items() if scope.admits(path, info.language)}
    code = [path for path in code_files(snapshot) if path in files]
    head = _summary(snapshot, files, code)

    def after_head(text: str) -> int:
        return count(head + text) - count(head)

    tree = ScopedTree(snapshot.files(), files)
    collected = Collector(snapshot, tree)
    room = min(_ORIENTATION_TOKENS + int(max_tokens * _ORIENTATION_SHARE), max_tokens - count(head))
    head += orientation(sections(collected.findings, tree), collected.unread, after_head, room)
    folders = _folders_by_weight(files)
    room = min(int(max_tokens * _FOLDER_SHARE), max_tokens - count(head))
    head += _fullest(lambda shown: _layout(folders[:shown]), len(folders), after_head, room)
    ranked = rank_symbols(snapshot, [files[path] for path in code], max(_FILES_WEIGHED, max_tokens // 18))
    symbols = _distinct(snapshot, ranked, max_tokens // _LEAST_SYMBOL_TOKENS)

    def page(shown: int) -> str:
        return head + _outlines(snapshot, symbols[:shown], len(code))

    text = _fullest(page, len(symbols), count, max_tokens)
    if (tokens := count(text)) > max_tokens:
        raise UsageError(f"{max_tokens} tokens cannot hold a map: allow {2 * tokens} or more")
    return RepoMap(text, tokens)


def _fullest(render: Callable[[int], str], items: int, count: Callable[[str], int], budget: int) -> str:
    """The rendering of as many items as fit; of none, if nothing does."""
    most = min(items, budget)
    too_many = bisect_left(range(most + 1), True, key=lambda shown: count(render(shown)) > budget)
    return render(max(0, too_many - 1))


def _summary(snapshot: Snapshot, files: dict[str, FileInfo], code: list[str]) -> str:
    languages = Counter(files[path].language for path in code).most_common(_LANGUAGES_NAMED)
    named = ", ".join(f"{language} {number}" for language, number in languages)
    return f"{printable(snapshot.root.name)}: {len(files)} files{f' ({named})' if named else ''}\n"


def _folders_by_weight(files: dict[str, FileInfo]) -> list[tuple[str, int]]:
    """Each folder with its number of files; those with the most source first, and after their parents."""
    paths = list(files)
    sizes = (info.size if info.role is Role.SOURCE else info.size // 50 for info in files.values())
    weights = list(accumulate(sizes, initial=0))
    folders: set[str] = set()
    level = set(map(parent_of, paths))
    while level := level - folders - {""}:
        folders |= level
        level = set(map(parent_of, level))
    rows = []
    for folder in folders:
        low, high = bounds_below(folder)
        first, end = bisect_left(paths, low), bisect_left(paths, high)
        rows.append(((weights[first] - weights[end]) / 3 ** folder.count("/"), folder, end - first))
    return [(folder, number) for _, folder, number in sorted(rows)]


def _layout(folders: list[tuple[str, int]]) -> str:
    rows: dict[str, list[str]] = {}
    for folder, files in sorted(folders):
        parent, _, name = map(shown_path, folder.rpartition("/"))
        rows.setdefault(parent, []).append(f"{name} {files}")
    lines = [f"  {parent or '.'}/: {', '.join(names)}\n" for parent, names in rows.items()]
    return "Main folders, with their numbers of files:\n" + "".join(lines) if lines else ""


def _distinct(snapshot: Snapshot, symbols: list[Ranked], most: int) -> list[Ranked]:
    """One of each name in a folder, where there may be a variant for every platform."""
    first: dict[tuple[str, str], Ranked] = {}
    for symbol in symbols:
        name = snapshot.definitions(symbol.path)[symbol.ordinal].qualified_name
        first.setdefault((parent_of(symbol.path), name), symbol)
        if len(first) > most:
            break
    return list(first.values())


def _outlines(snapshot: Snapshot, symbols: list[Ranked], code_files: int) -> str:
    by_file: dict[str, list[int]] = {}
    for symbol in symbols:
        by_file.setdefault(symbol.path, []).append(symbol.ordinal)
    if not symbols:
        return ""
    title = f"Most used symbols, from {len(by_file)} of {code_files} code files; outline lists the rest:\n"
    return title + "".join(
        line for path, shown in by_file.items() for line in _outline(snapshot, path, shown)
    )


def _outline(snapshot: Snapshot, path: str, ordinals: list[int]) -> Iterator[str]:
    """Each symbol's line and signature, under those of the symbols that hold it."""
    definitions = snapshot.definitions(path)
    depths: dict[int, int] = {}
    for ordinal in ordinals:
        chain = [ordinal]
        while definitions[chain[-1]].parent >= 0:
            chain.append(definitions[chain[-1]].parent)
        depths |= {link: depth for depth, link in enumerate(reversed(chain), 1)}
    yield f"{shown_path(path)}\n"
    for ordinal, depth in sorted(depths.items()):
        definition = definitions[ordinal]
        signature = one_line(definition.signature or definition.name, _SIGNATURE_LENGTH)
        yield f"{'  ' * depth}{definition.start_line} {signature}\n"
