"""Decide what a target is (a symbol, a file, a library's name, a key or a word), and account for it."""

import os
from typing import NamedTuple

from lodemap.errors import AmbiguousError, NotFoundError
from lodemap.index.graph.accounting.keys import is_variable, key_uses, mentions_by_parts
from lodemap.index.graph.accounting.libraries import library_uses, split_full_name
from lodemap.index.graph.accounting.mentions import Occurrence, Remainder, remainder
from lodemap.index.graph.accounting.namesakes import Namesakes
from lodemap.index.graph.accounting.routes import route_note, route_uses
from lodemap.index.graph.accounting.rows import line_records, line_text, link_records
from lodemap.index.graph.accounting.wiring import wired_uses
from lodemap.index.graph.imports import importers, imports
from lodemap.index.graph.links import Link, derived, incoming, requested
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.routes.declared import Route
from lodemap.index.search.qualified_names import split_qualified
from lodemap.index.search.targets import Target, find_target, routes_named
from lodemap.index.search.words import unique_ending
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Reference
from lodemap.workspace.paths import name_of


class Account(NamedTuple):
    """Every line that holds a name or uses what it names."""

    name: str
    target: str
    """What the records of its mentions give as their `target`."""
    uses: list[Reference]
    rest: Remainder
    note: str = ""
    definitions: frozenset[tuple[str, int]] = frozenset()
    """The lines that define the target and its overloads."""


def account_of(snapshot: Snapshot, typed: str, *, calls_only: bool = False) -> Account:
    """A definition with exactly the typed name comes first, then a library's name or a key, then any word."""
    text = typed.strip().encode(errors="replace").decode()
    try:
        if routes := routes_named(snapshot, text):
            return _of_routes(snapshot, routes)
        target = find_target(snapshot, typed)
    except AmbiguousError as error:
        # Constants in several files often take the name of the variable that they read.
        is_exact = any(each.endswith((f":{text}", f".{text}")) for each in error.candidates)
        if (is_variable(text) or not is_exact) and (account := _of_outside_name(snapshot, text)):
            return account
        raise
    except NotFoundError as error:
        if os.path.lexists(snapshot.root / text) or "\n" in text:
            raise
        account = _of_outside_name(snapshot, text) or _of_word(snapshot, text, str(error))
        if not account.rest.mentions and not account.uses:
            raise
        return account
    if target.ordinal is None:
        return _of_lines(snapshot, target, calls_only)
    if _is_loose_match(snapshot, target, target.ordinal, text) and (
        account := _of_outside_name(snapshot, text)
    ):
        return account
    account = _of_symbol(snapshot, target, target.ordinal, calls_only)
    return _with_key_uses(snapshot, account) if is_variable(text) else account


def _of_routes(snapshot: Snapshot, routes: list[Route]) -> Account:
    """The name of a route is its path."""
    route, uses = routes[0], route_uses(snapshot, routes)
    listed = {each[:2] for each in uses} | {route.declared[:2] for route in routes}
    rest = remainder(snapshot, route.url, listed) if route.url != "/" else Remainder([], set())
    records = line_records(snapshot, uses, route.url, route.label)
    return Account(route.url, route.label, records, rest, route_note(snapshot, route))


def _is_loose_match(snapshot: Snapshot, target: Target, ordinal: int, text: str) -> bool:
    """Whether a name found only a heading, or matched loosely, as `server.port` does `Server.port`."""
    if name_of(target.path) + ":" in text:
        return False
    definition = snapshot.definitions(target.path)[ordinal]
    is_exact = f".{definition.qualified_name}".endswith("." + ".".join(split_qualified(text)))
    return definition.kind == "section" or not is_exact


def _of_symbol(snapshot: Snapshot, target: Target, ordinal: int, calls_only: bool) -> Account:
    resolver, symbol = resolver_of(snapshot), SymbolId(target.path, ordinal)
    definition = resolver.program.definition(symbol)
    name, label = definition.name, f"{target.path}:{definition.qualified_name}"
    # A target given by name covers all overloads, and one given by line only one.
    alone = (target.start_line, target.end_line) == (definition.start_line, definition.end_line)
    links = incoming(snapshot, *symbol, guesses=True, alone=alone) + requested(snapshot, symbol)
    links += [] if calls_only else derived(snapshot, *symbol)
    owners = definition.qualified_name.removesuffix(name).split(".")[-2:-1]
    related = owners or [name_of(target.path).partition(".")[0]]
    listed = {(link.path, link.line) for link in links}
    rest = remainder(snapshot, name, listed, Namesakes(resolver, name, symbol).explains, related)
    calls = [link for link in links if link.kind == "call"] if calls_only else []
    uses = link_records(snapshot, calls or links)
    own = (
        each for each in snapshot.definitions(target.path) if each.qualified_name == definition.qualified_name
    )
    account = Account(name, label, uses, rest, "", frozenset((target.path, each.name_line) for each in own))
    wired = [each for each in wired_uses(snapshot, symbol, rest.mentions) if each[:2] not in listed]
    return _with_uses(snapshot, account, [each for each in wired if not calls_only or each.kind == "call"])


def _with_key_uses(snapshot: Snapshot, account: Account) -> Account:
    """A constant often has the name of the variable that it is read from, so that name means both."""
    listed = {(each.path, each.line) for each in account.uses}
    found = (each for each in key_uses(snapshot, account.name) if (each.path, each.line) not in listed)
    return _with_uses(snapshot, account, list(found))


def _with_uses(snapshot: Snapshot, account: Account, found: list[Occurrence]) -> Account:
    """Add uses that no link gives, and take their lines from the remainder."""
    lines = {(each.path, each.line) for each in found}
    uses = account.uses + line_records(snapshot, found, account.name, account.target)
    mentions = [each for each in account.rest.mentions if (each.path, each.line) not in lines]
    return account._replace(
        uses=sorted(uses, key=lambda each: each.confidence != "resolved"),
        rest=Remainder(mentions, account.rest.explained - lines),
    )


def _of_lines(snapshot: Snapshot, target: Target, calls_only: bool) -> Account:
    """A whole file is also mentioned wherever its name is, as in a script or a call that renders it."""
    links = [link for link in _into_lines(snapshot, target) if link.kind != "import"]
    calls = [link for link in links if link.kind == "call"] if calls_only else []
    # What a framework imports implicitly is listed on the line of a use.
    used = {(link.path, link.line) for link in links}
    uses = [
        Reference(
            path, each.line, "", "resolved", line_text(snapshot, path, each.line), "import", target.path
        )
        for path in ([] if calls else importers(snapshot, target.path))
        for each in imports(snapshot, path)
        if target.path in each.paths and (path, each.line) not in used
    ]
    uses += link_records(snapshot, calls or links)
    name, rest = unique_ending(snapshot, target.path), Remainder([], set())
    if (target.start_line, target.end_line) == (1, len(snapshot.lines(target.path))):
        rest = remainder(snapshot, name, {(each.path, each.line) for each in uses})
    return Account(name, target.path, uses, rest)


def _of_outside_name(snapshot: Snapshot, text: str) -> Account | None:
    """The account of a library's name or of a key, if the tree uses `text` as one."""
    parts = split_full_name(text)
    in_library = library_uses(snapshot, parts) if parts and " " not in text else []
    is_imported = any(each.resolved for each in in_library) and not is_variable(text)
    if not is_imported and (as_key := key_uses(snapshot, text)):
        keyed = {(each.path, each.line) for each in as_key}
        as_key += [each for each in in_library if each.resolved and (each.path, each.line) not in keyed]
        rest = remainder(snapshot, text, {(each.path, each.line) for each in as_key})
        rest.mentions.extend(mentions_by_parts(snapshot, text, as_key + rest.mentions))
        return Account(text, text, line_records(snapshot, as_key, text, text), rest)
    if not in_library:
        return None
    name, listed = parts[-1], {(each.path, each.line) for each in in_library}
    # A bare name may as well be meant as that of a local variable or a package.
    explains = Namesakes(resolver_of(snapshot), name).explains if parts[1:] else None
    rest = remainder(snapshot, name, listed, explains, parts[-2:-1])
    return Account(name, text, line_records(snapshot, in_library, name, text), rest)


def _of_word(snapshot: Snapshot, text: str, note: str) -> Account:
    """Text that names nothing known is searched for as it is.

    In `Session.commit`, with a class from a library, any `commit` on a value of unknown type may be meant.
    """
    *owner, name = split_full_name(text) or [text]
    if owner and any(each.resolved for each in library_uses(snapshot, owner)):
        explains = Namesakes(resolver_of(snapshot), name).explains
        return Account(name, text, [], remainder(snapshot, name, (), explains, owner[-1:]))
    return Account(text, text, [], remainder(snapshot, text, ()), note)


def _into_lines(snapshot: Snapshot, target: Target) -> list[Link]:
    if not resolver_of(snapshot).program.parsed(target.path):
        return []
    definitions = enumerate(snapshot.definitions(target.path))
    ordinals = {
        each.qualified_name: n
        for n, each in definitions
        if target.start_line <= each.name_line <= target.end_line
    }
    # A call of a class also links to its constructor, so keep one link for each line and kind.
    symbols = (SymbolId(target.path, ordinal) for ordinal in reversed(ordinals.values()))
    found = (link for each in symbols for link in incoming(snapshot, *each) + requested(snapshot, each))
    links = {(link.path, link.line, link.kind): link for link in found if link.resolved}.values()
    return [
        link
        for link in links
        if link.path != target.path or not target.start_line <= link.line <= target.end_line
    ]
