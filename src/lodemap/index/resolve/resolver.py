"""From a use of a name to its definitions. One resolver serves every language, until the index changes."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from lodemap.index.resolve.annotations import Annotations
from lodemap.index.resolve.callbacks import Callbacks
from lodemap.index.resolve.exports import Exports
from lodemap.index.resolve.extensions import Extensions
from lodemap.index.resolve.file.notation import closing, name_parts, split
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import OUTSIDE, Meanings, Namespace, SymbolId, Value, Variable
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.inference import Inference
from lodemap.index.resolve.lookup import Names
from lodemap.index.resolve.macros import macros_called
from lodemap.index.resolve.members import Hierarchy
from lodemap.index.resolve.namespaces import Namespaces
from lodemap.index.resolve.overloads import Overloads
from lodemap.index.resolve.recursion import Memo
from lodemap.index.resolve.values import Values
from lodemap.parsers.facts import Definition
from lodemap.parsers.modules import ModuleRules
from lodemap.parsers.registry import declarations, has_parser
from lodemap.parsers.uses import TYPE_KINDS

if TYPE_CHECKING:
    from lodemap.index.storage.snapshot import Snapshot

_ARGUMENTS = re.compile(r"\s*(?:<[^()]*>)?\(")


def resolver_of(snapshot: Snapshot) -> Resolver:
    if Resolver not in snapshot.memo:
        snapshot.memo[Resolver] = Resolver(snapshot)
    resolver: Resolver = snapshot.memo[Resolver]
    return resolver


def rules_of(snapshot: Snapshot, language: str) -> ModuleRules:
    """The module rules of a language. Languages that name one folder share an instance."""
    folder = declarations()[language].rules
    if (ModuleRules, folder) not in snapshot.memo:
        rules = import_module(f"lodemap.parsers.languages.{folder}.rules").Rules if folder else ModuleRules
        snapshot.memo[ModuleRules, folder] = rules(snapshot)
    found: ModuleRules = snapshot.memo[ModuleRules, folder]
    return found


class Resolver:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.memo = Memo()
        self.names = Names(self)
        self.types = Hierarchy(self)
        self.inference = Inference(self)
        self.values = Values(self)
        self.annotations = Annotations(self)
        self.exports = Exports(self)
        self.namespaces = Namespaces(self)
        self.callbacks = Callbacks(self)
        self.overloads = Overloads(self)
        self.extensions = Extensions(self)
        self.unit = cache(self._unit)
        self.defined = cache(self._defined)
        self.defining = cache(lambda name: frozenset(symbol.path for symbol in self.defined(name)))
        self.mentioning = cache(lambda name: frozenset(snapshot.mentioning(name)))

    def _unit(self, path: str) -> Unit:
        return self.snapshot.kept(
            path, "unit", lambda file: (Unit(self.snapshot, path, file.language), file.size)
        )

    def _defined(self, name: str) -> list[SymbolId]:
        return [SymbolId(*symbol) for symbol in self.snapshot.defined(name)]

    def parsed(self, path: str) -> Unit | None:
        """The unit of a file, if it is in a language that has a parser."""
        file = self.snapshot.file(path)
        return self.unit(path) if file and has_parser(file.language) else None

    def definition(self, symbol: SymbolId) -> Definition:
        return self.snapshot.definitions(symbol.path)[symbol.ordinal]

    def rules(self, unit: Unit) -> ModuleRules:
        return rules_of(self.snapshot, unit.language.name)

    def rules_of(self, language: str) -> ModuleRules:
        return rules_of(self.snapshot, language)

    def targets(self, unit: Unit, site: Site) -> list[SymbolId] | None:
        """The definitions that a site refers to: none for a local or an outside name; None if unknown."""
        if unit.language.imports_from_scope and re.match(r"!\s*[(\[{]", unit.text(site.end, site.end + 4)):
            return macros_called(self, unit, site)
        meanings = self._meanings(unit, site)
        if unit.language.functions_apart and not unit.imports_at(site.start):
            meanings = self.overloads.for_use(unit, meanings, site.is_call)
        symbols = [each for each in meanings if isinstance(each, SymbolId)]
        if not symbols:
            is_unbound = meanings and isinstance(meanings[0], Namespace) and not self._is_outside(unit, site)
            return None if not meanings or is_unbound else []
        if not site.is_call:
            return symbols
        values = [each for each in symbols if self.definition(each).kind not in ("interface", "type")]
        # In TypeScript a call never means a type; elsewhere it may convert to one.
        symbols = values if values or unit.language.functions_construct else symbols
        return self.among(unit, site, symbols)

    def is_certain(self, unit: Unit, target: SymbolId, targets: list[SymbolId]) -> bool:
        """Of the variants that different builds have, only those of the usual build are certain."""
        if len(targets) == 1 or not unit.language.conditional_files:
            return True
        return target.path in self.rules(unit).choose(unit.path, [each.path for each in targets])

    def _is_outside(self, unit: Unit, site: Site) -> bool:
        """Whether a dotted name that leads to no definition must be from outside, as when it is imported."""
        head = name_parts(unit.text(*site.receiver) if site.receiver else site.name)[:1]
        return unit.language.closed_scope or any(self.names.imports_named(unit, each) for each in head)

    def among(self, unit: Unit, site: Site, overloads: list[SymbolId]) -> list[SymbolId]:
        """Those that suit the arguments of a call."""
        arguments = self._arguments(unit, site) if unit.language.overloads else None
        return (
            overloads if arguments is None else self.overloads.choose(unit, overloads, arguments, site.start)
        )

    def _meanings(self, unit: Unit, site: Site) -> Meanings:
        if clauses := unit.imports_at(site.start):
            named = [fact for fact in clauses if site.name in (fact.member, *name_parts(fact.module)[-1:])]
            facts = [fact for fact in named if fact.member == site.name] or [f for f in named if not f.member]
            return self.names.imported(unit, facts[0]) if facts else (OUTSIDE,)
        if unit.declares(site.start):
            return self._announced(unit, site) or self._reassigned(unit, site)
        if site.receiver:
            return self.extensions.member(unit, self.receiver(unit, site), site.name, site.start)
        chains = site.is_call and unit.language.chains_constructors
        if site.name in unit.language.super_names and chains:
            around = self.types.enclosing(unit, site.start)
            return (self.types.lineage(around)[1:2] if around else ()) or (OUTSIDE,)
        if site.name in unit.language.self_names:
            is_constructed = chains or site.name[0].isupper()
            return ((is_constructed and site.is_call and self.types.enclosing(unit, site.start)) or OUTSIDE,)
        base = unit.base_at(site.start)
        offset = base[1].start - 1 if base else site.start
        return self.names.lookup(unit, site.name, offset, is_call=site.is_call)

    def _announced(self, unit: Unit, site: Site) -> Meanings:
        """A prototype is a use of its function: it must change along with it."""
        row = unit.declared_at(site.start) if unit.language.declares_ahead else None
        own = () if row is None else (unit.meaning(row),)
        return tuple(each for each in self.namespaces.defined_by(own, unit) if each not in own)

    def _reassigned(self, unit: Unit, site: Site) -> Meanings:
        """A declaration is no use, but a second assignment to a variable of the module is."""
        bound, row = unit.bound(site.name), unit.declared_at(site.start)
        binder = unit.scopes.at(site.start).binder()
        rows = bound.get(unit.scopes.file) if binder is unit.scopes.file or binder not in bound else None
        is_rebound = rows and row is not None and isinstance(unit.meaning(row), Variable)
        return (unit.meaning(rows[0]),) if rows and is_rebound else (OUTSIDE,)

    def receiver(self, unit: Unit, site: Site) -> Value | None:
        assert site.receiver
        start, end = site.receiver
        if unit.text(start, end) in ("::", "\\"):
            return Namespace(unit.family, ("",))
        base = unit.base_at(start)
        return self.inference.evaluate(unit, unit.text(start, end), base[1].start - 1 if base else start)

    def constructor(self, symbol: SymbolId) -> SymbolId | None:
        """The method that calling a type runs."""
        unit, definition = self.unit(symbol.path), self.definition(symbol)
        if definition.kind not in TYPE_KINDS:
            return None
        members: Iterable[Meanings] = (
            self.types.member(symbol, name, unit) for name in unit.language.constructors
        )
        if unit.language.overloads and not unit.language.constructors:
            members = [self.types.own(symbol, definition.name)]
        return next((each for found in members for each in found if isinstance(each, SymbolId)), None)

    def arity(self, function: SymbolId) -> int:
        return len(self.unit(function.path).value_parameters(function.ordinal))

    def _arguments(self, unit: Unit, site: Site) -> list[str] | None:
        text = unit.text(site.end, site.end + 4000)
        opener = _ARGUMENTS.match(text)
        end = closing(text, opener.end() - 1) if opener else 0
        if not opener or not end:
            return None
        # A block after the brackets may be one more argument.
        trailing = ["() -> _"] * (unit.language.trailing_blocks and text.startswith(" {", end))
        return split(text[opener.end() : end - 1]) + trailing
