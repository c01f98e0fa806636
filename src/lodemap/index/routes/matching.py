"""Find the routes that a URL reaches, as a router would: the most specific that accept its method."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from lodemap.index.routes.declared import Route
from lodemap.parsers.routing.framework import ANY
from lodemap.parsers.routing.paths import UNKNOWN

_LITERAL, _PARAMETER, _REST = 2, 1, 0
"""How specific a part of a route is."""
_MAX_PREFIX = 4
"""How many leading parts one side may lack, as when a client's base URL or a proxy supplies them."""


class Reached(NamedTuple):
    routes: tuple[Route, ...]
    is_whole: bool
    """Whether the URL and the routes agree from their first part."""
    rivals: tuple[Route, ...] = ()
    """The routes that it reaches instead if its client puts a prefix before it."""


def parts_of(url: str) -> list[str]:
    return [part for part in url.lower().split("/") if part]


def literal_parts(url: str) -> list[str]:
    return [part for part in url.split("/") if part and "{" not in part and UNKNOWN not in part]


def last_literal(url: str) -> str:
    """The part that every URL of a route spells, in lower case; empty if it has only parameters."""
    return "".join(literal_parts(url)[-1:]).lower()


class Matcher:
    def __init__(self, routes: Iterable[Route]) -> None:
        self._by_part: dict[str, list[Route]] = defaultdict(list)
        for route in routes:
            self._by_part[last_literal(route.url)].append(route)
        self.reached = cache(self._reached)

    def _reached(self, method: str, url: str) -> Reached:
        """An empty method is not known. `UNKNOWN` in the URL stands for the value of a parameter."""
        parts = parts_of(url)
        spellings = dict.fromkeys([*parts, *(each.rpartition(".")[0] for each in parts[-1:]), ""])
        candidates = [route for part in spellings for route in self._by_part.get(part, ())]
        accepting = [route for route in candidates if not method or route.method in (method, ANY)]
        whole = {
            route: rank for route in accepting if (rank := _rank(parts_of(route.url), parts)) is not None
        }
        # A route of parameters alone matches far too much, so it yields to a partial match.
        telling = {route: whole[route] for route in whole if literal_parts(route.url)}
        partial = {route: rank for route in accepting if (rank := _partial_rank(route, parts))}

        def best(ranks: dict[Route, tuple[int, ...]]) -> tuple[Route, ...]:
            has_slash = url.endswith("/")
            merits = {
                route: (rank, route.method == method, route.url.endswith("/") == has_slash)
                for route, rank in ranks.items()
            }
            most = max(merits.values(), default=None)
            return tuple(route for route in merits if merits[route] == most)

        if partial and not telling:
            return Reached(best(partial), False)
        longer = {
            route: rank for route, rank in partial.items() if rank[0] == len(parts) and route not in whole
        }
        return Reached(best(telling or whole), True, best(longer))


def _rank(pattern: list[str], parts: list[str]) -> tuple[int, ...] | None:
    """How specifically each part is matched, or None if the URL does not fit."""
    rank: list[int] = []
    for place, wanted in enumerate(pattern):
        if wanted.endswith("...}"):
            rest = pattern[place + 1 :]
            tail = _rank(rest, parts[max(len(parts) - len(rest), place + 1) :]) if rest else ()
            return None if tail is None else (*rank, _REST, *tail)
        if place == len(parts):
            return (*rank, _REST) if all(each.endswith("?}") for each in pattern[place:]) else None
        part = parts[place]
        # The last part may ask for a format, as in `users.json`.
        if wanted == part or (place == len(parts) - 1 and part == f"{wanted}.json"):
            rank.append(_LITERAL)
        elif "{" in wanted and _fills(wanted, part):
            rank.append(_PARAMETER)
        else:
            return None
    return (*rank, _LITERAL) if len(pattern) == len(parts) else None


def _fills(wanted: str, part: str) -> bool:
    """Whether a part has the literal pieces of one such as `{name}.{format}`, in their order."""
    first, *middle, last = re.split(r"\{[^}]*\}?", wanted)
    at = len(first)
    for piece in middle:
        if (at := part.find(piece, at)) < 0:
            return False
    return part.startswith(first) and part.endswith(last)


def _partial_rank(route: Route, parts: list[str]) -> tuple[int, ...] | None:
    """The best match in which one side lacks a prefix. The first parts that are compared must be literal."""
    pattern, found = parts_of(route.url), []
    for skipped in range(1, _MAX_PREFIX + 1):
        for own, other in ((pattern[skipped:], parts), (pattern, parts[skipped:])):
            is_prefix = own is pattern or "{" not in "".join(pattern[:skipped])
            if is_prefix and own and own[:1] == other[:1] and (rank := _rank(own, other)):
                found.append((len(other), -skipped, *rank))
    return max(found, default=None)
