"""Follow a change through uses and imports, breadth first."""

from collections import Counter
from collections.abc import Iterable

from lodemap.index.graph.imports import importers
from lodemap.index.graph.links import Link, derived, incoming
from lodemap.index.impact.related_tests import is_test, is_test_case, tests_named_after, uses_by_name
from lodemap.index.impact.symbol_diff import ordinals_by_name
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.inheritance import overridden
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Impact
from lodemap.workspace.file_roles import Role

MAX_FILES_READ = 400
"""The limit for each step. Without it, two steps from a central file could read the whole repository."""
MAX_FOLLOWED_IN_FULL = 20

# These are added to the distance of a test that has only a guessed use or an import, so it ranks lower.
_GUESSED, _IMPORTING = 0.3, 0.6


class Traversal:
    """The state of one search. Removed symbols are followed in the earlier snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._distance = 0
        self._symbols: dict[SymbolId, int] = {}
        """The symbols to report, each with its distance from the change."""
        self._files: dict[str, None] = {}
        self._test_links: Counter[tuple[float, str]] = Counter()
        """How many links each test has at each distance."""
        self._seen: set[SymbolId] = set()
        self._importing: set[str] = set()
        self._next_symbols: list[tuple[Snapshot, SymbolId]] = []
        self._next_files: list[tuple[Snapshot, str]] = []
        self._unfollowed = 0

    def start(
        self, path: str, listed: Iterable[int], others: Iterable[int] = (), *, concerns_importers: bool
    ) -> None:
        """Queue a file's changed symbols. All are followed, but only the `listed` ones are reported."""
        self._reach_file(path)
        self._test_links.update((_GUESSED, test) for test in tests_named_after(self._snapshot, path))
        for ordinal in listed:
            self._reach_symbol(SymbolId(path, ordinal))
        for ordinal in others:
            self._reach_symbol(SymbolId(path, ordinal), is_listed=False)
        if concerns_importers:
            self._next_files.append((self._snapshot, path))

    def start_from_removed(self, before: Snapshot, path: str, ordinals: Iterable[int]) -> None:
        self._next_symbols += [(before, SymbolId(path, ordinal)) for ordinal in ordinals]
        if not self._snapshot.has(path):
            self._next_files.append((before, path))

    def spread(self, depth: int) -> Impact:
        """Follow the queued symbols and files for `depth` steps, and report what was reached."""
        snapshot, changed = self._snapshot, list(self._files)
        while self._distance < depth and (self._next_symbols or self._next_files):
            self._distance += 1
            self._follow_symbols()
            self._follow_imports()
        if not self._test_links:
            self._suggest_tests(
                (other for path in changed for other in importers(snapshot, path)), _IMPORTING
            )
        links = sorted(self._test_links, key=lambda link: (link[0], -self._test_links[link], link[1]))
        note = f"{self._unfollowed:,} of the symbols were too widely named to follow; ask about one by itself"
        return Impact(
            tuple(snapshot.symbol(*symbol, 1 / (1 + distance)) for symbol, distance in self._symbols.items()),
            tuple(self._files),
            tuple(dict.fromkeys(path for _, path in links)),
            note if self._unfollowed else "",
        )

    def _follow_symbols(self) -> None:
        """Visit the users of the queued symbols: source before tests, then the files with most uses first."""
        found = [
            (snapshot, link)
            for snapshot, symbol in self._within_limit()
            for link in self._uses(snapshot, symbol)
        ]
        counts = Counter(link.path for _, link in found)
        found.sort(key=lambda use: (self._role(use[1].path), -counts[use[1].path], use[1].path, use[1].line))
        for snapshot, link in found:
            if self._snapshot.has(link.path):
                self._reach_file(link.path)
                if container := self._affected(snapshot, link):
                    self._reach_symbol(container)

    def _within_limit(self) -> list[tuple[Snapshot, SymbolId]]:
        """Take as many queued symbols as `MAX_FILES_READ` allows.

        The changed symbols are exempt from that limit, if there are at most `MAX_FOLLOWED_IN_FULL` of them.
        """
        waiting, self._next_symbols = self._next_symbols, []
        read: set[str] = set()
        chosen = [
            (snapshot, each)
            for snapshot, each in waiting
            if snapshot is not self._snapshot or each in self._symbols
        ]
        if self._distance > 1 or len(chosen) > MAX_FOLLOWED_IN_FULL:
            chosen = []
        waiting = [each for each in waiting if each not in chosen]
        for snapshot, symbol in sorted(waiting, key=lambda each: _priority(*each)):
            fresh = _files_to_read(snapshot, symbol) - read
            if len(read) + len(fresh) <= MAX_FILES_READ:
                read |= fresh
                chosen.append((snapshot, symbol))
            else:
                self._unfollowed += 1
        return chosen

    def _uses(self, snapshot: Snapshot, symbol: SymbolId) -> list[Link]:
        """The resolved uses, overrides and virtual calls of a symbol. A guess can only suggest a test."""
        links = incoming(snapshot, *symbol, guesses=True)
        guessed = [link.path for link in links if not link.resolved]
        self._suggest_tests([*guessed, *uses_by_name(snapshot, symbol)], _GUESSED)
        bases = overridden(snapshot, *symbol) if guessed else []
        virtual = {(link.path, link.line) for base in bases for link in incoming(snapshot, *base)}
        certain = [link for link in links if link.resolved or (link.path, link.line) in virtual]
        return certain + derived(snapshot, *symbol)

    def _affected(self, snapshot: Snapshot, link: Link) -> SymbolId | None:
        """The symbol that contains a use, and so is affected. A class that names its own member is not."""
        if link.holder < 0 or link.kind == "import":
            return None
        used = snapshot.definitions(link.target.path)[link.target.ordinal]
        if link.path == link.target.path and link.holder == used.parent and link.kind == "use":
            return None
        if snapshot is self._snapshot:
            return SymbolId(link.path, link.holder)
        name = snapshot.definitions(link.path)[link.holder].qualified_name
        ordinals = ordinals_by_name(self._snapshot, link.path)
        return SymbolId(link.path, ordinals[name]) if name in ordinals else None

    def _follow_imports(self) -> None:
        waiting, self._next_files = self._next_files, []
        found = {other for snapshot, path in waiting for other in importers(snapshot, path)} - self._importing
        self._importing |= found
        for path in sorted(filter(self._snapshot.has, found), key=lambda path: (self._role(path), path)):
            self._reach_file(path, _IMPORTING)
            self._next_files.append((self._snapshot, path))

    def _reach_file(self, path: str, penalty: float = 0) -> None:
        self._files[path] = None
        self._suggest_tests([path], penalty)

    def _suggest_tests(self, paths: Iterable[str], penalty: float) -> None:
        self._test_links.update(
            (self._distance + penalty, path) for path in paths if is_test(self._snapshot, path)
        )

    def _reach_symbol(self, symbol: SymbolId, *, is_listed: bool = True) -> None:
        if symbol in self._seen:
            return
        self._seen.add(symbol)
        if is_listed:
            self._symbols[symbol] = self._distance
        if is_test_case(self._snapshot, symbol):
            self._test_links[self._distance, symbol.path] += 1
        elif self._role(symbol.path) is not Role.DOC and resolver_of(self._snapshot).program.parsed(
            symbol.path
        ):
            self._next_symbols.append((self._snapshot, symbol))

    def _role(self, path: str) -> Role:
        info = self._snapshot.file(path)
        return info.role if info else Role.SOURCE


def _priority(snapshot: Snapshot, symbol: SymbolId) -> tuple[bool, int]:
    """A sort key that puts top-level symbols before members, and rare names before common ones."""
    return "." in snapshot.definitions(symbol.path)[symbol.ordinal].qualified_name, len(
        _files_to_read(snapshot, symbol)
    )


def _files_to_read(snapshot: Snapshot, symbol: SymbolId) -> frozenset[str]:
    """The files that may use a symbol. For a constructor, that includes those that name its type."""
    resolver = resolver_of(snapshot)
    name = resolver.program.definition(symbol).name
    is_constructor = name in resolver.program.unit(symbol.path).language.constructors
    if is_constructor and (container := resolver.hierarchy.declaring_type(symbol)):
        return resolver.program.mentioning(name) | resolver.program.mentioning(
            resolver.program.definition(container).name
        )
    return resolver.program.mentioning(name)
