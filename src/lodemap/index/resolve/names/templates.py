"""Look up a name that a framework puts in scope: a view's helper, a component's member, or an auto-import."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.index.resolve.file.types import Meanings, SymbolId
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.names.exports import Exports
from lodemap.index.resolve.names.imports import DEFAULT_EXPORT
from lodemap.index.resolve.names.namespaces import Namespaces
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.upcalls import Later, MemberLookup
from lodemap.parsers.modules import Module
from lodemap.parsers.uses import ImportFact

if TYPE_CHECKING:
    from lodemap.parsers.languages.templates.frameworks import auto_imports, table
    from lodemap.parsers.languages.templates.frameworks.auto_imports import AutoImports
    from lodemap.parsers.languages.templates.frameworks.convention import Surroundings
else:
    auto_imports = lazy.module("lodemap.parsers.languages.templates.frameworks.auto_imports")
    table = lazy.module("lodemap.parsers.languages.templates.frameworks.table")


class TemplateNames:
    def __init__(
        self, program: Program, namespaces: Namespaces, exports: Exports, members: Later[MemberLookup]
    ) -> None:
        self._program = program
        self._namespaces = namespaces
        self._exports = exports
        self._members = members
        self._surroundings = cache(self._find_surroundings)

    @cached_property
    def auto_imports(self) -> AutoImports:
        return auto_imports.AutoImports(self._program.snapshot)

    def lookup(self, unit: Unit, name: str, offset: int) -> Meanings:
        """What a name means that no scope of the file binds; nothing if no framework supplies it."""
        surroundings = self._surroundings(unit.path)
        if surroundings and surroundings.covers(line := unit.line(offset)):
            found = self._around(surroundings, unit, name, line) or self.exposed(unit, name)
            return found or self.auto_imported(unit.path, name)
        return self.auto_imported(unit.path, name)

    def exposed(self, unit: Unit, name: str) -> Meanings:
        """The file's own definitions that a framework makes the members of its component."""
        surroundings = self._surroundings(unit.path)
        ordinals = unit.ordinals.get(name, ())
        own = (n for n in ordinals if surroundings and surroundings.exposes(unit.definitions[n]))
        return tuple(SymbolId(unit.path, ordinal) for ordinal in own)

    def imported(self, unit: Unit, fact: ImportFact) -> Meanings:
        """What an import binds from the module that a framework generates out of its auto-imports."""
        return self.auto_imported(unit.path, fact.member) if fact.module == auto_imports.ALL_IMPORTS else ()

    def auto_imported(self, path: str, name: str) -> Meanings:
        """The export that the file at `path` can use under `name` with no import."""
        if not self.auto_imports.covers(path):
            return ()
        exports = self.auto_imports.exports(path, name, self._program.defining(name))
        found = (
            self._exports.declared_in(Module((file,)), export, export != DEFAULT_EXPORT)
            for file, export in exports
        )
        return next(filter(None, found), ())

    def _around(self, surroundings: Surroundings, unit: Unit, name: str, line: int) -> Meanings:
        if (place := surroundings.owner(name, line)) and (owner := self._class_at(*place)):
            members = self._members().member(owner, name, unit)
            if members and isinstance(members[0], SymbolId):
                return members
        if not unit.language.global_names:
            return ()
        seen = tuple(
            symbol
            for container, symbols in self._namespaces.by_namespace(unit.family, name).items()
            for symbol in symbols
            if surroundings.sees(symbol.path, self._program.definition(symbol), container)
        )
        # Which of several definitions wins depends on the order in which they are loaded.
        return seen if len(set(map(self._namespaces.full_name, seen))) == 1 else ()

    def _find_surroundings(self, path: str) -> Surroundings | None:
        file = self._program.snapshot.file(path)
        kind = table.SURROUNDINGS.get(file.language) if file else None
        return kind(self._program.snapshot, path) if kind else None

    def _class_at(self, path: str, line: int) -> SymbolId | None:
        definitions = enumerate(self._program.snapshot.definitions(path))
        classes = (n for n, each in definitions if each.kind == "class" and each.end_line >= line)
        return next((SymbolId(path, ordinal) for ordinal in classes), None)
