"""Follow a change outwards through uses and imports, one step at a time."""

from collections import Counter
from collections.abc import Iterable

from lodemap.index.graph.imports import importers
from lodemap.index.graph.links import Link, derived, incoming
from lodemap.index.impact.related_tests import is_test, is_test_case, namesake_tests, uses_by_name
from lodemap.index.impact.symbol_diff import ordinals_by_name
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.inheritance import overridden
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Impact
from lodemap.workspace.file_roles import Role

MAX_FILES_READ = 400
"""For each step. Two steps from a central file, the whole repository could be due."""
MAX_FOLLOWED_IN_FULL = 20

# A test that only seems to use a symbol, or only imports its file, stands behind those that do use it.
_GUESSED, _IMPORTING = 0.3, 0.6


class Traversal:
    """What was removed is followed in the snapshot that still has it; all that is reached exists now."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._distance = 0
        self._symbols: dict[SymbolId, int] = {}
        """What is to be listed, with its distance from the change."""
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
        self._reach_file(path)
        self._test_links.update((_GUESSED, test) for test in namesake_tests(self._snapshot, path))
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
        """Source comes before tests and, among those, the files with the most uses first."""
        found = [
            (snapshot, link)
            for snapshot, symbol in self._affordable()
            for link in self._uses(snapshot, symbol)
        ]
        counts = Counter(link.path for _, link in found)
        found.sort(key=lambda use: (self._role(use[1].path), -counts[use[1].path], use[1].path, use[1].line))
        for snapshot, link in found:
            if self._snapshot.has(link.path):
                self._reach_file(link.path)
                if holder := self._holder(snapshot, link):
                    self._reach_symbol(holder)

    def _affordable(self) -> list[tuple[Snapshot, SymbolId]]:
        """As many of the waiting symbols as the limit allows, after those that a small change names."""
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
        for snapshot, symbol in sorted(waiting, key=lambda each: _turn(*each)):
            fresh = _files_to_read(snapshot, symbol) - read
            if len(read) + len(fresh) <= MAX_FILES_READ:
                read |= fresh
                chosen.append((snapshot, symbol))
            else:
                self._unfollowed += 1
        return chosen

    def _uses(self, snapshot: Snapshot, symbol: SymbolId) -> list[Link]:
        """Resolved uses, overrides, and calls that may be dispatched here. A guess only suggests a test."""
        links = incoming(snapshot, *symbol, guesses=True)
        guessed = [link.path for link in links if not link.resolved]
        self._suggest_tests([*guessed, *uses_by_name(snapshot, symbol)], _GUESSED)
        bases = overridden(snapshot, *symbol) if guessed else []
        virtual = {(link.path, link.line) for base in bases for link in incoming(snapshot, *base)}
        certain = [link for link in links if link.resolved or (link.path, link.line) in virtual]
        return certain + derived(snapshot, *symbol)

    def _holder(self, snapshot: Snapshot, link: Link) -> SymbolId | None:
        """The symbol that a use affects. A class is not affected by naming its own member."""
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

    def _reach_file(self, path: str, doubt: float = 0) -> None:
        self._files[path] = None
        self._suggest_tests([path], doubt)

    def _suggest_tests(self, paths: Iterable[str], doubt: float) -> None:
        self._test_links.update(
            (self._distance + doubt, path) for path in paths if is_test(self._snapshot, path)
        )

    def _reach_symbol(self, symbol: SymbolId, *, is_listed: bool = True) -> None:
        if symbol in self._seen:
            return
        self._seen.add(symbol)
        if is_listed:
            self._symbols[symbol] = self._distance
        if is_test_case(self._snapshot, symbol):
            self._test_links[self._distance, symbol.path] += 1
        elif self._role(symbol.path) is not Role.DOC and resolver_of(self._snapshot).parsed(symbol.path):
            self._next_symbols.append((self._snapshot, symbol))

    def _role(self, path: str) -> Role:
        info = self._snapshot.file(path)
        return info.role if info else Role.SOURCE


def _turn(snapshot: Snapshot, symbol: SymbolId) -> tuple[bool, int]:
    """Members wait behind what is at the top level, and common names behind rare ones."""
    return "." in snapshot.definitions(symbol.path)[symbol.ordinal].qualified_name, len(
        _files_to_read(snapshot, symbol)
    )


def _files_to_read(snapshot: Snapshot, symbol: SymbolId) -> frozenset[str]:
    """Where a search for a symbol's uses has to look; a constructor is called by its type's name."""
    resolver = resolver_of(snapshot)
    name = resolver.definition(symbol).name
    is_constructor = name in resolver.unit(symbol.path).language.constructors
    if is_constructor and (holder := resolver.types.holder(symbol)):
        return resolver.mentioning(name) | resolver.mentioning(resolver.definition(holder).name)
    return resolver.mentioning(name)
