"""Resolve an import statement to the module, namespace or definition that it brings into scope."""

from collections import defaultdict
from collections.abc import Iterable

from lodemap.index.resolve.file.notation import name_parts
from lodemap.index.resolve.file.scopes import Scope
from lodemap.index.resolve.file.types import EXTERNAL, External, Meanings, Namespace, SymbolId, Variable
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.names.export_statements import ExportStatements
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.upcalls import BindingTypes, GeneratedModules, Later, MemberLookup, ScopeLookup
from lodemap.parsers.modules import Module
from lodemap.parsers.uses import VALUE_KINDS, ImportFact

DEFAULT_EXPORT = "default"
"""The name under which a module exports a value that each importer names for itself."""


class Imports:
    def __init__(
        self,
        program: Program,
        statements: ExportStatements,
        names: Later[ScopeLookup],
        members: Later[MemberLookup],
        values: Later[BindingTypes],
        generated: Later[GeneratedModules],
    ) -> None:
        self.memo = program.memo
        self._program = program
        self._statements = statements
        self._names = names
        self._members = members
        self._values = values
        self._generated = generated
        self._tables: dict[Unit, dict[str, dict[Scope, list[ImportFact]]]] = {}

    def imports_named(self, unit: Unit, name: str) -> dict[Scope, list[ImportFact]]:
        """The imports that bind or re-export `name`, by scope. Wildcard imports have the name `*`."""
        if unit not in self._tables:
            table = self._tables[unit] = defaultdict(dict)
            for fact in unit.imports:
                scope = unit.scopes.at(fact.start).binder()
                table[self.local_name(unit, fact)].setdefault(scope, []).append(fact)
        return self._tables[unit].get(name, {})

    def local_name(self, unit: Unit, fact: ImportFact) -> str:
        """The name that an import binds in the importing file."""
        if fact.alias or fact.member:
            return fact.alias or fact.member
        if plain := self._program.rules(unit).bound_name(unit.path, fact.module):
            return plain[0]
        return "".join(name_parts(fact.module)[-1:]) if unit.language.global_names else ""

    @recursive(())
    def imported(self, unit: Unit, fact: ImportFact) -> Meanings:
        """What an import binds. For a wildcard import, this is the module or type that supplies the names."""
        rules = self._program.rules(unit)
        plain = None if fact.member or fact.alias else rules.bound_name(unit.path, fact.module)
        module = rules.locate(unit.path, plain[1] if plain else fact.module)
        origin = (module,) if module else self._by_path(unit, fact)
        if fact.member in ("", "*"):
            return (module and not fact.member and self._statements.replacement(module)) or origin
        found = self._members().member(self._values().of(origin), fact.member, unit)
        if not found and module and fact.member == DEFAULT_EXPORT:
            return self._statements.replacement(module) or origin
        if not module and (generated := self._generated().imported(unit, fact)):
            return generated
        return found or (EXTERNAL,)

    def loaded(self, unit: Unit, module: str) -> Meanings:
        """The module that a call such as `require(module)` returns."""
        return self.imported(unit, ImportFact(module, "", module, 0, 0, 0, False))

    def _by_path(self, unit: Unit, fact: ImportFact) -> Meanings:
        """Resolve an import that names no file, as a qualified name or as a path from a name in scope."""
        parts = name_parts(fact.module)
        if not parts or (fact.is_dependency and not unit.language.imports_names):
            return (EXTERNAL,)
        found: Meanings = (Namespace(unit.family, ("",)),)
        if unit.language.chained_packages:
            package = name_parts(unit.package(fact.start))
            found = (Namespace(unit.family, tuple(".".join(package[:n]) for n in range(len(package) + 1))),)
        if unit.language.imports_from_scope or (unit.language.chained_packages and parts[0][0].isupper()):
            found = self._names().lookup(unit, parts.pop(0), fact.start, skip_variables=True)
        for_use = self._program.for_use
        for part in parts:
            container = self._values().of(for_use(unit, found, False))
            # Asking for every meaning of `a` in `use self::a::a` would lead back to this import.
            inner = (
                self._program.rules(unit).submodule(container, part)
                if isinstance(container, Module)
                else None
            )
            found = (inner,) if inner else self._members().member(container, part, unit)
        return (for_use(unit, found, False) if fact.member else found) or (EXTERNAL,)

    def ranked(self, unit: Unit, own: Iterable[SymbolId | Variable], facts: list[ImportFact]) -> Meanings:
        """Choose between the definitions and the imports that bind one name in one scope.

        Functions and types come first, then imports from the tree. A variable counts only if there are
        neither, because it is usually a fallback such as `except ImportError: x = None`.
        """
        if not facts:
            return tuple(own)
        own = tuple(own)
        imported = tuple(dict.fromkeys(each for fact in facts for each in self.imported(unit, fact)))
        inside = tuple(each for each in imported if not isinstance(each, External))
        declared = tuple(
            each
            for each in own
            if isinstance(each, SymbolId) and unit.definitions[each.ordinal].kind not in VALUE_KINDS
        )
        return (*declared, *inside) or own or imported
