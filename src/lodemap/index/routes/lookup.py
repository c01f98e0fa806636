"""Routes as symbols and as targets: find those that a user's text means."""

import re

from lodemap.errors import AmbiguousError, NotFoundError
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.routes.declared import Lines, Route
from lodemap.index.routes.matching import Matcher
from lodemap.index.routes.table import table_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.routing.framework import ANY, METHODS
from lodemap.parsers.routing.paths import UNKNOWN, joined, shape, standard
from lodemap.records import Results, Symbol
from lodemap.workspace.path_filter import Scope
from lodemap.workspace.paths import printable

_TYPED = re.compile(rf"(?:({'|'.join([*METHODS, ANY])})(?:\s+|$))?(.*)", re.I | re.S)
_LISTED = 10


def _split(text: str) -> tuple[str, str]:
    """The method, which is empty if any will do, and the rest."""
    typed = _TYPED.fullmatch(text)
    method, rest = (typed[1] or "", typed[2]) if typed else ("", text)
    return method.upper().removeprefix(ANY), rest


def _meant(snapshot: Snapshot, text: str) -> list[Route]:
    """The routes that have this path, in any notation, or else those that this URL reaches."""
    method, path = _split(text)
    routes, url = table_of(snapshot).routes, joined([standard(re.sub(r"\?[^}/]+$", "", path))])
    same = [each for each in routes if shape(each.url) == shape(url)]
    for accepted in ([method], [ANY]) if method else ([*METHODS, ANY],):
        if found := [each for each in same if each.method in accepted]:
            return [each for each in found if each.url == url] or found
    reached = Matcher(routes).reached(method, re.sub(r"\{[^}]*\}", UNKNOWN, url))
    return list(reached.routes) if reached.is_whole and not same else []


def find_routes(snapshot: Snapshot, text: str) -> list[Route]:
    """The routes that a target names. They all have the same handler."""
    found = _meant(snapshot, text)
    if not found:
        path = _split(text)[1]
        similar = _meant(snapshot, path) or _containing(snapshot, path)
        if not similar and (parent := path.rstrip("/").rpartition("/")[0]):
            similar = _containing(snapshot, parent)
        near = ", ".join(dict.fromkeys(printable(each.label) for each in similar[:3]))
        # With no method, the text is more likely the path of a file.
        if path == text and not near:
            return []
        raise NotFoundError(f"no route is {printable(text)}" + (f"; did you mean {near}?" if near else ""))
    if len(set(map(place_of, found))) == 1:
        return found
    labels = tuple(dict.fromkeys(each.label for each in found))
    if len(labels) < len(found):
        labels = tuple(dict.fromkeys(target_text(snapshot, place_of(each)) for each in found))
    more = f", and {len(labels) - _LISTED} more that a symbol search lists" if len(labels) > _LISTED else ""
    listed = ", ".join(map(printable, labels[:_LISTED]))
    raise AmbiguousError(f"{printable(text)} is ambiguous; name one of: {listed}{more}", labels[:_LISTED])


def place_of(route: Route) -> SymbolId | Lines:
    """The code that stands for a route: its handler, else its class, else its declaration."""
    handler, (path, first, last) = route.handler, route.declared
    if isinstance(handler, Lines) and handler.path == path and first <= handler.first <= last:
        return route.declared
    return route.handler or route.owner or route.declared


def target_text(snapshot: Snapshot, place: SymbolId | Lines) -> str:
    if isinstance(place, Lines):
        return f"{place.path}:{place.first}-{place.last}"
    return f"{place.path}:{snapshot.definitions(place.path)[place.ordinal].qualified_name}"


def _containing(snapshot: Snapshot, text: str) -> list[Route]:
    """The routes whose path or name holds each word of a text."""
    method, rest = _split(text)
    words = [shape(standard(each)) for each in rest.split()]
    return [
        route
        for route in table_of(snapshot).routes
        if not method or route.method in (method, ANY)
        if all(each in f"{shape(route.url)} {route.name.lower()}" for each in words)
    ]


def search_routes(snapshot: Snapshot, query: str, scope: Scope | None, limit: int) -> Results[Symbol]:
    """The routes that the query names, then those that hold its words. `signature` is the handler."""
    scores = dict.fromkeys(_meant(snapshot, query) if "/" in query else (), 1.0)
    for route in _containing(snapshot, query):
        scores.setdefault(route, 0.5)
    symbols = [
        Symbol(
            route.label,
            route.label,
            "route",
            *route.declared,
            "" if place_of(route) == route.declared else target_text(snapshot, place_of(route)),
            score=score,
        )
        for route, score in scores.items()
        if not scope
        or ((file := snapshot.file(route.declared.path)) and scope.admits(file.path, file.language))
    ]
    return Results(symbols[: limit or None], len(symbols))
