"""Find what uses a symbol or imports a file, within a budget.

Many symbols may share a name. Each file is therefore read once for each name, and its uses are filed under
their targets. The search for one symbol then visits only the files that hold a use of it.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lodemap.index.graph import budget as costs
from lodemap.index.graph.budget import Budget
from lodemap.index.graph.imports import imported_files, possible_importers
from lodemap.index.graph.links import Link, derived, incoming, request_links
from lodemap.index.graph.requests import Clients, Found, Request
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.inheritance import overridden
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.routes.declared import Route
from lodemap.index.routes.table import table_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.modules import shared_depth

_MANY_NAMESAKES, _MANY_USERS = 20, 30


class Place(NamedTuple):
    path: str
    holder: int
    """The ordinal of the definition around a use, or -1 at the top level of the file."""


@dataclass
class NameUses:
    """The uses of one name in the files that have been read for it."""

    counts: dict[str, int] = field(default_factory=dict)
    """How many uses each of those files has."""
    files: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    """The files that use each definition, by its path and qualified name."""
    unresolved: list[Place] = field(default_factory=list)


class Users:
    """`floor` is the part of the budget that a call must leave unspent."""

    def __init__(self, snapshot: Snapshot, budget: Budget) -> None:
        self.snapshot, self.budget = snapshot, budget
        self.names: dict[str, NameUses] = defaultdict(NameUses)
        self.unread: dict[SymbolId, set[str]] = {}
        """For each symbol whose search was cut, the files that may hold more uses or overrides."""
        self._resolver = resolver_of(snapshot)
        self._links: dict[SymbolId, list[Link]] = {}
        self._requests: dict[SymbolId, list[Request]] = {}

    def of(self, symbol: SymbolId, floor: int, *, virtual: bool = False) -> list[Link]:
        """The resolved uses of a symbol. `virtual` adds the calls of its base methods that may reach it."""
        if symbol not in self._links:
            sure = [each for each in self.requests(symbol) if each.resolved]
            bases = overridden(self.snapshot, *symbol) if virtual else []
            links = incoming(
                self.snapshot,
                *symbol,
                guesses=bool(bases),
                choose=lambda name, paths: self._choose(symbol, bases, name, paths, floor),
            )
            guessed = any(not link.resolved for link in links)
            of_bases = {link[:2] for base in bases if guessed for link in self.of(base, floor)}
            self.budget.spend(costs.LINK * len(links))
            links = [link for link in links if link.resolved or link[:2] in of_bases]
            self._links[symbol] = links + request_links(sure, symbol)
        return self._links[symbol]

    def requests(self, handler: SymbolId) -> list[Request]:
        """The requests that may reach a symbol by its routes."""
        if handler not in self._requests:
            found = self.requests_to(table_of(self.snapshot).handled_by(handler))
            self._requests[handler] = found.requests
            if found.is_cut:
                self.unread.setdefault(handler, set()).update(found.unread)
        return self._requests[handler]

    def requests_to(self, routes: list[Route]) -> Found:
        return self._clients.to(routes) if routes else Found([], set(), False)

    @cached_property
    def _clients(self) -> Clients:
        """The search for requests, whose own budget is smaller if the query has little left."""
        own = Budget(min(int(self.budget.limit * costs.SHARE_OF_REQUESTS), self.budget.left))
        self.budget.spend(min(costs.TABLE, self.budget.left // 2))
        return Clients(self.snapshot, own)

    def overrides(self, symbol: SymbolId, floor: int) -> list[Link]:
        """The overrides of a member, or the types that implement an interface without saying so."""
        program = self._resolver.program
        definition, container = program.definition(symbol), self._resolver.hierarchy.declaring_type(symbol)
        namesakes = program.defined(definition.name) if container else []
        if container and len(namesakes) > _MANY_NAMESAKES and not self._may_have_subtypes(container, floor):
            return []
        sizes = {each.path: self._size(each.path) for each in namesakes}
        cost = costs.DEFINITION * len(namesakes)
        if len(sizes) > 1 and self.budget.left - cost - self._cost_to_open(sizes) < floor:
            return self._nearest_overrides(symbol, namesakes, (self.budget.left + floor) // 2)
        for path, size in sizes.items():
            self.budget.open(path, size)
        self.budget.spend(cost)
        return derived(self.snapshot, *symbol)

    def importers(self, path: str, floor: int) -> tuple[list[str], bool]:
        """The files that import a file, and whether all that may do so were read."""
        if self.budget.left <= floor:
            return [], False
        candidates = self._nearest_first(path, possible_importers(self.snapshot, path))
        self.budget.spend(costs.LOOKUP + costs.LOOKUP_FILE * len(candidates))
        found: list[str] = []
        for other in candidates:
            if self.budget.left <= floor:
                return found, False
            self.budget.open_imports(other, len(self.snapshot.imports(other)))
            if path in imported_files(self.snapshot, other):
                found.append(other)
        return found, True

    def _nearest_overrides(self, symbol: SymbolId, namesakes: list[SymbolId], floor: int) -> list[Link]:
        """The overrides that the budget allows, when it does not allow for every definition of the name."""
        program, found = self._resolver.program, []
        # Where interfaces are implicit, checking one definition reads them all.
        is_affordable = not program.unit(symbol.path).language.structural
        for other in sorted(namesakes, key=lambda each: (-shared_depth(each.path, symbol.path), each)):
            if not is_affordable or self.budget.left <= floor:
                self.unread.setdefault(symbol, set()).update({other.path} - {symbol.path})
                continue
            self.budget.open(other.path, self._size(other.path))
            self.budget.spend(costs.DEFINITION)
            if symbol in overridden(self.snapshot, *other):
                line = program.definition(other).name_line
                found.append(Link(other.path, line, other.ordinal, symbol, "overrides", True))
        return found

    def _may_have_subtypes(self, container: SymbolId, floor: int) -> bool:
        """Most types have none. Where few files name a type, that is cheaper to check than every namesake."""
        definition = self._resolver.program.definition(container)
        if definition.kind == "interface" or len(self.snapshot.mentioning(definition.name)) > _MANY_USERS:
            return True
        kinds = {link.kind for link in self.of(container, floor)}
        return container in self.unread or not kinds.isdisjoint(("extends", "implements"))

    def _choose(
        self, symbol: SymbolId, bases: list[SymbolId], name: str, paths: list[str], floor: int
    ) -> list[str]:
        """Read what the budget allows of the files that mention a name, and return those worth a search."""
        program, uses = self._resolver.program, self.names[name]
        self.budget.spend(costs.LOOKUP + costs.LOOKUP_FILE * len(paths))
        definition, language = program.definition(symbol), program.unit(symbol.path).language
        container = self._resolver.hierarchy.declaring_type(symbol)
        # An alias, a prototype or a call of a type may lead to the symbol without resolving to it.
        is_indirect = name != definition.name or language.declares_ahead
        meant = [symbol, *bases, *([container] if container else [])]
        using = [uses.files[self._key(each)] for each in meant]
        # Each subclass that is found for a constructor is one more name to look up.
        is_constructor = definition.kind == "constructor" or definition.name in language.constructors
        cost = costs.REVISIT + costs.LOOKUP * (is_constructor and is_indirect)

        def is_worthwhile(path: str) -> bool:
            return is_indirect or path == symbol.path or any(path in files for files in using)

        unread = self._nearest_first(symbol.path, (path for path in paths if path not in uses.counts))
        if container and len(unread) > 1:
            naming_its_type = program.mentioning(program.definition(container).name)
            unread.sort(key=lambda path: path != symbol.path and path not in naming_its_type)
        read = (path for path in paths if path in uses.counts and is_worthwhile(path))
        chosen = []
        for path in self._nearest_first(symbol.path, read) + unread:
            if self.budget.left <= floor and path != symbol.path:
                self.unread.setdefault(symbol, set()).add(path)
                continue
            if path not in uses.counts:
                self._read(name, path)
            if is_worthwhile(path):
                chosen.append(path)
                self.budget.spend(costs.REVISIT + cost * uses.counts[path])
        return chosen

    def _read(self, name: str, path: str) -> None:
        uses, file = self.names[name], self.snapshot.file(path)
        uses.counts[path] = 0
        if not file or not (unit := self._resolver.program.parsed(path)):
            return
        self.budget.open(path, file.size)
        sites = list(unit.sites.named(name))
        uses.counts[path] = len(sites)
        self.budget.spend(costs.SCAN_KILOBYTE * file.size // 1024)
        self.budget.spend(costs.SUBSTRING * unit.source.count(name.encode()))
        self.budget.spend(costs.FIRST_USE * bool(sites) + costs.FURTHER_USE * len(sites))
        for site in sites:
            self.budget.spend(costs.RECEIVER * bool(site.receiver))
            targets = self._resolver.uses.targets(unit, site)
            for target in targets or ():
                uses.files[self._key(target)].add(path)
            if targets is None:
                uses.unresolved.append(Place(path, unit.definition_at(site.start)))

    def _key(self, symbol: SymbolId) -> tuple[str, str]:
        return symbol.path, self._resolver.program.definition(symbol).qualified_name

    def _nearest_first(self, origin: str, paths: Iterable[str]) -> list[str]:
        return sorted(paths, key=lambda path: (-shared_depth(path, origin), path))

    def _size(self, path: str) -> int:
        file = self.snapshot.file(path)
        return file.size if file else 0

    def _cost_to_open(self, sizes: dict[str, int]) -> int:
        return sum(self.budget.cost_to_open(path, size) for path, size in sizes.items())
