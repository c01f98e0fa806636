"""What a module shows to the files that import it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lodemap.index.resolve.file.types import Meanings, Namespace, Outside, SymbolId, Variable
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.recursion import recursive
from lodemap.parsers.modules import Module
from lodemap.parsers.uses import ImportFact, Role

if TYPE_CHECKING:
    from lodemap.index.resolve.resolver import Resolver


class Exports:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    def offered(self, unit: Unit, wildcards: Iterable[ImportFact], name: str) -> Meanings:
        for fact in wildcards:
            origin = self._resolver.values.of(self._resolver.names.imported(unit, fact))
            if isinstance(origin, Module):
                found = self.declared_in(origin, name, True)
            else:
                found = self._resolver.types.member(origin, name, unit)
            if found and not isinstance(found[0], Outside | Namespace):
                return found
        return ()

    @recursive(())
    def in_module(self, module: Module, name: str, asker: str) -> Meanings:
        """What `module.name` means to code in the language `asker`."""
        if found := self.declared_in(module, name, False):
            return found
        if inner := self._resolver.rules_of(asker).submodule(module, name):
            return (inner,)
        whole = self._resolver.values.of(self.replacement(module))
        return self._resolver.types.member(whole, name, self._resolver.unit(module.files[0])) if whole else ()

    def replacement(self, module: Module) -> Meanings:
        """What a module has put in its own place, as with `module.exports = ...`."""
        if len(module.files) != 1 or not (unit := self._resolver.parsed(module.files[0])):
            return ()
        exports = (self._exported(unit, name) for name in unit.language.module_values)
        anonymous = (
            each for name in unit.language.module_values for each in unit.children.get((-1, name), ())
        )
        functions = (
            SymbolId(unit.path, each) for each in anonymous if unit.definitions[each].kind == "function"
        )
        return next(filter(None, exports), ()) or tuple(functions)

    @recursive(())
    def declared_in(self, module: Module, name: str, by_wildcard: bool) -> Meanings:
        paths = module.files
        if len(paths) > 2:
            defining = self._resolver.defining(name)
            paths = tuple(path for path in paths if path in defining)
        units = filter(None, map(self._resolver.parsed, paths))
        return tuple(each for unit in units for each in self._top(unit, module.inner, name, by_wildcard))

    def _top(self, unit: Unit, inner: str, name: str, by_wildcard: bool) -> Meanings:
        """What a name means at the top level of a file or of a module inside it, seen from outside."""
        scope = unit.scope_named(inner)
        if scope is None:
            return ()
        rules, language = self._resolver.rules(unit), unit.language
        if not inner and (exported := self._exported(unit, name)):
            return exported if not by_wildcard or rules.offers(unit.path, name, None) else ()
        ordinals = unit.children.get((scope.ordinal, name), [])
        facts, wildcards = (
            [fact for fact in table.get(scope, ()) if fact.exported or language.imports_reexport]
            for table in (
                self._resolver.names.imports_named(unit, name),
                self._resolver.names.imports_named(unit, "*"),
            )
        )
        if by_wildcard:
            ordinals = [each for each in ordinals if rules.offers(unit.path, name, unit.definitions[each])]
            if not rules.offers(unit.path, name, None):
                facts = wildcards = []
        own = [SymbolId(unit.path, ordinal) for ordinal in ordinals]
        found = self._resolver.names.ranked(unit, own, facts)
        # In `mod a; pub use a::*`, the module does not hide its function `a`.
        is_open = not self._resolver.overloads.for_use(unit, found, True)
        return found + self.offered(unit, wildcards, name) if is_open else found

    def _exported(self, unit: Unit, name: str) -> Meanings:
        for row in unit.rows(name, Role.EXPORT)[-1:]:
            binding = unit.binding(row)
            found = self._resolver.inference.denoted(unit, binding.value_start, binding.value_end)
            if found or (-1, name) not in unit.children:
                return found or (Variable(unit.path, row),)
        return ()
