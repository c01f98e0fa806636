"""Follow a change at any depth towards the tests, likeliest path first.

Each step has a rough probability that running the user runs what it uses, and a path has their product. The
search takes steps that `symbols` leaves out as unsure: unresolved calls by name, calls of a base method, and
uses of the type or the file that holds a symbol.
"""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

from lodemap.index.graph import budget as costs
from lodemap.index.graph.links import Link
from lodemap.index.graph.requests import Request
from lodemap.index.impact.suite import is_inline_test, is_test_case, suite_of
from lodemap.index.impact.traversal import affected, can_be_used
from lodemap.index.impact.users import Place, Users
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.inference.fixtures import fixture_name
from lodemap.index.resolve.inheritance import overridden
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.routes.table import table_of
from lodemap.parsers.registry import declaration_of
from lodemap.parsers.uses import FUNCTION_KINDS
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import name_of

_CALL, _USE, _IMPORT = 0.7, 0.5, 0.1
_BASE = 0.3
"""A call of a base method runs one override of it."""
_UNRESOLVED = 0.5
"""A use that does not resolve means a symbol of its name. The symbols of that name share this."""
_IMPLICIT, _MEMBER = 0.3, 0.03
"""Using a type runs a member of it: one that no code names, such as a hook, and any other."""
_NESTED = 0.6
_FILE = 0.1
"""Importing a file runs what its top level uses."""
LEAST_PROBABILITY = 1e-4
"""A path that is less likely than this is not followed, unless it has only resolved links."""
_MANY = 30
"""More definitions of one name than this are not counted."""
_GUESSED_FROM_INDEX = 12
"""How many of the symbols that the budget left unfollowed still count the tests that mention them."""
_TOP_LEVEL = -1


class Evidence(NamedTuple):
    best: float
    """The probability of the likeliest path to a test file."""
    total: float
    """The sum over all its uses of something that was reached."""


class Reach:
    def __init__(self, users: Users) -> None:
        self.symbols: dict[SymbolId, float] = {}
        """The symbols that were followed, likeliest first."""
        self.tests: dict[str, Evidence] = {}
        """The test files that were reached, and the source files whose own tests were."""
        self.linked: set[Place] = set()
        """The places that resolved links alone lead to."""
        self.unfollowed = 0
        self._users, self._snapshot = users, users.snapshot
        self._resolver = resolver_of(users.snapshot)
        self.suite = suite_of(users.snapshot)
        self._queue: list[tuple[float, Place]] = []
        self._queued: dict[Place, float] = {}
        self._names: dict[str, int] = {}
        """For each name, how many of its unresolved uses were followed."""
        self._mentioned: set[str] = set()

    def start(self, path: str, ordinals: Iterable[int], *, concerns_importers: bool) -> None:
        if path in self.suite:
            self._count(path, 1)
        for ordinal in [*ordinals, *[_TOP_LEVEL] * concerns_importers]:
            self.linked.add(Place(path, ordinal))
            self._reach(Place(path, ordinal), 1)

    def start_from_lines(self, path: str, first: int, last: int) -> None:
        self._follow_unnamed_handlers(path, first, last, 1)

    def start_from_removed(self, before: Users, path: str, ordinals: Iterable[int]) -> None:
        floor = self._users.budget.limit * 2 // 3
        for symbol in (SymbolId(path, ordinal) for ordinal in ordinals):
            if before.budget.left > floor and can_be_used(before.snapshot, symbol):
                self._follow_links(before, before.of(symbol, floor), 1, is_linked=True)
                self._follow_name(before, symbol, 1)
        if not self._snapshot.has(path):
            for other in filter(self._snapshot.has, before.importers(path, floor)[0]):
                self._reach(Place(other, _TOP_LEVEL), _USE)

    def spread(self) -> None:
        """Search until nothing is left to follow, or the budget is spent."""
        budget, followed = self._users.budget, set()
        while self._queue and budget.left > 0:
            negated, place = heapq.heappop(self._queue)
            if place not in followed:
                followed.add(place)
                budget.spend(costs.LINK)
                self._follow(place, -negated, budget.left * 3 // 4)
        waiting = sorted(self._queued.keys() - followed, key=lambda place: (-self._queued[place], place))
        self.unfollowed += len(waiting)
        for place in waiting[:_GUESSED_FROM_INDEX]:
            if place.holder != _TOP_LEVEL:
                self._count_mentions(SymbolId(*place), self._queued[place])

    def _follow(self, place: Place, probability: float, floor: int) -> None:
        if place.holder == _TOP_LEVEL:
            importers, is_complete = self._users.importers(place.path, floor)
            self.unfollowed += not is_complete
            for other in importers:
                self._reach(Place(other, _TOP_LEVEL), probability * _FILE)
            self._count_fixture_scope(place.path, probability)
            return
        symbol = SymbolId(*place)
        if not can_be_used(self._snapshot, symbol):
            return
        self.symbols[symbol] = probability
        links = self._users.of(symbol, floor)
        self._follow_links(self._users, links, probability, is_linked=Place(*symbol) in self.linked)
        self._follow_name(self._users, symbol, probability)
        requests = self._users.requests(symbol)
        self._follow_requests([each for each in requests if not each.resolved], probability)
        if symbol in self._users.unread:
            self.unfollowed += 1
            self._count_mentions(symbol, probability)
        bases = overridden(self._snapshot, *symbol)
        for base in bases:
            self._reach(Place(*base), probability * _BASE, counts=False)
        self._follow_container(symbol, probability, is_named=bool(bases) or self._is_named(symbol, links))

    def _is_named(self, symbol: SymbolId, links: list[Link]) -> bool:
        """Whether code other than the symbol's own uses it, or may do so by a call that does not resolve."""
        uses = self._users.names[self._resolver.program.definition(symbol).name]
        places = {Place(link.path, link.holder) for link in links if link.kind != "import"}
        return bool(places - {Place(*symbol)} or uses.unresolved)

    def _follow_container(self, symbol: SymbolId, probability: float, *, is_named: bool) -> None:
        definition = self._resolver.program.definition(symbol)
        parent = SymbolId(symbol.path, definition.parent) if definition.parent >= 0 else None
        container = self._resolver.hierarchy.declaring_type(symbol) or parent
        if container and self._resolver.program.definition(container).kind in FUNCTION_KINDS:
            self._reach(Place(*container), probability * _NESTED, counts=False)
        elif container:
            self._reach(Place(*container), probability * (_MEMBER if is_named else _IMPLICIT), counts=False)
        elif not is_named:
            self._reach(Place(symbol.path, _TOP_LEVEL), probability * _IMPLICIT, counts=False)

    def _follow_links(self, users: Users, links: list[Link], probability: float, *, is_linked: bool) -> None:
        self._users.budget.spend(costs.STEP * len(links))
        # A test that names a fixture has it called.
        used = links[0].target if links else None
        is_fixture = used and fixture_name(resolver_of(users.snapshot).program.unit(used.path), used.ordinal)
        for link in links:
            if not self._snapshot.has(link.path):
                continue
            if link.kind == "import":
                if link.path in self.suite:
                    self._count(link.path, probability * _IMPORT)
            elif (user := affected(self._snapshot, users.snapshot, link)) or link.holder < 0:
                place = Place(link.path, user.ordinal if user else _TOP_LEVEL)
                further = probability * (_CALL if is_fixture or link.kind == "call" else _USE)
                if is_linked and link.resolved:
                    self.linked.add(place)
                    further = max(further, LEAST_PROBABILITY)
                self._reach(place, further)
                if users is self._users:
                    self._follow_unnamed_handlers(link.path, link.line, link.line, probability * _CALL)

    def _follow_unnamed_handlers(self, path: str, first: int, last: int, probability: float) -> None:
        """Lines may be in a route's handler that has no name, and so is no symbol."""
        routes = table_of(self._snapshot).handled_at(path, first, last)
        found = self._users.requests_to(routes)
        self.unfollowed += found.is_cut
        self._follow_requests(found.requests, probability)

    def _follow_requests(self, requests: list[Request], probability: float) -> None:
        """Follow the requests that are no links: those to a handler with no name, and guesses."""
        self._users.budget.spend(costs.STEP * len(requests))
        for each in requests:
            self._reach(Place(each.path, each.holder), probability * (_CALL if each.resolved else _BASE))

    def _follow_name(self, users: Users, symbol: SymbolId, probability: float) -> None:
        """Follow the unresolved uses of a symbol's name. Each is followed once, for the likeliest symbol."""
        name = users.snapshot.definitions(symbol.path)[symbol.ordinal].name
        places = users.names[name].unresolved
        if users is self._users:
            places, self._names[name] = places[self._names.get(name, 0) :], len(places)
        if not places:
            return
        self._users.budget.spend(costs.STEP * len(places))
        share = probability * self._share(name)
        family, is_test = _family(users, symbol.path), self._is_test(symbol.path)
        for place in places:
            is_possible = self._snapshot.has(place.path) and (not is_test or self._is_test(place.path))
            if is_possible and _family(users, place.path) == family:
                self._reach(place if users is self._users else Place(place.path, _TOP_LEVEL), share)

    def _count_fixture_scope(self, path: str, probability: float) -> None:
        """The runner loads a file of fixtures for every test in and below its folder."""
        file, name = self._snapshot.file(path), name_of(path)
        if file and name in declaration_of(file.language).fixture_files:
            for test in self.suite:
                if test.startswith(path.removesuffix(name)):
                    self._count(test, probability * _FILE)

    def _count_mentions(self, symbol: SymbolId, probability: float) -> None:
        """Count the tests that name a symbol and that there was no budget to read."""
        name = self._resolver.program.definition(symbol).name
        if name not in self._mentioned and can_be_used(self._snapshot, symbol):
            self._mentioned.add(name)
            share, read = probability * self._share(name), self._users.names[name].counts
            for path in self._snapshot.mentioning(name):
                if path in self.suite and path not in read:
                    self._count(path, share)

    def _share(self, name: str) -> float:
        namesakes = sum(not self._is_test(path) for path, _ in self._snapshot.defined(name)[:_MANY])
        return _UNRESOLVED / max(1, namesakes)

    def _reach(self, place: Place, probability: float, *, counts: bool = True) -> None:
        if probability < LEAST_PROBABILITY:
            return
        is_test = place.path in self.suite
        if counts and (is_test or (place.holder >= 0 and is_inline_test(self._snapshot, SymbolId(*place)))):
            self._count(place.path, probability)
        if probability > self._queued.get(place, 0) and not (is_test and self._is_end(place)):
            self._queued[place] = probability
            heapq.heappush(self._queue, (-probability, place))

    def _is_end(self, place: Place) -> bool:
        """Whether a place in a test file is one that nothing uses."""
        return place.holder == _TOP_LEVEL or is_test_case(self._snapshot, SymbolId(*place))

    def _count(self, test: str, probability: float) -> None:
        best, total = self.tests.get(test, (0, 0))
        self.tests[test] = Evidence(max(best, probability), total + probability)

    def _is_test(self, path: str) -> bool:
        file = self._snapshot.file(path)
        return file is not None and file.role is Role.TEST


def _family(users: Users, path: str) -> str:
    return resolver_of(users.snapshot).program.unit(path).family
