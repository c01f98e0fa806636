"""All the routes of a tree, and those of one definition. A tree pays only for the frameworks that it uses."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.routes.declared import Declared, Lines, Route
from lodemap.index.routes.frameworks import frameworks_of
from lodemap.index.routes.sources import Sources
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.modules import import_words
from lodemap.parsers.routing.framework import METHODS, Framework
from lodemap.parsers.uses import import_key
from lodemap.workspace.paths import name_of


def table_of(snapshot: Snapshot) -> Table:
    return snapshot.memoised(Table, lambda: Table(snapshot))


class Table:
    def __init__(self, snapshot: Snapshot) -> None:
        self.sources = Sources(snapshot)
        self._snapshot, self._program = snapshot, self.sources.program
        self._by_name: dict[str, Declared] = {}
        self._in_use = cache(self._used_by)

    def _used_by(self, language: str) -> list[Declared]:
        return [self._declared(each) for each in frameworks_of(language) if self._is_used(each)]

    def _is_used(self, framework: Framework) -> bool:
        return not framework.markers or any(map(self._snapshot.mentioning, framework.markers))

    def _declared(self, framework: Framework) -> Declared:
        if framework.name not in self._by_name:
            self._by_name[framework.name] = Declared(self.sources, framework)
        return self._by_name[framework.name]

    def _for_file(self, path: str) -> list[Declared]:
        file = self._snapshot.file(path)
        return self._in_use(file.language) if file and self.sources.serves(path) else []

    @cached_property
    def by_framework(self) -> list[tuple[Framework, list[Route]]]:
        """The frameworks that have routes here, by name, each with its routes."""
        used = {
            each.framework.name: each
            for language in self._snapshot.languages()
            for each in self._in_use(language)
        }
        found = [(used[name].framework, _routes(used[name], used[name].candidates)) for name in sorted(used)]
        return [each for each in found if each[1]]

    @cached_property
    def routes(self) -> list[Route]:
        """In the order of their declarations."""
        found = dict.fromkeys(route for _, routes in self.by_framework for route in routes)
        return sorted(found, key=lambda route: route.declared)

    def handled_at(self, path: str, first: int, last: int) -> list[Route]:
        """The routes whose handler has no name, and has one of these lines."""
        return [
            route
            for declared in self._for_file(path)
            if declared.has_unnamed_handlers(path)
            for route in declared.routes_in(path)
            if isinstance(lines := route.handler, Lines) and lines.path == path
            if lines.first <= last and first <= lines.last
        ]

    def handled_by(self, symbol: SymbolId) -> list[Route]:
        """The routes of a function, or of a class of handlers. Only files that may name it are read."""
        return [
            route
            for declared in self._for_file(symbol.path)
            for path in sorted(self._naming(declared, symbol))
            if declared.gives_routes_to(path, symbol)
            for route in declared.routes_in(path)
            if symbol in (route.handler, route.owner)
        ]

    def _naming(self, declared: Declared, symbol: SymbolId) -> Iterable[str]:
        framework, definition = declared.framework, self._program.definition(symbol)
        owner = self.sources.resolver.hierarchy.declaring_type(symbol)
        # A string may name its class, or a declaration may name a subclass that inherits it.
        is_by_convention = owner and (
            (framework.plain_views and definition.name.upper() in METHODS)
            or any(definition.name == each.member for each in framework.actions)
        )
        if is_by_convention or (framework.controllers and re.search(framework.controllers, symbol.path)):
            return declared.candidates
        names = [definition.name, *([self._program.definition(owner).name] if owner else [])]
        # An importer may give a default export any name.
        if self._program.unit(symbol.path).language.module_values:
            names += map(import_key, import_words(name_of(symbol.path).rpartition(".")[0])[-1:])
        others = {path for name in names for path in self._program.mentioning(name)} - {symbol.path}
        return {symbol.path, *(others and others & declared.candidates)}


def _routes(declared: Declared, paths: Iterable[str]) -> list[Route]:
    return [route for path in sorted(paths) for route in declared.routes_in(path)]
