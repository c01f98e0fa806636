"""Link the requests of clients and tests to the routes that they reach, across languages."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.routes.declared import Route
from lodemap.index.routes.matching import Matcher, literal_parts
from lodemap.index.routes.table import table_of
from lodemap.index.search.words import candidate_files
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.routing.framework import ANY, Framework
from lodemap.parsers.routing.paths import UNKNOWN
from lodemap.workspace.file_roles import Role

if TYPE_CHECKING:
    from lodemap.parsers.routing import requests as written
    from lodemap.parsers.routing.requests import Url
else:
    written = lazy.module("lodemap.parsers.routing.requests")

_CODE = (Role.SOURCE, Role.TEST, Role.GENERATED, Role.DATA)
"""Templates may count as data."""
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


def requests_to(snapshot: Snapshot, routes: Collection[Route]) -> list[Request]:
    """The requests that may reach any of these routes. One that may also reach another is not resolved."""
    wanted = set(routes)
    found = dict.fromkeys(request for route in routes for request in _clients_of(snapshot).near(route))
    return [
        each._replace(resolved=each.resolved and wanted.issuperset(each.routes))
        for each in found
        if not wanted.isdisjoint(each.routes)
    ]


def requests_to_symbol(snapshot: Snapshot, symbol: SymbolId) -> list[Request]:
    """The requests that a function handles, or that a class does through its members."""
    return snapshot.memoised(
        (Request, symbol), lambda: requests_to(snapshot, table_of(snapshot).handled_by(symbol))
    )


def requests_to_lines(snapshot: Snapshot, path: str, first: int, last: int) -> list[Request]:
    """The requests to the handlers with no name that have any of these lines."""
    return requests_to(snapshot, table_of(snapshot).handled_at(path, first, last))


def requests_from(snapshot: Snapshot, path: str, first: int, last: int) -> list[Request]:
    """The requests that some lines send."""
    lines = "\n".join(snapshot.lines(path)[first - 1 : last])
    if not any(written.method_around(lines, each.start, each.end)[1] for each in written.urls_in(lines)):
        return []
    clients = _clients_of(snapshot)
    found = [*clients.by_url(path, ""), *clients.by_name(path)]
    return [each for each in found if first <= each.line <= last and each.kind == "call"]


def _clients_of(snapshot: Snapshot) -> _Clients:
    return snapshot.memoised(_Clients, lambda: _Clients(snapshot))


class _Clients:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._table = snapshot, table_of(snapshot)
        self._urls = cache(lambda path: list(written.urls_in(snapshot.text(path))))
        self._bundles: set[str] = set()
        self._request = cache(self._request_for)
        self._spelling = cache(self._requests_spelling)
        self._naming = cache(self._requests_naming)
        self._namespaces = cache(self._namespaces_by_file)
        self.by_name = cache(lambda path: list(self._named_in(path)))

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

    def near(self, route: Route) -> Iterator[Request]:
        """The requests that spell the last literal part of a route, or its name."""
        yield from self._spelling("".join(literal_parts(route.url)[-1:]).lower())
        for framework, by_name in self._names:
            if route.name and route in by_name.get(route.name, ()):
                for form in framework.name_forms:
                    yield from self._naming(form, route.name)

    def _files(self, word: str, pattern: str, roles: Iterable[Role] = _CODE) -> list[str]:
        """The files that have the terms of a word, and whose text in lower case matches a pattern."""
        files = candidate_files(self._snapshot, word)
        files = [each for each in files if each.role in roles and each.path not in self._bundles]
        search, found = re.compile(pattern.encode()).search, []
        for file, text in self._snapshot.texts(files):
            if len(text) > _BUNDLE_LINE * (text.count(b"\n") + _BUNDLE_LINES):
                self._bundles.add(file.path)
            elif search(text.lower()):
                found.append(file.path)
        return found

    def _requests_spelling(self, part: str) -> list[Request]:
        if not part:
            # There is no word to look for, so only tests are read.
            paths = self._files("", r"""["'`}]/""", [Role.TEST])
        else:
            paths = self._files(part, rf"""{re.escape(part)}(?<=[/"'`}}]{re.escape(part)})\b""")
        return [request for path in paths for request in self.by_url(path, part)]

    def _requests_naming(self, form: str, name: str) -> list[Request]:
        # A name ends a string, unless the framework makes a function of it.
        pattern = re.escape(form.format(name).lower()) + ("[\"']" if form == "{}" else "")
        return [each for path in self._files(form.format(name), pattern) for each in self.by_name(path)]

    def by_url(self, path: str, part: str) -> list[Request]:
        """The requests of a file whose URL may have this part."""
        urls = [each for each in self._urls(path) if each.base or part in each.text.lower()]
        return list(filter(None, (self._request(path, each) for each in urls)))

    def _request_for(self, path: str, url: Url) -> Request | None:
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

    def _named_in(self, path: str) -> Iterator[Request]:
        text = self._snapshot.text(path)
        for framework, by_name in self._names:
            line, counted = 1, 0
            for link in re.finditer(framework.named_links, text):
                *qualifiers, name = link[1].split(framework.name_separator)
                if not (named := by_name.get(name)):
                    continue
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
