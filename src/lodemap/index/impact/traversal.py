"""Follow a change through uses and imports, breadth first, to list the symbols and files that it reaches."""

from collections import Counter
from collections.abc import Iterable

from lodemap.index.analysis.terms import mention_id
from lodemap.index.graph.links import Link
from lodemap.index.impact.suite import is_test_case
from lodemap.index.impact.symbol_diff import ordinals_by_name
from lodemap.index.impact.users import Users
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.file_roles import Role

_EXAMPLES = 3
_WIDELY_NAMED = 2000
"""Names that more files mention than this are not told apart by how many."""


class Traversal:
    """The state of one search. Removed symbols are followed in the earlier snapshot."""

    def __init__(self, users: Users) -> None:
        self.symbols: dict[SymbolId, int] = {}
        """The symbols to report, each with its distance from the change."""
        self.files: dict[str, None] = {}
        self.unfollowed = 0
        """How many symbols had their users looked for in part, or not at all."""
        self.first_unfollowed: list[SymbolId] = []
        self.unread: set[str] = set()
        """The files that were not read, though they name a symbol that was followed in part."""
        self.unread_importers = 0
        self._users, self._snapshot = users, users.snapshot
        self._distance = 0
        self._seen: set[SymbolId] = set()
        self._overriding: set[SymbolId] = set()
        """The symbols that were reached as overrides. Their own overrides were found along with them."""
        self._importing: set[str] = set()
        self._next_symbols: list[tuple[Users, SymbolId]] = []
        self._next_files: list[tuple[Users, str]] = []

    def start(
        self, path: str, listed: Iterable[int], others: Iterable[int] = (), *, concerns_importers: bool
    ) -> None:
        """Queue a file's changed symbols. All are followed, but only the `listed` ones are reported."""
        self.files[path] = None
        for ordinal in listed:
            self._reach_symbol(SymbolId(path, ordinal))
        for ordinal in others:
            self._reach_symbol(SymbolId(path, ordinal), is_listed=False)
        if concerns_importers:
            self._next_files.append((self._users, path))

    def start_from_removed(self, before: Users, path: str, ordinals: Iterable[int]) -> None:
        self._next_symbols += [(before, SymbolId(path, ordinal)) for ordinal in ordinals]
        if not self._snapshot.has(path):
            self._next_files.append((before, path))

    def spread(self, depth: int, floor: int) -> None:
        """Follow the queued symbols and files for `depth` steps, leaving `floor` of the budget."""
        while self._distance < depth and (self._next_symbols or self._next_files):
            self._distance += 1
            importers = self._importers(_halfway(self._users, floor) if self._next_symbols else floor)
            self._follow_symbols(floor)
            for path in importers:
                self.files[path] = None

    def _follow_symbols(self, floor: int) -> None:
        """Visit the users of the queued symbols: source before tests, then the files with most uses first."""
        waiting, self._next_symbols = self._in_order(self._next_symbols), []
        found = []
        for number, (users, symbol) in enumerate(waiting, 1):
            if users.budget.left <= floor and (self._distance, number) != (1, 1):
                self._leave(users, symbol)
                continue
            # One widely named symbol may not take everything from the others.
            is_first_or_last = (self._distance, number) == (1, 1) or number == len(waiting)
            links = self._uses(users, symbol, floor if is_first_or_last else _halfway(users, floor))
            found += [(users.snapshot, link) for link in links]
        counts = Counter(link.path for _, link in found)
        found.sort(key=lambda use: (self._role(use[1].path), -counts[use[1].path], use[1].path, use[1].line))
        for snapshot, link in found:
            if self._snapshot.has(link.path):
                self.files[link.path] = None
                if container := affected(self._snapshot, snapshot, link):
                    self._reach_symbol(container)

    def _in_order(self, waiting: list[tuple[Users, SymbolId]]) -> list[tuple[Users, SymbolId]]:
        """What is reported comes first, then top-level symbols before members, and rare names first."""
        definitions = [users.snapshot.definitions(path)[ordinal] for users, (path, ordinal) in waiting]
        if len(waiting) < 2 or self._users.budget.left <= 0:
            return waiting
        terms = [mention_id(name) for name in dict.fromkeys(each.name for each in definitions)]
        _, counts = self._snapshot.corpus().postings_unless_common(terms, _WIDELY_NAMED)
        breadth = dict(zip(terms, counts.tolist(), strict=True))
        keys = {
            (users, symbol): (
                users is self._users and symbol not in self.symbols,
                "." in definition.qualified_name,
                breadth[mention_id(definition.name)],
            )
            for (users, symbol), definition in zip(waiting, definitions, strict=True)
        }
        return sorted(waiting, key=keys.__getitem__)

    def _uses(self, users: Users, symbol: SymbolId, floor: int) -> list[Link]:
        overrides = [] if symbol in self._overriding else users.overrides(symbol, floor)
        links = users.of(symbol, floor, virtual=symbol not in self._overriding) + overrides
        if users is self._users:
            self._overriding.update(SymbolId(link.path, link.holder) for link in overrides)
        if symbol in users.unread:
            self._leave(users, symbol)
            self.unread |= users.unread[symbol]
        return links

    def _leave(self, users: Users, symbol: SymbolId) -> None:
        self.unfollowed += 1
        if users is self._users and len(self.first_unfollowed) < _EXAMPLES:
            self.first_unfollowed.append(symbol)

    def _importers(self, floor: int) -> list[str]:
        waiting, self._next_files = self._next_files, []
        found: set[str] = set()
        for users, path in waiting:
            importers, is_complete = users.importers(path, floor)
            found.update(importers)
            self.unread_importers += not is_complete
        fresh = filter(self._snapshot.has, found - self._importing)
        ordered = sorted(fresh, key=lambda path: (self._role(path), path))
        self._importing |= found
        self._next_files += [(self._users, path) for path in ordered]
        return ordered

    def _reach_symbol(self, symbol: SymbolId, *, is_listed: bool = True) -> None:
        if symbol in self._seen:
            return
        self._seen.add(symbol)
        if is_listed:
            self.symbols[symbol] = self._distance
        if can_be_used(self._snapshot, symbol):
            self._next_symbols.append((self._users, symbol))

    def _role(self, path: str) -> Role:
        info = self._snapshot.file(path)
        return info.role if info else Role.SOURCE


def _halfway(users: Users, floor: int) -> int:
    return (users.budget.left + floor) // 2


def can_be_used(snapshot: Snapshot, symbol: SymbolId) -> bool:
    """Whether code may use a symbol, which is not so for a test function or a heading."""
    file = snapshot.file(symbol.path)
    is_code = file and file.role is not Role.DOC and resolver_of(snapshot).program.parsed(symbol.path)
    return bool(is_code) and not is_test_case(snapshot, symbol)


def affected(now: Snapshot, searched: Snapshot, link: Link) -> SymbolId | None:
    """The symbol that contains a use, and so is affected. A class that names its own member is not."""
    if link.holder < 0 or link.kind == "import":
        return None
    used = searched.definitions(link.target.path)[link.target.ordinal]
    if link.path == link.target.path and link.holder == used.parent and link.kind == "use":
        return None
    if searched is now:
        return SymbolId(link.path, link.holder)
    name = searched.definitions(link.path)[link.holder].qualified_name
    ordinals = ordinals_by_name(now, link.path)
    return SymbolId(link.path, ordinals[name]) if name in ordinals else None
