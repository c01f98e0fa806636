"""Find the code that a changed signature or a removal may break."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lodemap.context_builder.review.edits import Edits, FileEdit
from lodemap.context_builder.review.signatures import (
    Signature,
    has_parameters,
    implied_constructors,
    overloads_of,
    still_fits,
)
from lodemap.index.graph.imports import importers, imports
from lodemap.index.graph.links import Link, derived, incoming, requested
from lodemap.index.graph.requests import requests_from
from lodemap.index.graph.templates import implicit_imports
from lodemap.index.impact.traversal import can_be_used
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.inheritance import overridden, overrides
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.uses import FUNCTION_KINDS
from lodemap.workspace.file_roles import Role

MAX_SEARCHES = 40
_CALL_LINES = 20


class Use(NamedTuple):
    path: str
    line: int
    is_resolved: bool


class Breakage(NamedTuple):
    path: str
    name: str
    """Empty for a whole file."""
    was: str
    """The earlier signature; empty for a removal."""
    uses: list[Use]
    """As they are now. Those that the diff itself edited are only counted."""
    updated: int = 0
    moved_to: str = ""


class Search:
    def __init__(self, now: Snapshot, before: Snapshot, edits: Edits) -> None:
        self._now, self._before, self._edits = now, before, edits
        self._edited = {edit.path: edit for edit in edits.files}
        self.unsearched = 0
        """How many signatures and removals lie past the limit."""
        self._left = MAX_SEARCHES

    def run(self) -> list[Breakage]:
        """Those with uses come first."""
        found = [*self._signatures(), *self._removals(), *self._deleted_files(), *self._constructions()]
        return sorted(found, key=lambda each: not each.uses)

    def _may_search(self) -> bool:
        self._left -= 1
        self.unsearched += self._left < 0
        return self._left >= 0

    def _signatures(self) -> Iterator[Breakage]:
        for edit in self._edits.files:
            definitions = self._now.definitions(edit.path)
            # Overloads share their earlier self, and are checked together.
            for earlier, ordinal in {earlier: n for n, earlier in edit.changed.items() if earlier}.items():
                symbol, definition = SymbolId(edit.path, ordinal), definitions[ordinal]
                if definition.kind not in FUNCTION_KINDS or not can_be_used(self._now, symbol):
                    continue
                old, new = overloads_of(self._before, earlier), overloads_of(self._now, symbol).values()
                lost = [each for each in old if not any(still_fits(old[each], one) for one in new)]
                if lost and self._may_search():
                    links = self._dependants(symbol, lost if len(lost) < len(old) else [])
                    yield self._of_signature(symbol, old[lost[0]], [*links, *self._relatives(lost)])

    def _constructions(self) -> Iterator[Breakage]:
        """The calls of each record or data class whose fields changed."""
        now = self._now
        for edit in (each for each in self._edits.files if each.earlier_path):
            earlier = implied_constructors(self._before, edit.earlier_path)
            for name, (ordinal, new) in implied_constructors(now, edit.path).items():
                if name not in earlier or still_fits(earlier[name][1], new, only_parameters=True):
                    continue
                symbol = SymbolId(edit.path, ordinal)
                is_record = has_parameters(now.definitions(edit.path)[ordinal])
                if not is_record and resolver_of(now).uses.constructor(symbol):
                    continue
                if links := self._may_search() and self._calls_of(symbol, new.name, is_record):
                    yield self._of_signature(symbol, earlier[name][1], links)

    def _calls_of(self, symbol: SymbolId, name: str, with_empty: bool) -> list[Link]:
        """Most uses of a type are no call, so only the files that spell one are read."""
        now, opening = self._now, r"\(" if with_empty else r"\((?!\))"
        call = re.compile(rf"{re.escape(name)}(?:[<\[][^()\n]{{1,200}})?{opening}")

        def choose(_: str, paths: list[str]) -> list[str]:
            return [path for path in paths if call.search(now.text(path))]

        links = incoming(now, *symbol, guesses=True, choose=choose)
        return [each for each in links if each.kind == "call" and call.search(_line(now, each))]

    def _of_signature(self, symbol: SymbolId, was: Signature, links: list[Link]) -> Breakage:
        stale = [link for link in links if not self._is_updated(link)]
        uses = self._ordered(Use(link.path, link.line, link.resolved) for link in stale)
        return Breakage(symbol.path, _name(self._now, *symbol), was.text, uses, len(links) - len(stale))

    def _relatives(self, methods: list[SymbolId]) -> Iterator[Link]:
        """The unchanged bases and overrides that methods had, from which the edit may have parted them."""
        before, program = self._before, resolver_of(self._before).program
        for method in methods:
            language = program.unit(method.path).language
            if program.definition(method).name in language.constructors:
                continue
            for other in (*overridden(before, *method), *overrides(before, *method)):
                was = program.definition(other)
                for n, each in enumerate(
                    self._now.definitions(other.path) if self._now.has(other.path) else ()
                ):
                    if (each.qualified_name, each.signature) == (was.qualified_name, was.signature):
                        yield Link(
                            other.path, each.name_line, n, method, "overrides", not language.structural
                        )

    def _dependants(self, symbol: SymbolId, overloads: list[SymbolId]) -> list[Link]:
        """The uses, overrides and requests of a function; or only those that meant one of `overloads`."""
        now, before = self._now, self._before
        links = [link for link in incoming(now, *symbol, guesses=True) if link.kind != "import"]
        if overloads:
            meant = {
                (link.path, _line(before, link))
                for each in overloads
                for link in incoming(before, *each, guesses=True, alone=True)
            }
            links = [link for link in links if (link.path, _line(now, link)) in meant]
        return [*links, *derived(now, *symbol), *requested(now, symbol)]

    def _is_updated(self, link: Link) -> bool:
        """Whether the diff edited a line of the call, down to its closing bracket."""
        edit, depth = self._edited.get(link.path), 0
        lines = self._now.lines(link.path)[link.line - 1 :][:_CALL_LINES] if edit else []
        for number, line in enumerate(lines, link.line):
            depth += line.count("(") - line.count(")")
            if edit and (number in edit.lines or (depth > 0 and number in edit.gaps)):
                return True
            if depth <= 0:
                break
        return False

    def _removals(self) -> Iterator[Breakage]:
        before, removed = self._before, self._edits.removed
        for symbol, heir in removed.items():
            definition = before.definitions(symbol.path)[symbol.ordinal]
            if SymbolId(symbol.path, definition.parent) in removed or definition.kind == "section":
                continue
            links = []
            if can_be_used(before, symbol):
                if not self._may_search():
                    continue
                # A match by name alone may well mean a definition that is still there.
                links = incoming(before, *symbol, guesses=not self._now.defined(definition.name))
                links += self._unserved(requested(before, symbol))
            uses = self._ordered(use for link in links for use in self._still_there(link, definition.name))
            if uses or not heir:
                yield Breakage(symbol.path, definition.qualified_name, "", uses, 0, heir.path if heir else "")

    def _unserved(self, requests: list[Link]) -> Iterator[Link]:
        """The requests to a removed handler that reach no route now, in files that were not edited."""
        for link in requests:
            is_as_it_was = self._now.has(link.path) and link.path not in self._edited
            if (
                is_as_it_was
                and link.kind == "call"
                and not requests_from(self._now, link.path, link.line, link.line)
            ):
                yield link

    def _still_there(self, link: Link, name: str) -> Iterator[Use]:
        """The uses that remain of an earlier one, and that no other definition has taken over."""
        now, resolver = self._now, resolver_of(self._now)
        if not now.has(link.path):
            return
        unit, edit = resolver.program.parsed(link.path), self._edited.get(link.path)
        if not edit:
            sites = (
                unit.sites.between(unit.offset(link.line), unit.offset(link.line + 1), name.__eq__)
                if unit
                else ()
            )
            if not any(unit and resolver.uses.targets(unit, site) for site in sites):
                yield Use(link.path, link.line, link.resolved)
        elif unit and not self._is_imported_anew(edit, name):
            holder = _name(self._before, link.path, link.holder)
            for site in unit.sites.named(name):
                is_alike = _name(now, link.path, unit.definition_at(site.start)) == holder
                if is_alike and not unit.declares(site.start) and not resolver.uses.targets(unit, site):
                    yield Use(link.path, unit.line(site.start), link.resolved)

    def _is_imported_anew(self, edit: FileEdit, name: str) -> bool:
        """Whether the file now takes the name from a module that it did not, such as a library."""
        old, new = (
            {module for module, member, alias, *_ in snapshot.imports(edit.path) if name in (member, alias)}
            for snapshot in (self._before, self._now)
        )
        return bool(new - old)

    def _deleted_files(self) -> Iterator[Breakage]:
        renamed = [edit for edit in self._edits.files if edit.earlier_path not in ("", edit.path)]
        for path, heir in (
            dict.fromkeys(self._edits.deleted, "") | {e.earlier_path: e.path for e in renamed}
        ).items():
            uses = []
            for other in filter(self._now.has, importers(self._before, path) if self._may_search() else ()):
                modules = {each.module for each in imports(self._before, other) if path in each.paths}
                stale = (
                    each for each in imports(self._now, other) if each.module in modules and not each.paths
                )
                uses += [Use(other, each.line, True) for each in stale]
                uses += self._still_named(other, path)
            if uses or not heir:
                yield Breakage(path, "", "", self._ordered(iter(uses)), 0, heir)

    def _still_named(self, path: str, deleted: str) -> list[Use]:
        """The lines that name a deleted template or component. Such a name is no import once it is gone."""
        found = {each.module for each in implicit_imports(self._now, path)}
        named = {
            self._before.lines(path)[each.line - 1]
            for each in implicit_imports(self._before, path)
            if deleted in each.paths and each.module not in found
        }
        return [Use(path, n, True) for n, line in enumerate(self._now.lines(path), 1) if line in named]

    def _ordered(self, uses: Iterator[Use]) -> list[Use]:
        def order(use: Use) -> tuple[bool, Role, Use]:
            file = self._now.file(use.path)
            return not use.is_resolved, file.role if file else Role.SOURCE, use

        return sorted({use[:2]: use for use in sorted(uses)}.values(), key=order)


def _line(snapshot: Snapshot, link: Link) -> str:
    return snapshot.lines(link.path)[link.line - 1]


def _name(snapshot: Snapshot, path: str, ordinal: int) -> str:
    return snapshot.definitions(path)[ordinal].qualified_name if ordinal >= 0 else ""
