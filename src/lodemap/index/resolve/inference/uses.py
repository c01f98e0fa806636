"""Resolve one use of a name in a file to the definitions that it refers to."""

import re
from collections.abc import Iterable

from lodemap.index.resolve.file.notation import ARGUMENTS_START, closing, name_parts, split
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import (
    EXTERNAL,
    Generated,
    Meanings,
    Namespace,
    SymbolId,
    Value,
    Variable,
)
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.inference.aliases import Aliases
from lodemap.index.resolve.inference.expressions import Expressions
from lodemap.index.resolve.inference.fixtures import Fixtures
from lodemap.index.resolve.inference.keys import Keys
from lodemap.index.resolve.inference.values import Values
from lodemap.index.resolve.names.imports import Imports
from lodemap.index.resolve.names.lookup import Names
from lodemap.index.resolve.names.namespaces import Namespaces
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.types.extensions import Extensions
from lodemap.index.resolve.types.hierarchy import Hierarchy
from lodemap.index.resolve.types.members import Members
from lodemap.index.resolve.types.overloads import TRAILING_BLOCK, Overloads
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS


class Uses:
    def __init__(
        self,
        program: Program,
        namespaces: Namespaces,
        imports: Imports,
        names: Names,
        hierarchy: Hierarchy,
        members: Members,
        overloads: Overloads,
        extensions: Extensions,
        values: Values,
        expressions: Expressions,
        aliases: Aliases,
        fixtures: Fixtures,
        keys: Keys,
    ) -> None:
        self._program = program
        self._namespaces = namespaces
        self._imports = imports
        self._names = names
        self._hierarchy = hierarchy
        self._members = members
        self._overloads = overloads
        self._extensions = extensions
        self._values = values
        self._expressions = expressions
        self._aliases = aliases
        self._fixtures = fixtures
        self._keys = keys

    def targets(self, unit: Unit, site: Site) -> list[SymbolId] | None:
        """The definitions that a use refers to.

        The list is empty for a local variable or an external name. None means that the name could not be
        resolved, and the caller may guess.
        """
        if site.key_of and not unit.imports_at(site.start):
            variable = None if site.receiver else self._targets(unit, site)
            return list(dict.fromkeys((*self._keys.fields(unit, site), *(variable or ()))))
        if fixture := self._fixtures.named_at(unit, site):
            return [fixture]
        found = self._targets(unit, site)
        if not found and site.is_call and unit.language.ignores_case:
            respelt = (site._replace(name=name) for name in self._program.snapshot.other_cases(site.name))
            return next(filter(None, (self._targets(unit, each) for each in respelt)), found)
        return found

    def _targets(self, unit: Unit, site: Site) -> list[SymbolId] | None:
        if (call := unit.language.macro_call) and re.match(call, unit.text(site.end, site.end + 4)):
            return self._macros(unit, site)
        meanings = self._meanings(unit, site)
        if unit.language.functions_apart and not unit.imports_at(site.start):
            meanings = self._program.for_use(unit, meanings, site.is_call)
        found = self._symbols(unit, site, meanings)
        if site.is_call and (operators := self._call_operators(unit, meanings)):
            return [*(found or ()), *self.among(unit, site, operators)]
        if not found and (site.is_call or unit.source.endswith(b"::", 0, site.start)):
            return [each.source for each in meanings if isinstance(each, Generated) and each.source] or found
        return found

    def _call_operators(self, unit: Unit, meanings: Meanings) -> list[SymbolId]:
        """The methods that calling a variable runs, if it holds an instance and not the class itself."""
        found = self._program.binding(meanings[0]) if meanings and unit.language.call_operator else None
        if not found or not self._values.is_variable(meanings[0]):
            return []
        holder, binding = found
        stated = holder.text(binding.type_start, binding.type_end)
        is_made = holder.source.endswith(b")", 0, binding.value_end)
        if re.search(r"\b[Tt]ype\[", stated) or not (stated or is_made):
            return []
        operators = self._members.member(self._values.of(meanings), unit.language.call_operator, unit)
        return [each for each in operators if isinstance(each, SymbolId)]

    def _symbols(self, unit: Unit, site: Site, meanings: Meanings) -> list[SymbolId] | None:
        symbols = self._aliases.symbols(meanings, values=site.is_call or bool(site.receiver))
        if not symbols:
            is_unbound = meanings and isinstance(meanings[0], Namespace) and not self._is_external(unit, site)
            return None if not meanings or is_unbound else []
        if not site.is_call:
            return self._unhidden(unit, site, symbols)
        values = [
            each for each in symbols if self._program.definition(each).kind not in ("interface", "type")
        ]
        # In TypeScript a call never means a type; elsewhere it may convert to one.
        symbols = values if values or unit.language.functions_construct else symbols
        return self._unhidden(unit, site, self.among(unit, site, symbols))

    def _unhidden(self, unit: Unit, site: Site, symbols: list[SymbolId]) -> list[SymbolId]:
        """Keep the members of the nearest type. A call prefers functions, and another use prefers values."""
        if len(symbols) < 2 or not unit.language.hides_inherited:
            return symbols
        definition, type_of = self._program.definition, self._hierarchy.declaring_type
        suited = [each for each in symbols if (definition(each).kind in FUNCTION_KINDS) == site.is_call]
        suited = suited or symbols
        return [each for each in suited if type_of(each) == type_of(suited[0])]

    def is_certain(self, unit: Unit, target: SymbolId, targets: list[SymbolId]) -> bool:
        """Whether a target is in the default build, when files for several builds define the name."""
        if len(targets) == 1 or not unit.language.conditional_files:
            return True
        return target.path in self._program.rules(unit).choose(unit.path, [each.path for each in targets])

    def _is_external(self, unit: Unit, site: Site) -> bool:
        """Whether a dotted name with no definition is known to be external, as it is when imported."""
        head = name_parts(unit.text(*site.receiver) if site.receiver else site.name)[:1]
        return unit.language.closed_scope or any(self._imports.imports_named(unit, each) for each in head)

    def among(self, unit: Unit, site: Site, overloads: list[SymbolId]) -> list[SymbolId]:
        """The overloads that match the arguments of a call."""
        arguments = self._arguments(unit, site) if unit.language.overloads else None
        return (
            overloads if arguments is None else self._overloads.choose(unit, overloads, arguments, site.start)
        )

    def _meanings(self, unit: Unit, site: Site) -> Meanings:
        if clauses := unit.imports_at(site.start):
            named = [fact for fact in clauses if site.name in (fact.member, *name_parts(fact.module)[-1:])]
            facts = [fact for fact in named if fact.member == site.name] or [f for f in named if not f.member]
            if site.name in unit.language.loaders:
                # In `() => import("a")`, the keyword stands for the module's default export.
                facts = [fact for fact in clauses if fact.alias == site.name]
            return self._imports.imported(unit, facts[0]) if facts else (EXTERNAL,)
        if unit.declares(site.start):
            return self._of_prototype(unit, site) or self._reassigned(unit, site)
        if site.receiver:
            found = self._extensions.member(unit, self.receiver(unit, site), site.name, site.start)
            is_own = not found and unit.text(*site.receiver) in unit.language.self_names
            return self._names.templates.exposed(unit, site.name) if is_own else found
        chains = site.is_call and unit.language.chains_constructors
        if site.name in unit.language.super_names and chains:
            around = self._hierarchy.enclosing(unit, site.start)
            return (self._hierarchy.linearization(around)[1:2] if around else ()) or (EXTERNAL,)
        if site.name in unit.language.self_names:
            is_constructed = chains or site.name[0].isupper()
            return (
                (is_constructed and site.is_call and self._hierarchy.enclosing(unit, site.start)) or EXTERNAL,
            )
        base = unit.base_at(site.start)
        offset = base[1].start - 1 if base else site.start
        found = self._names.lookup(unit, site.name, offset, is_call=site.is_call)
        return found or self._extensions.unqualified(unit, site.name, offset)

    def _of_prototype(self, unit: Unit, site: Site) -> Meanings:
        """The function that a prototype declares. A prototype counts as a use, since both change together."""
        row = unit.declared_at(site.start) if unit.language.declares_ahead else None
        own = () if row is None else (unit.meaning(row),)
        return tuple(each for each in self._namespaces.defined_by(own, unit) if each not in own)

    def _reassigned(self, unit: Unit, site: Site) -> Meanings:
        """The module-level variable that an assignment rebinds. Other declarations are not uses."""
        bound, row = unit.bound(site.name), unit.declared_at(site.start)
        binder = unit.scopes.at(site.start).binder()
        rows = bound.get(unit.scopes.file) if binder is unit.scopes.file or binder not in bound else None
        is_rebound = rows and row is not None and isinstance(unit.meaning(row), Variable)
        return (unit.meaning(rows[0]),) if rows and is_rebound else (EXTERNAL,)

    def receiver(self, unit: Unit, site: Site) -> Value | None:
        """The value of the expression before the dot in a use such as `a.b`."""
        assert site.receiver
        start, end = site.receiver
        if unit.text(start, end) in ("::", "\\"):
            return Namespace(unit.family, ("",))
        if unit.text(start, end) == ".":
            return self._keys.implied(unit, start)
        base = unit.base_at(start)
        return self._expressions.evaluate(unit, unit.text(start, end), base[1].start - 1 if base else start)

    def constructor(self, symbol: SymbolId) -> SymbolId | None:
        """The method that runs when a type is called."""
        unit, definition = self._program.unit(symbol.path), self._program.definition(symbol)
        if definition.kind not in TYPE_KINDS:
            return None
        members: Iterable[Meanings] = (
            self._members.member(symbol, name, unit) for name in unit.language.constructors
        )
        if not unit.language.constructors:
            own = self._members.own(symbol, definition.name)
            named = (each for each in own if isinstance(each, SymbolId))
            kinds = {self._program.definition(each).kind for each in named}
            members = [own] if unit.language.overloads or "constructor" in kinds else []
        return next((each for found in members for each in found if isinstance(each, SymbolId)), None)

    def _arguments(self, unit: Unit, site: Site) -> list[str] | None:
        text = unit.text(site.end, site.end + 4000)
        opener = ARGUMENTS_START.match(text)
        end = closing(text, opener.end() - 1) if opener else 0
        if not opener or not end:
            return None
        # A block after the brackets may be one more argument.
        trailing = [TRAILING_BLOCK] * (unit.language.trailing_blocks and text.startswith(" {", end))
        return split(text[opener.end() : end - 1]) + trailing

    def _macros(self, unit: Unit, site: Site) -> list[SymbolId]:
        """The macros that a call means: those of the same file, or else those that the module rules pick."""
        program = self._program
        macros = [each for each in program.defined(site.name) if program.definition(each).kind == "macro"]
        if not site.receiver and (own := [each for each in macros if each.path == unit.path]):
            return [each for each in own if each in self._names.lookup(unit, site.name, site.start)] or own
        imports = self._imports.imports_named(unit, site.name).values()
        imported = (fact.module for facts in imports for fact in facts)
        qualifier = unit.text(*site.receiver) if site.receiver else next(imported, None)
        head = None if qualifier is None else "".join(name_parts(qualifier)[:1])
        chosen = program.rules(unit).macro_files(unit.path, head, [each.path for each in macros])
        return [each for each in macros if each.path in chosen]
