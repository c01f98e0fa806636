"""An overview of a repository within a token budget: its size, its folders, then its main symbols."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator

from lodemap.context_builder.packing.tokens import estimate_tokens
from lodemap.errors import UsageError
from lodemap.index.base.rows import FileInfo
from lodemap.index.graph.file_graph import code_files
from lodemap.index.graph.importance import Ranked, rank_symbols
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import RepoMap
from lodemap.workspace.file_roles import Role
from lodemap.workspace.path_filter import Scope
from lodemap.workspace.paths import ancestors, printable

_FOLDER_SHARE = 0.12
_SIGNATURE_LENGTH = 100
_LANGUAGES_NAMED = 4
_FILES_WEIGHED = 600


def repo_map(
    snapshot: Snapshot,
    max_tokens: int,
    count_tokens: Callable[[str], int] | None = None,
    scope: Scope | None = None,
) -> RepoMap:
    count = count_tokens or estimate_tokens
    files = {
        path: info
        for path, info in snapshot.files().items()
        if not scope or scope.admits(path, info.language)
    }
    code = [path for path in code_files(snapshot) if path in files]
    summary = _summary(snapshot, files, code)
    folders = _folders_by_weight(files)
    layout = _fullest(lambda n: _layout(folders[:n]), len(folders), count, int(max_tokens * _FOLDER_SHARE))
    symbols = _distinct(snapshot, rank_symbols(snapshot, code, max(_FILES_WEIGHED, max_tokens // 8)))

    def page(shown: int) -> str:
        return summary + layout + _outlines(snapshot, symbols[:shown], len(code))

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
    counts: Counter[str] = Counter()
    weights: Counter[str] = Counter()
    for path, info in files.items():
        for folder in filter(None, ancestors(path)):
            counts[folder] += 1
            weights[folder] += info.size if info.role is Role.SOURCE else info.size // 50
    order = sorted(counts, key=lambda folder: (-weights[folder] / 3 ** folder.count("/"), folder))
    return [(folder, counts[folder]) for folder in order]


def _layout(folders: list[tuple[str, int]]) -> str:
    rows: dict[str, list[str]] = {}
    for folder, files in sorted(folders):
        parent, _, name = printable(folder).rpartition("/")
        rows.setdefault(parent, []).append(f"{name} {files}")
    lines = [f"  {parent or '.'}/: {', '.join(names)}\n" for parent, names in rows.items()]
    return "Main folders, with their numbers of files:\n" + "".join(lines) if lines else ""


def _distinct(snapshot: Snapshot, symbols: list[Ranked]) -> list[Ranked]:
    """One of each name in a folder, where there may be a variant for every platform."""
    first: dict[tuple[str, str], Ranked] = {}
    for symbol in symbols:
        name = snapshot.definitions(symbol.path)[symbol.ordinal].qualified_name
        first.setdefault((next(iter(ancestors(symbol.path))), name), symbol)
    return list(first.values())


def _outlines(snapshot: Snapshot, symbols: list[Ranked], code_files: int) -> str:
    by_file: dict[str, list[int]] = {}
    for symbol in symbols:
        by_file.setdefault(symbol.path, []).append(symbol.ordinal)
    if not code_files:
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
    yield f"{printable(path)}\n"
    for ordinal, depth in sorted(depths.items()):
        definition = definitions[ordinal]
        signature = " ".join(definition.signature.split()) or definition.name
        cut = signature if len(signature) <= _SIGNATURE_LENGTH else signature[: _SIGNATURE_LENGTH - 1] + "…"
        yield f"{'  ' * depth}{definition.start_line} {cut}\n"
