"""Link the requests of clients and tests to the routes that they reach, across languages."""

import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.index.base.rows import FileInfo
from lodemap.index.graph import budget as costs
from lodemap.index.graph.budget import Budget
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.routes.declared import Route
from lodemap.index.routes.matching import Matcher, last_literal, literal_parts
from lodemap.index.routes.table import table_of
from lodemap.index.search.words import candidate_files
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.registry import declaration_of
from lodemap.parsers.routing.framework import ANY, Framework
from lodemap.parsers.routing.paths import UNKNOWN
from lodemap.workspace.file_roles import Role

if TYPE_CHECKING:
    from lodemap.parsers.routing import requests as written
    from lodemap.parsers.routing.requests import Span, Url
else:
    written = lazy.module("lodemap.parsers.routing.requests")

_KEPT_PART = 8
_LINK_REACH = 100
"""How far from a route's name the code that asks for its URL may start or end."""
_BUNDLE_LINE, _BUNDLE_LINES = 300, 20
"""A file whose lines are this long on average is a bundle, unless it is as small as this many such lines."""


class Request(NamedTuple):
    """A line that asks for a URL, by its text or by the name of its route."""

    path: str
    line: int
    holder: int
    """The ordinal of the definition around it, or -1."""
    kind: str
    """`call` if the line sends the request, else `use`."""
    resolved: bool
    routes: tuple[Route, ...]


class Found(NamedTuple):
    requests: list[Request]
    unread: set[str]
    """Files that may hold more, and that the budget did not allow for."""
    is_cut: bool


class _Clue(NamedTuple):
    """A word that a file must spell to request a route."""

    word: str
    pattern: str
    """A regular expression for the word in its place, in lower case."""
    name: str = ""
    """The route's name if the word is made of that, and not of its path."""


def _is_code(file: FileInfo) -> bool:
    """Templates may count as data, but configuration and translations send no request."""
    if file.role is Role.DATA:
        return not declaration_of(file.language).key_layout
    return file.role in (Role.SOURCE, Role.TEST, Role.GENERATED)


def _part_clue(part: str) -> _Clue:
    """With no part to look for, any rooted URL may do."""
    word = re.escape(part)
    return _Clue(part, rf"""{word}(?<=[/"'`}}]{word})\b""" if part else r"""["'`}]/""")


def _base_clue(constant: str) -> _Clue:
    return _Clue(constant, re.escape(constant.lower()) + r"""(?:[})]|\s*[+.]\s*["'`]|/)""")


def _name_clue(form: str, name: str) -> _Clue:
    """A name ends a string, unless the framework makes a function of it."""
    word = form.format(name)
    return _Clue(word, re.escape(word.lower()) + ("[\"']" if form == "{}" else ""), name)


def requests_to(snapshot: Snapshot, routes: Collection[Route]) -> list[Request]:
    """All the requests that may reach any of these routes."""
    return _clients_of(snapshot).to(routes).requests


def requests_to_symbol(snapshot: Snapshot, symbol: SymbolId) -> list[Request]:
    """The requests that a function handles, or that a class does through its members."""
    return requests_to(snapshot, table_of(snapshot).handled_by(symbol))


def requests_to_lines(snapshot: Snapshot, path: str, first: int, last: int) -> list[Request]:
    """The requests to the handlers with no name that have any of these lines."""
    return requests_to(snapshot, table_of(snapshot).handled_at(path, first, last))


def requests_from(snapshot: Snapshot, path: str, first: int, last: int) -> list[Request]:
    """The requests that some lines send."""
    lines = snapshot.lines(path)
    start = sum(len(line) + 1 for line in lines[: first - 1])
    span = start, start + sum(len(line) + 1 for line in lines[first - 1 : last])
    return _clients_of(snapshot).sent_in(path, span)


def _clients_of(snapshot: Snapshot) -> Clients:
    return snapshot.memoised(Clients, lambda: Clients(snapshot, Budget(sys.maxsize)))


class Clients:
    """A search for requests. It remembers what it has read, and charges each piece of work once."""

    def __init__(self, snapshot: Snapshot, budget: Budget) -> None:
        self._snapshot, self._table, self._budget = snapshot, table_of(snapshot), budget
        self._found: dict[_Clue, Found] = {}
        self._bundles: set[str] = set()
        self._request = cache(self._request_for)
        self._namespaces = cache(self._namespaces_by_file)

    def to(self, routes: Collection[Route]) -> Found:
        """The requests that may reach any of these routes. One that may also reach another is not resolved.

        A search leaves some of the budget for later ones.
        """
        wanted, floor = set(routes), self._budget.left // _KEPT_PART
        # A name is rarer than a part of a path, so it is looked for first.
        clues = dict.fromkeys(clue for route in routes for clue in self._clues(route))
        for clue in sorted(clues, key=lambda clue: (not clue.name, not clue.word)):
            if clue not in self._found and self._budget.left > floor:
                self._found[clue] = self._search(clue, floor)
        found = [self._found.get(clue, Found([], set(), True)) for clue in clues]
        requests = dict.fromkeys(request for each in found for request in each.requests)
        reaching = (each for each in requests if not wanted.isdisjoint(each.routes))
        return Found(
            [each._replace(resolved=each.resolved and wanted.issuperset(each.routes)) for each in reaching],
            {path for each in found for path in each.unread},
            any(each.is_cut for each in found),
        )

    def sent_in(self, path: str, span: Span) -> list[Request]:
        """The requests that a span of a file sends. The routes are read only if it seems to send any."""
        text = self._snapshot.text(path)
        urls = list(written.urls_in(text, [span]))
        if not any(written.method_around(text, each.start, each.end)[1] for each in urls):
            return []
        found = [*(self._request(path, each) for each in urls), *self._named_in(path, [span])]
        return [each for each in found if each and each.kind == "call"]

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._table.routes)

    @cached_property
    def _names(self) -> list[tuple[Framework, dict[str, list[Route]]]]:
        found = []
        for framework, routes in self._table.by_framework:
            by_name = defaultdict(list)
            for route in routes if framework.named_links else ():
                by_name[route.name].append(route)
            found += [(framework, dict(by_name))] if by_name else []
        return found

    def _clues(self, route: Route) -> Iterator[_Clue]:
        yield _part_clue(last_literal(route.url))
        for framework, by_name in self._names:
            if route.name and route in by_name.get(route.name, ()):
                yield from (_name_clue(form, route.name) for form in framework.name_forms)

    def _search(self, first: _Clue, floor: int) -> Found:
        """Read the lines that spell a clue, and those that build on a constant that is defined on one."""
        found, pending = Found([], set(), False), [(first, self._candidates(first))]
        constants: set[tuple[str, str]] = set()
        for clue, files in pending:
            for file in files:
                if self._budget.left <= floor:
                    found.unread.add(file.path)
                elif not (offsets := self._offsets(file, clue)):
                    continue
                elif clue.name:
                    spans = ((max(at - _LINK_REACH, 0), at + len(clue.word) + _LINK_REACH) for at in offsets)
                    found.requests.extend(self._named_in(file.path, spans, clue.name))
                else:
                    for url, constant in self._urls(file.path, clue, offsets):
                        found.requests.extend(filter(None, [self._request(file.path, url)]))
                        if constant and clue.word and (file.path, constant) not in constants:
                            constants.add((file.path, constant))
                            pending.append((_base_clue(constant), self._seeing(file, constant)))
        return found._replace(is_cut=bool(found.unread))

    def _candidates(self, clue: _Clue) -> list[FileInfo]:
        """The files that may spell a clue: first those that have it in their path, and then the shortest."""
        word, files = clue.word.lower(), candidate_files(self._snapshot, clue.word)
        self._budget.spend(costs.LOOKUP + costs.CANDIDATE * len(files))
        # With no word to look for, only tests are read.
        files = [each for each in files if _is_code(each) and (word or each.role is Role.TEST)]
        return sorted(files, key=lambda file: (word not in file.path.lower(), file.size, file.path))

    def _seeing(self, file: FileInfo, name: str) -> list[FileInfo]:
        """The files that may use a name that one of them assigns."""
        if all(each.name != name for each in self._snapshot.definitions(file.path)):
            return [file]
        paths = sorted({file.path, *self._snapshot.mentioning(name)})
        self._budget.spend(costs.LOOKUP + costs.LOOKUP_FILE * len(paths))
        return list(filter(None, map(self._snapshot.file, paths)))

    def _offsets(self, file: FileInfo, clue: _Clue) -> list[int]:
        """Where a file spells a clue, in characters."""
        if file.path in self._bundles:
            return []
        self._budget.spend(costs.TEXT + costs.TEXT_KILOBYTE * file.size // 1024)
        [(_, data)] = self._snapshot.texts([file])
        if len(data) > _BUNDLE_LINE * (data.count(b"\n") + _BUNDLE_LINES):
            self._bundles.add(file.path)
            return []
        starts = [each.start() for each in re.finditer(clue.pattern.encode(), data.lower())]
        self._budget.spend(costs.SPELLING * len(starts))
        return list(accumulate(len(data[a:b].decode()) for a, b in pairwise([0, *starts])))

    def _urls(self, path: str, clue: _Clue, offsets: list[int]) -> Iterator[tuple[Url, str]]:
        """The URLs that spell a clue, each with the name that it is assigned to."""
        text, word = self._snapshot.text(path), clue.word.lower()
        for url in written.urls_in(text, written.lines_at(text, offsets)):
            if word in url.text.lower() or url.base.endswith(clue.word):
                yield url, written.name_given(text, url)

    def _request_for(self, path: str, url: Url) -> Request | None:
        self._budget.spend(costs.REQUEST + costs.CONSTANT * bool(url.base))
        base = self._table.sources.constant_at(path, url.line, url.base) if url.base else ""
        wanted = written.path_of(base.lstrip(UNKNOWN) + url.text)
        # A lone word is more often a key, as in `cache.get("users")`.
        if not wanted or not ("/" in wanted or url.base or self._is_annotated(path, url)):
            return None
        if not self._matcher.reached("", wanted).routes:
            return None
        method, is_request = written.method_around(self._snapshot.text(path), url.start, url.end)
        routes, is_whole, rivals = self._matcher.reached(method, wanted)
        role = file.role if (file := self._snapshot.file(path)) else None
        is_telling = any(literal_parts(each.url) for each in routes)
        is_rooted = wanted.startswith("/")
        if is_request:
            is_likely = is_telling or role is Role.TEST
        else:
            is_likely = is_telling and is_rooted and (is_whole or bool(url.base))
            is_likely = is_likely and (role is not Role.DATA or bool(method))
        if not routes or not is_likely or self._is_declaration(path, url, is_request):
            return None
        is_sure = is_request and is_whole and is_telling and not any("{}" in each.url for each in routes)
        # Outside tests, a client may have a base URL, which may even be somebody else's server.
        if role is not Role.TEST:
            routes += rivals if is_request else ()
            is_sure = is_sure and is_rooted and not rivals and not base.startswith(UNKNOWN)
        return self._placed(path, url.line, is_request, is_sure, routes)

    def _is_annotated(self, path: str, url: Url) -> bool:
        return self._snapshot.lines(path)[url.line - 1].lstrip().startswith(("@", "["))

    def _is_declaration(self, path: str, url: Url, is_request: bool) -> bool:
        """Whether a string is the path of a route, or may be a prefix."""
        if not (lines := self._declaring_lines.get(path)):
            return False
        is_carried_over = self._snapshot.lines(path)[url.line - 2].endswith("(")
        return not is_request or url.line in lines or (is_carried_over and url.line - 1 in lines)

    @cached_property
    def _declaring_lines(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for route in self._table.routes:
            found[route.declared.path].add(route.declared.first)
        return found

    def _named_in(self, path: str, spans: Iterable[Span], only: str = "") -> Iterator[Request]:
        """The requests by name in some ascending spans of a file, or `only` those of one name."""
        text, spans = self._snapshot.text(path), list(spans)
        for framework, by_name in self._names:
            line, counted, pattern = 1, 0, re.compile(framework.named_links)
            links = {link.start(): link for span in spans for link in pattern.finditer(text, *span)}
            for _, link in sorted(links.items()):
                *qualifiers, name = link[1].split(framework.name_separator)
                if only not in ("", name) or not (named := by_name.get(name)):
                    continue
                self._budget.spend(costs.REQUEST)
                method, is_request = written.method_around(text, link.start(), link.start())
                routes = [each for each in named if each.method == method] or named
                routes = [each for each in routes if not method or each.method in (method, ANY)]
                qualified = [each for each in routes if self._is_within(framework, each, qualifiers)]
                line, counted = line + text.count("\n", counted, link.start()), link.start()
                if routes:
                    yield self._placed(path, line, is_request, bool(qualified), tuple(qualified or routes))

    def _is_within(self, framework: Framework, route: Route, qualifiers: list[str]) -> bool:
        """Whether a route's file declares a namespace or, if it declares none, whether any file does."""
        if not qualifiers:
            return True
        declared = self._namespaces(framework.namespaces)
        return qualifiers[-1] in (declared[route.declared.path] or set().union(*declared.values()))

    def _namespaces_by_file(self, pattern: str) -> dict[str, set[str]]:
        text = self._snapshot.text
        return {path: set(re.findall(pattern, text(path))) for path in self._declaring_lines}

    def _placed(
        self, path: str, line: int, is_request: bool, is_sure: bool, routes: tuple[Route, ...]
    ) -> Request:
        holder = self._snapshot.enclosing(path, line)
        return Request(
            path, line, -1 if holder is None else holder, "call" if is_request else "use", is_sure, routes
        )
