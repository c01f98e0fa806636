"""Bases, overrides and implementations of a definition, by `(path, ordinal)`."""

from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.members import symbol_of
from lodemap.index.resolve.resolver import Resolver, resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.uses import TYPE_KINDS


def bases(snapshot: Snapshot, path: str, ordinal: int) -> list[SymbolId]:
    """The direct bases of a type that are in the tree."""
    return list(filter(None, map(symbol_of, resolver_of(snapshot).types.bases(SymbolId(path, ordinal)))))


def inherited(snapshot: Snapshot, path: str, ordinal: int, name: str) -> list[SymbolId]:
    """The definitions of a type's member, its own or those that it gets from a base."""
    resolver, holder = resolver_of(snapshot), SymbolId(path, ordinal)
    if resolver.definition(holder).kind not in TYPE_KINDS | {"type"}:
        return []
    found = resolver.types.member(holder, name, resolver.unit(path))
    return [each for each in found if isinstance(each, SymbolId)]


def overridden(snapshot: Snapshot, path: str, ordinal: int) -> list[SymbolId]:
    """The members of the ancestors that a member replaces or implements, nearest first."""
    resolver, member = resolver_of(snapshot), SymbolId(path, ordinal)
    holder, name = resolver.types.holder(member), resolver.definition(member).name
    if not holder:
        return []
    if resolver.unit(path).language.structural:
        return [
            other
            for other, interface in _namesakes(resolver, member)
            if resolver.definition(interface).kind == "interface" and _satisfies(resolver, holder, interface)
        ]
    found = (
        each for ancestor in resolver.types.lineage(holder)[1:] for each in resolver.types.own(ancestor, name)
    )
    return [each for each in found if isinstance(each, SymbolId) and _is_alike(resolver, member, each)]


def overrides(snapshot: Snapshot, path: str, ordinal: int) -> list[SymbolId]:
    """The members of other types that replace or implement a member."""
    resolver, member = resolver_of(snapshot), SymbolId(path, ordinal)
    holder = resolver.types.holder(member)
    if not holder:
        return []
    namesakes = _namesakes(resolver, member)
    if _is_structural_interface(resolver, holder):
        return [other for other, owner in namesakes if _satisfies(resolver, owner, holder)]
    return [
        other
        for other, owner in namesakes
        if holder in resolver.types.lineage(owner) and _is_alike(resolver, member, other)
    ]


def implicit_implementations(snapshot: Snapshot, path: str, ordinal: int) -> list[SymbolId]:
    """The types that have every method of an interface, in a language where that is enough."""
    resolver, interface = resolver_of(snapshot), SymbolId(path, ordinal)
    if not _is_structural_interface(resolver, interface):
        return []
    methods = _methods(resolver, interface)
    owners = {owner for method in methods for _, owner in _namesakes(resolver, method)}
    return sorted(owner for owner in owners if _satisfies(resolver, owner, interface))


def _namesakes(resolver: Resolver, member: SymbolId) -> list[tuple[SymbolId, SymbolId]]:
    """The members of other types with the same name, each with its type."""
    own = resolver.types.holder(member)
    pairs = (
        (other, resolver.types.holder(other)) for other in resolver.defined(resolver.definition(member).name)
    )
    return [(other, holder) for other, holder in pairs if holder and holder != own]


def _is_structural_interface(resolver: Resolver, symbol: SymbolId) -> bool:
    return resolver.unit(symbol.path).language.structural and resolver.definition(symbol).kind == "interface"


def _methods(resolver: Resolver, interface: SymbolId) -> list[SymbolId]:
    found = []
    for path, ordinal in resolver.types.lineage(interface):
        definitions = resolver.snapshot.definitions(path)
        for member in range(ordinal + 1, len(definitions)):
            if definitions[member].parent != ordinal:
                break
            found.append(SymbolId(path, member))
    return found


def _satisfies(resolver: Resolver, concrete: SymbolId, interface: SymbolId) -> bool:
    """By the names of the methods and their numbers of parameters; types are not compared."""
    unit = resolver.unit(concrete.path)
    if resolver.definition(concrete).kind not in (TYPE_KINDS | {"type"}) - {"interface"}:
        return False
    return unit.language.structural and all(
        any(
            isinstance(found, SymbolId) and resolver.arity(found) == resolver.arity(method)
            for found in resolver.types.member(concrete, resolver.definition(method).name, unit)
        )
        for method in _methods(resolver, interface)
    )


def _is_alike(resolver: Resolver, member: SymbolId, other: SymbolId) -> bool:
    return not resolver.unit(member.path).language.overloads or resolver.overloads.are_alike(member, other)
