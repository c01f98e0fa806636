"""The tree of a file's scopes: its definitions, blocks and anonymous functions."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from lodemap.parsers.uses import FUNCTION_KINDS, NAMESPACE_KINDS, TYPE_KINDS


class ScopeKind(Enum):
    FILE = auto()
    NAMESPACE = auto()
    TYPE = auto()
    FUNCTION = auto()
    BLOCK = auto()
    VALUE = auto()
    """A definition that binds no names of its own, such as a variable."""


SCOPE_KINDS = (
    dict.fromkeys(FUNCTION_KINDS, ScopeKind.FUNCTION)
    | dict.fromkeys(TYPE_KINDS | {"type"}, ScopeKind.TYPE)
    | dict.fromkeys(NAMESPACE_KINDS, ScopeKind.NAMESPACE)
)


@dataclass(slots=True, eq=False)
class Scope:
    start: int
    end: int
    kind: ScopeKind
    ordinal: int = -1
    """The index of the definition that opens this scope, or -1."""
    owner: tuple[int, int] | None = None
    """For a method or an extension block outside its type's body: the range of that type's name."""
    parent: Scope | None = None

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def binder(self) -> Scope:
        """The nearest scope, from this one outwards, that can bind names."""
        scope = self
        while scope.kind is ScopeKind.VALUE and scope.parent:
            scope = scope.parent
        return scope


class ScopeTree:
    def __init__(self, size: int, scopes: list[Scope]) -> None:
        """Of two scopes with one range, the earlier in `scopes` is the outer."""
        self.file = Scope(-1, size + 1, ScopeKind.FILE)
        self._scopes = [self.file, *sorted(scopes, key=lambda scope: (scope.start, -scope.end))]
        self._starts = [scope.start for scope in self._scopes]
        current = self.file
        for scope in self._scopes[1:]:
            while current.parent and (current.end < scope.end or _share_a_declaration(current, scope)):
                current = current.parent
            scope.parent, current = current, scope

    def at(self, offset: int) -> Scope:
        scope = self._scopes[bisect_right(self._starts, offset) - 1]
        while scope.end <= offset and scope.parent:
            scope = scope.parent
        return scope


def _share_a_declaration(first: Scope, second: Scope) -> bool:
    return second.ordinal >= 0 and first.start == second.start and first.end == second.end
