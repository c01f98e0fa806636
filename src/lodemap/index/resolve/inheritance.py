"""Find the bases, overrides and implementations of a definition, which is given as `(path, ordinal)`."""

from lodemap.index.resolve.file.types import SymbolId, symbol_of
from lodemap.index.resolve.resolver import Resolver, resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.uses import TYPE_KINDS


def bases(snapshot: Snapshot, path: str, ordinal: int) -> list[SymbolId]:
    """The direct bases of a type that are in the tree."""
    return list(filter(None, map(symbol_of, resolver_of(snapshot).hierarchy.bases(SymbolId(path, ordinal)))))


def inherited(snapshot: Snapshot, path: str, ordinal: int, name: str) -> list[SymbolId]:
    """The definitions of a member of a type, whether the type declares it or inherits it."""
    resolver, container = resolver_of(snapshot), SymbolId(path, ordinal)
    if resolver.program.definition(container).kind not in TYPE_KINDS | {"type"}:
        return []
    found = resolver.members.member(container, name, resolver.program.unit(path))
    return [each for each in found if isinstance(each, SymbolId)]


def overridden(snapshot: Snapshot, path: str, ordinal: int) -> list[SymbolId]:
    """The members of the ancestors that a member replaces or implements, nearest first."""
    resolver, member = resolver_of(snapshot), SymbolId(path, ordinal)
    container, name = resolver.hierarchy.declaring_type(member), resolver.program.definition(member).name
    if not container:
        return []
    if resolver.program.unit(path).language.structural:
        return [
            other
            for other, interface in _same_named_members(resolver, member)
            if resolver.program.definition(interface).kind == "interface"
            and _satisfies(resolver, container, interface)
        ]
    found = (
        each
        for ancestor in resolver.hierarchy.linearization(container)[1:]
        for each in resolver.members.own(ancestor, name)
    )
    return [each for each in found if isinstance(each, SymbolId) and _is_alike(resolver, member, each)]


def overrides(snapshot: Snapshot, path: str, ordinal: int) -> list[SymbolId]:
    """The members of other types that replace or implement a member."""
    resolver, member = resolver_of(snapshot), SymbolId(path, ordinal)
    container = resolver.hierarchy.declaring_type(member)
    if not container:
        return []
    same_named = _same_named_members(resolver, member)
    if _is_structural_interface(resolver, container):
        return [other for other, owner in same_named if _satisfies(resolver, owner, container)]
    return [
        other
        for other, owner in same_named
        if container in resolver.hierarchy.linearization(owner) and _is_alike(resolver, member, other)
    ]


def implicit_implementations(snapshot: Snapshot, path: str, ordinal: int) -> list[SymbolId]:
    """The types that implement an interface just by having its methods, as in Go."""
    resolver, interface = resolver_of(snapshot), SymbolId(path, ordinal)
    if not _is_structural_interface(resolver, interface):
        return []
    methods = _methods(resolver, interface)
    owners = {owner for method in methods for _, owner in _same_named_members(resolver, method)}
    return sorted(owner for owner in owners if _satisfies(resolver, owner, interface))


def _same_named_members(resolver: Resolver, member: SymbolId) -> list[tuple[SymbolId, SymbolId]]:
    """The members of other types with the same name, each with its type."""
    own = resolver.hierarchy.declaring_type(member)
    pairs = (
        (other, resolver.hierarchy.declaring_type(other))
        for other in resolver.program.defined(resolver.program.definition(member).name)
    )
    return [(other, container) for other, container in pairs if container and container != own]


def _is_structural_interface(resolver: Resolver, symbol: SymbolId) -> bool:
    return (
        resolver.program.unit(symbol.path).language.structural
        and resolver.program.definition(symbol).kind == "interface"
    )


def _methods(resolver: Resolver, interface: SymbolId) -> list[SymbolId]:
    found = []
    for path, ordinal in resolver.hierarchy.linearization(interface):
        definitions = resolver.program.snapshot.definitions(path)
        for member in range(ordinal + 1, len(definitions)):
            if definitions[member].parent != ordinal:
                break
            found.append(SymbolId(path, member))
    return found


def _satisfies(resolver: Resolver, concrete: SymbolId, interface: SymbolId) -> bool:
    """Whether a type has every method of an interface, by name and number of parameters only."""
    unit = resolver.program.unit(concrete.path)
    if resolver.program.definition(concrete).kind not in (TYPE_KINDS | {"type"}) - {"interface"}:
        return False
    return unit.language.structural and all(
        any(
            isinstance(found, SymbolId) and resolver.program.arity(found) == resolver.program.arity(method)
            for found in resolver.members.member(concrete, resolver.program.definition(method).name, unit)
        )
        for method in _methods(resolver, interface)
    )


def _is_alike(resolver: Resolver, member: SymbolId, other: SymbolId) -> bool:
    return not resolver.program.unit(member.path).language.overloads or resolver.overloads.are_alike(
        member, other
    )
