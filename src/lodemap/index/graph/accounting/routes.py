"""The requests of a route as occurrences, and the handlers that some code's requests reach as links."""

from collections.abc import Iterator

from lodemap.index.graph.accounting.mentions import Occurrence
from lodemap.index.graph.links import Link
from lodemap.index.graph.requests import requests_from, requests_to
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.routes.declared import Route
from lodemap.index.routes.lookup import place_of, target_text
from lodemap.index.search.targets import Target
from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.paths import printable


def route_uses(snapshot: Snapshot, routes: list[Route]) -> list[Occurrence]:
    """One occurrence for each line that requests a route; the surest, if it has several."""
    requests = sorted(requests_to(snapshot, routes), key=lambda each: (each.resolved, each.kind == "call"))
    return list(
        {each[:2]: Occurrence(each.path, each.line, each.kind, each.resolved) for each in requests}.values()
    )


def route_note(snapshot: Snapshot, route: Route) -> str:
    """Where a route is declared and handled."""
    note = f"{route.label} is declared at {route.declared.path}:{route.declared.first}"
    if (place := place_of(route)) != route.declared:
        note += f" and handled by {target_text(snapshot, place)}"
    return printable(note)


def requested_handlers(snapshot: Snapshot, target: Target) -> Iterator[Link]:
    """These are guesses: what the code surely calls is an HTTP client, and any server may answer."""
    for request in requests_from(snapshot, target.path, target.start_line, target.end_line):
        places = set(map(place_of, request.routes))
        for place in sorted(each for each in places if isinstance(each, SymbolId)):
            yield Link(request.path, request.line, request.holder, place, "call", False)
