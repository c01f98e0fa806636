"""Look up a name in a module from outside it, following re-exports and wildcard imports."""

from collections.abc import Iterable

from lodemap.index.resolve.file.types import External, Meanings, Namespace, SymbolId
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.names.export_statements import ExportStatements
from lodemap.index.resolve.names.imports import Imports
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.upcalls import BindingTypes, Later, MemberLookup
from lodemap.parsers.modules import Module
from lodemap.parsers.uses import ImportFact


class Exports:
    def __init__(
        self,
        program: Program,
        statements: ExportStatements,
        imports: Imports,
        members: Later[MemberLookup],
        values: Later[BindingTypes],
    ) -> None:
        self.memo = program.memo
        self._program = program
        self._statements = statements
        self._imports = imports
        self._members = members
        self._values = values

    def offered(self, unit: Unit, wildcards: Iterable[ImportFact], name: str) -> Meanings:
        """What `name` means in the first of some wildcard imports that supplies it."""
        for fact in wildcards:
            origin = self._values().of(self._imports.imported(unit, fact))
            if isinstance(origin, Module):
                found = self.declared_in(origin, name, True)
            else:
                found = self._members().member(origin, name, unit)
            if found and not isinstance(found[0], External | Namespace):
                return found
        return ()

    @recursive(())
    def in_module(self, module: Module, name: str, user: str) -> Meanings:
        """What `module.name` means to code in the language called `user`."""
        if found := self.declared_in(module, name, False):
            return found
        if inner := self._program.rules_for(user).submodule(module, name):
            return (inner,)
        whole = self._values().of(self._statements.replacement(module))
        return self._members().member(whole, name, self._program.unit(module.files[0])) if whole else ()

    @recursive(())
    def declared_in(self, module: Module, name: str, by_wildcard: bool) -> Meanings:
        """What a module defines or re-exports as `name`. With `by_wildcard`, private names are left out."""
        paths = module.files
        if len(paths) > 2:
            defining = self._program.defining(name)
            paths = tuple(path for path in paths if path in defining)
        units = filter(None, map(self._program.parsed, paths))
        return tuple(each for unit in units for each in self._top(unit, module.inner, name, by_wildcard))

    def _top(self, unit: Unit, inner: str, name: str, by_wildcard: bool) -> Meanings:
        """What a name means to importers at the top level of a file, or of the inline module `inner`."""
        scope = unit.scope_named(inner)
        if scope is None:
            return ()
        rules, language = self._program.rules(unit), unit.language
        if not inner and (exported := self._statements.exported(unit, name)):
            return exported if not by_wildcard or rules.offers(unit.path, name, None) else ()
        ordinals = unit.children.get((scope.ordinal, name), [])
        facts, wildcards = (
            [fact for fact in table.get(scope, ()) if fact.exported or language.imports_reexport]
            for table in (
                self._imports.imports_named(unit, name),
                self._imports.imports_named(unit, "*"),
            )
        )
        if by_wildcard:
            ordinals = [each for each in ordinals if rules.offers(unit.path, name, unit.definitions[each])]
            if not rules.offers(unit.path, name, None):
                facts = wildcards = []
        own = [SymbolId(unit.path, ordinal) for ordinal in ordinals]
        found = self._imports.ranked(unit, own, facts)
        # In `mod a; pub use a::*`, the module does not hide its function `a`.
        is_open = not self._program.for_use(unit, found, True)
        return found + self.offered(unit, wildcards, name) if is_open else found
