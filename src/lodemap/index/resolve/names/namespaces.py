"""Find definitions by their fully qualified names, in languages such as Java where those are global."""

from collections.abc import Iterator
from itertools import chain
from typing import TypeGuard

from lodemap.index.resolve.file.notation import name_parts
from lodemap.index.resolve.file.types import Meaning, Meanings, Namespace, SymbolId
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.program import Program
from lodemap.parsers.uses import DECLARATION, NAMESPACE_KINDS


class Namespaces:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._full_names: dict[tuple[str, str], dict[str, list[SymbolId]]] = {}

    def in_namespace(self, namespace: Namespace, name: str, user: Unit) -> Meanings:
        """The definitions of `name` in a namespace. With none, `name` is taken as a nested namespace."""
        table = self.by_namespace(namespace.family, name)
        for reading in namespace.readings:
            if symbols := table.get(reading):
                paths = list(dict.fromkeys(symbol.path for symbol in symbols))
                if len(paths) > 1 or user.language.declares_ahead:
                    paths = list(self._program.rules(user).choose(user.path, paths))
                chosen = set(paths)
                if found := tuple(symbol for symbol in symbols if symbol.path in chosen):
                    return found
        return (
            Namespace(namespace.family, tuple(f"{each}.{name}".lstrip(".") for each in namespace.readings)),
        )

    def defined_by(self, meanings: Meanings, user: Unit) -> Meanings:
        """Replace each forward declaration, such as a C prototype, by its definition if the tree has one."""
        if not user.language.declares_ahead:
            return meanings
        found = (self._declared(each, user) if self._is_declaration(each) else (each,) for each in meanings)
        return tuple(dict.fromkeys(chain.from_iterable(found)))

    def _is_declaration(self, meaning: Meaning) -> TypeGuard[SymbolId]:
        return isinstance(meaning, SymbolId) and self._program.definition(meaning).kind == DECLARATION

    def _declared(self, declaration: SymbolId, user: Unit) -> Meanings:
        full_name = self.full_name(declaration)
        unit, name = self._program.unit(declaration.path), self._program.definition(declaration).name
        beside = (SymbolId(unit.path, ordinal) for ordinal in unit.ordinals[name])
        own = [
            each for each in beside if not self._is_declaration(each) and self.full_name(each) == full_name
        ]
        if own:
            return tuple(own)
        same = self.by_namespace(unit.family, name).get(full_name.rpartition(".")[0], ())
        others = [each for each in same if not self._is_declaration(each)]
        chosen = others and self._program.rules(user).choose(
            user.path, sorted({each.path for each in others})
        )
        return tuple(each for each in others if each.path in chosen) or (declaration,)

    def as_namespace(self, meaning: Meaning) -> Namespace | None:
        """The namespace that a meaning stands for, or None if it is not a namespace."""
        if isinstance(meaning, SymbolId) and self._program.definition(meaning).kind in NAMESPACE_KINDS:
            unit = self._program.unit(meaning.path)
            return Namespace(unit.family, (self.full_name(meaning),)) if unit.language.global_names else None
        return meaning if isinstance(meaning, Namespace) else None

    def by_namespace(self, family: str, name: str) -> dict[str, list[SymbolId]]:
        """The definitions of `name` in a family of languages, grouped by the full name of their container."""
        if (family, name) not in self._full_names:
            table = self._full_names[family, name] = {}
            for symbol in self._program.defined(name):
                unit = self._program.unit(symbol.path)
                definition = unit.definitions[symbol.ordinal]
                is_seen = self._program.rules(unit).offers(unit.path, name, definition)
                if unit.family == family and is_seen:
                    container = self.full_name(symbol).rpartition(".")[0]
                    table.setdefault(container, []).append(symbol)
                    if (
                        unit.language.open_enums
                        and definition.parent >= 0
                        and unit.definitions[definition.parent].kind == "enum"
                    ):
                        table.setdefault(container.rpartition(".")[0], []).append(symbol)
        return self._full_names[family, name]

    def full_name(self, symbol: SymbolId) -> str:
        unit = self._program.unit(symbol.path)
        package = unit.package(unit.own_scopes[symbol.ordinal].start)
        return ".".join(name_parts(f"{package}.{unit.definitions[symbol.ordinal].qualified_name}"))

    def around(self, unit: Unit, offset: int) -> tuple[str, ...]:
        """The namespaces around an offset, innermost first."""
        if not unit.language.global_names:
            return ()
        container = next(self._containers(unit, offset), unit.package(offset))
        parts = name_parts(container)
        if unit.language.flat_packages:
            return (".".join(parts), "")
        return tuple(".".join(parts[:length]) for length in range(len(parts), -1, -1))

    def _containers(self, unit: Unit, offset: int) -> Iterator[str]:
        for scope in unit.scopes.at(offset).outwards():
            if scope.ordinal >= 0 and scope.owner:
                yield self.full_name(SymbolId(unit.path, scope.ordinal)).rpartition(".")[0]
            elif scope.ordinal >= 0 and unit.definitions[scope.ordinal].kind in NAMESPACE_KINDS:
                yield self.full_name(SymbolId(unit.path, scope.ordinal))
