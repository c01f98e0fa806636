"""Decide whether an occurrence of a name surely means something other than the target.

Such occurrences are counted and not listed, so every doubtful case is left to be a mention.
"""

import re
from collections.abc import Iterable
from functools import cached_property

from lodemap.index.resolve.file.notation import name_parts
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import External, Namespace, SymbolId
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.inheritance import overridden
from lodemap.index.resolve.resolver import Resolver
from lodemap.parsers.uses import Binding, ImportFact, Role, Source
from lodemap.workspace import file_roles

_LOCAL_MODULE = re.compile(r"[./~#$]|@/")


class Namesakes:
    """The other meanings of `name`. `own` is the definition that is asked about, if the tree has one."""

    def __init__(self, resolver: Resolver, name: str, own: SymbolId | None = None) -> None:
        self._resolver, self._program, self._name, self._own = resolver, resolver.program, name, own
        self._own_folders = set(re.split(r"[/.]", own.path)[:-1]) if own else set()

    def explains(self, unit: Unit, offset: int, site: Site | None) -> bool:
        """Whether the name at an offset is a definition's own, or a use of something else."""
        if (defined := self._definition_at(unit, offset)) is not None:
            return defined == self._own or self._is_independent(defined)
        if (row := unit.declared_at(offset)) is not None:
            return self._is_own_value(unit, unit.binding(row))
        if site is None:
            facts = [each for each in unit.imports_at(offset) if self._name in (each.member, each.alias)]
            return bool(facts) and all(self._imports_another(unit, fact) for fact in facts)
        targets = self._resolver.uses.targets(unit, site)
        if targets is None:
            return False
        if targets:
            # A base's property may be the target at run time. For a call, the links have settled that.
            may_dispatch = not site.is_call and not self._bases.isdisjoint(targets)
            return not may_dispatch and all(map(self._is_independent, targets))
        if facts := unit.imports_at(offset):
            return all(self._imports_another(unit, fact) for fact in facts)
        if site.receiver:
            return self._has_outside_receiver(unit, site)
        bound = innermost_binding(self._resolver, unit, site.name, offset)
        return bool(bound) and all(
            self._is_own_value(unit, each) if isinstance(each, Binding) else self._imports_another(unit, each)
            for each in bound
        )

    @cached_property
    def _bases(self) -> set[SymbolId]:
        return set(overridden(self._program.snapshot, *self._own)) if self._own else set()

    def _definition_at(self, unit: Unit, offset: int) -> SymbolId | None:
        """The definition whose name is at an offset. Without a grammar, only the name's line is known."""
        ordinal = unit.definition_at(offset)
        if ordinal < 0 or unit.definitions[ordinal].name != self._name:
            row = unit.declared_at(offset)
            meaning = None if row is None else unit.meaning(row)
            return meaning if isinstance(meaning, SymbolId) else None
        start = unit.name_start(ordinal)
        is_name = unit.source.find(self._name.encode(), start) == offset
        return SymbolId(unit.path, ordinal) if is_name else None

    def _is_independent(self, symbol: SymbolId) -> bool:
        """Whether a definition is a thing of its own. A heading names a thing, and defines none."""
        if self._program.definition(symbol).kind == "section" or self._is_twin(symbol):
            return False
        found = self._program.binding(symbol)
        return not found or self._is_own_value(*found)

    def _is_twin(self, symbol: SymbolId) -> bool:
        """Whether a definition stands for the target in a file of its name, as in `a.d.ts` beside `a.js`."""
        own, definition = self._own, self._program.definition
        if not own or symbol.path == own.path:
            return False
        is_beside = _without_extensions(symbol.path) == _without_extensions(own.path)
        return is_beside and definition(symbol).qualified_name == definition(own).qualified_name

    def _is_own_value(self, unit: Unit, binding: Binding) -> bool:
        """Whether a variable is more than another name for a member, as in `const { total } = cart`."""
        if binding.role == Role.OUTER or binding.source == Source.WHOLE:
            return False
        return binding.role != Role.PARAMETER or not self._may_take_fixture(unit)

    def _may_take_fixture(self, unit: Unit) -> bool:
        """Whether a file's parameters may be given the target's result, by its name."""
        if not (self._own and unit.language.fixture_files):
            return False
        own, user = (self._program.snapshot.file(path) for path in (self._own.path, unit.path))
        kind = self._program.definition(self._own).kind
        if not (own and user and user.role is file_roles.Role.TEST and own.language == user.language):
            return False
        return kind == "function" or (kind == "method" and own.role is user.role)

    def _imports_another(self, unit: Unit, fact: ImportFact) -> bool:
        """Whether an import brings in another definition, or a library's.

        A module that was not found but is spelt like the target's file or folder may be the target's.
        """
        meanings = self._resolver.imports.imported(unit, fact)
        if not all(isinstance(each, External | Namespace) for each in meanings):
            symbols = [each for each in meanings if isinstance(each, SymbolId)]
            return self._own not in symbols and all(map(self._is_independent, symbols))
        is_alike = re.split(r"[/.:\\]", fact.module)[-1] in self._own_folders
        return is_outside(self._resolver, unit, fact) and (unit.language.global_names or not is_alike)

    def _has_outside_receiver(self, unit: Unit, site: Site) -> bool:
        """Whether a member belongs to a string, to a library's base class, or to a library's module.

        A library's object does not count, since it may hold the tree's names, as Django's `settings` does.
        """
        receiver, language = unit.text(*site.receiver or (0, 0)), unit.language
        if receiver.endswith(("'", '"')):
            return not (language.extension_methods or language.open_types or language.functions_construct)
        if receiver.partition("(")[0] in language.super_names:
            return True
        bound = innermost_binding(self._resolver, unit, receiver, site.start)
        return bool(bound) and all(
            isinstance(each, ImportFact)
            and (not each.member or language.global_names)
            and is_outside(self._resolver, unit, each)
            and self._imports_another(unit, each)
            for each in bound
        )


def _without_extensions(path: str) -> str:
    return re.sub(r"\.[^/]*$", "", path)


def innermost_binding(resolver: Resolver, unit: Unit, name: str, offset: int) -> list[Binding | ImportFact]:
    """The imports of a name in the innermost scope that binds it or, if it has none, its declarations."""
    bound, imported = unit.bound(name), resolver.imports.imports_named(unit, name)
    for scope in unit.scopes.at(offset).outwards() if bound or imported else ():
        found: Iterable[Binding | ImportFact] = imported.get(scope) or map(unit.binding, bound.get(scope, ()))
        if bindings := list(found):
            return bindings
    return []


def is_outside(resolver: Resolver, unit: Unit, fact: ImportFact) -> bool:
    """Whether an import names a library, and not a file or a definition of the tree."""
    rules, head = resolver.program.rules(unit), "".join(name_parts(fact.module)[:1])
    if _LOCAL_MODULE.match(fact.module) or head in unit.language.relative_modules:
        return False
    if rules.locate(unit.path, fact.module) or rules.root(unit.path, head):
        return False
    return all(isinstance(each, External | Namespace) for each in resolver.imports.imported(unit, fact))
