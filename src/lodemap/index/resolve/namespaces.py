"""Definitions by their full names, for languages where any file can reach them so."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, TypeGuard

from lodemap.index.resolve.file.notation import name_parts
from lodemap.index.resolve.file.types import Meaning, Meanings, Namespace, SymbolId
from lodemap.index.resolve.file.unit import Unit
from lodemap.parsers.uses import DECLARATION, NAMESPACE_KINDS

if TYPE_CHECKING:
    from lodemap.index.resolve.resolver import Resolver


class Namespaces:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._full_names: dict[tuple[str, str], dict[str, list[SymbolId]]] = {}

    def in_namespace(self, namespace: Namespace, name: str, asker: Unit) -> Meanings:
        """The definitions with that full name; failing those, a longer namespace."""
        table = self.by_namespace(namespace.family, name)
        for reading in namespace.readings:
            if symbols := table.get(reading):
                paths = list(dict.fromkeys(symbol.path for symbol in symbols))
                if len(paths) > 1 or asker.language.declares_ahead:
                    paths = list(self._resolver.rules(asker).choose(asker.path, paths))
                chosen = set(paths)
                if found := tuple(symbol for symbol in symbols if symbol.path in chosen):
                    return found
        return (
            Namespace(namespace.family, tuple(f"{each}.{name}".lstrip(".") for each in namespace.readings)),
        )

    def defined_by(self, meanings: Meanings, asker: Unit) -> Meanings:
        """The meanings, with each declaration replaced by what it declares, where that is in the tree."""
        if not asker.language.declares_ahead:
            return meanings
        found = (self._declared(each, asker) if self._is_declaration(each) else (each,) for each in meanings)
        return tuple(dict.fromkeys(chain.from_iterable(found)))

    def _is_declaration(self, meaning: Meaning) -> TypeGuard[SymbolId]:
        return isinstance(meaning, SymbolId) and self._resolver.definition(meaning).kind == DECLARATION

    def _declared(self, declaration: SymbolId, asker: Unit) -> Meanings:
        resolver, full_name = self._resolver, self.full_name(declaration)
        unit, name = resolver.unit(declaration.path), resolver.definition(declaration).name
        beside = (SymbolId(unit.path, ordinal) for ordinal in unit.ordinals[name])
        own = [
            each for each in beside if not self._is_declaration(each) and self.full_name(each) == full_name
        ]
        if own:
            return tuple(own)
        same = self.by_namespace(unit.family, name).get(full_name.rpartition(".")[0], ())
        others = [each for each in same if not self._is_declaration(each)]
        chosen = others and resolver.rules(asker).choose(asker.path, sorted({each.path for each in others}))
        return tuple(each for each in others if each.path in chosen) or (declaration,)

    def as_namespace(self, meaning: Meaning) -> Namespace | None:
        """The namespace that a meaning is, or is one declaration of."""
        if isinstance(meaning, SymbolId) and self._resolver.definition(meaning).kind in NAMESPACE_KINDS:
            unit = self._resolver.unit(meaning.path)
            return Namespace(unit.family, (self.full_name(meaning),)) if unit.language.global_names else None
        return meaning if isinstance(meaning, Namespace) else None

    def by_namespace(self, family: str, name: str) -> dict[str, list[SymbolId]]:
        """The definitions of `name` in a family of languages, by the full name of what holds them."""
        if (family, name) not in self._full_names:
            table = self._full_names[family, name] = {}
            for symbol in self._resolver.defined(name):
                unit = self._resolver.unit(symbol.path)
                definition = unit.definitions[symbol.ordinal]
                is_seen = self._resolver.rules(unit).offers(unit.path, name, definition)
                if unit.family == family and is_seen:
                    holder = self.full_name(symbol).rpartition(".")[0]
                    table.setdefault(holder, []).append(symbol)
                    if (
                        unit.language.open_enums
                        and definition.parent >= 0
                        and unit.definitions[definition.parent].kind == "enum"
                    ):
                        table.setdefault(holder.rpartition(".")[0], []).append(symbol)
        return self._full_names[family, name]

    def full_name(self, symbol: SymbolId) -> str:
        unit = self._resolver.unit(symbol.path)
        package = unit.package(unit.own_scopes[symbol.ordinal].start)
        return ".".join(name_parts(f"{package}.{unit.definitions[symbol.ordinal].qualified_name}"))

    def around(self, unit: Unit, offset: int) -> tuple[str, ...]:
        """The namespaces around an offset, innermost first."""
        if not unit.language.global_names:
            return ()
        holder = next(self._containers(unit, offset), unit.package(offset))
        parts = name_parts(holder)
        if unit.language.flat_packages:
            return (".".join(parts), "")
        return tuple(".".join(parts[:length]) for length in range(len(parts), -1, -1))

    def _containers(self, unit: Unit, offset: int) -> Iterator[str]:
        for scope in unit.scopes.at(offset).outwards():
            if scope.ordinal >= 0 and scope.owner:
                yield self.full_name(SymbolId(unit.path, scope.ordinal)).rpartition(".")[0]
            elif scope.ordinal >= 0 and unit.definitions[scope.ordinal].kind in NAMESPACE_KINDS:
                yield self.full_name(SymbolId(unit.path, scope.ordinal))
