"""The names that a file binds, by scope. A binding is identified by its row in the stored table."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from lodemap.index.resolve.file.definitions import Layout
from lodemap.index.resolve.file.scopes import Scope, ScopeKind, ScopeTree
from lodemap.index.resolve.file.types import SymbolId, Variable
from lodemap.parsers.uses import Binding, Role

_MEMBER_ROLES = frozenset(role.value for role in (Role.FIELD, Role.EXPORT, Role.ENTRY))
"""These bind a name in a type, a module or an object, and not in a scope."""
_RENAMED = re.compile(rb"(?<![\w$])([\w$]++) ?: ?\Z")


class Bindings(Layout):
    @cached_property
    def _bindings(self) -> list[Sequence[int]]:
        return self.columns("binding", len(Binding._fields))

    @cached_property
    def _bound(self) -> dict[str, dict[Scope, list[int]]]:
        return {}

    def binding(self, row: int) -> Binding:
        return Binding(*[column[row] for column in self._bindings])

    def binding_of(self, ordinal: int) -> int | None:
        """The row of the binding that gives a definition its type and value."""
        return self._declared.get(self.name_start(ordinal))

    def rows(self, name: str, role: Role) -> list[int]:
        roles = self._bindings[2]
        return [row for row in self._rows.get(name.encode(), ()) if roles[row] == role]

    def meaning(self, row: int) -> SymbolId | Variable:
        ordinal = self._named_at.get(self._bindings[0][row])
        return Variable(self.path, row) if ordinal is None else SymbolId(self.path, ordinal)

    def bound(self, name: str) -> dict[Scope, list[int]]:
        """The rows that bind `name`, in source order, by the scope that they bind it in."""
        if name not in self._bound:
            found = self._bound[name] = {}
            starts, _, roles, type_starts, *_ = self._bindings
            for row in sorted(self._rows.get(name.encode(), ()), key=starts.__getitem__):
                place = type_starts[row] if roles[row] == Role.NARROWED else starts[row]
                if roles[row] not in _MEMBER_ROLES and (scope := self._binder(place)):
                    found.setdefault(scope, []).append(row)
            for scope in [scope for scope in found if roles[found[scope][0]] == Role.OUTER and scope.parent]:
                del found[scope]
        return self._bound[name]

    def parameters(self, scope: Scope) -> list[int]:
        """The rows of the parameters, or type parameters, of a scope, in order."""
        return self._parameters.get(scope, [])

    def value_parameters(self, ordinal: int) -> list[int]:
        """The rows of a function's ordinary parameters, without type parameters or the receiver."""
        name_start = self.name_start(ordinal)
        bracket = self.source.find(b"(", name_start, self.own_scopes[ordinal].end)
        result = self.binding(row) if (row := self.binding_of(ordinal)) is not None else None
        results = range(result.type_start, result.type_end) if result else ()
        rows = [(row, self.binding(row)) for row in self.parameters(self.placed(ordinal))]
        return [
            row
            for row, binding in rows
            if binding.start > bracket
            and binding.start not in results
            and self.text(binding.start, binding.end) not in self.language.self_names
        ]

    def completed(self, rows: list[int], offset: int, limit: int) -> list[int]:
        """The last `limit` of `rows` whose declarations end before an offset, latest first."""
        starts, ends, _, type_starts, type_ends, _, value_starts, value_ends = self._bindings
        last = bisect_right(rows, offset, key=starts.__getitem__)
        return [
            row
            for row in reversed(rows[max(last - limit, 0) : last])
            if ends[row] <= offset
            and not type_starts[row] <= offset < type_ends[row]
            and not value_starts[row] <= offset < value_ends[row]
        ]

    def reaching(self, rows: list[int], offset: int) -> list[int]:
        """Of a variable's assignments, latest first, those whose value it may still have at an offset.

        An assignment that is indented further than the use is taken to be in a branch that may not run.
        """
        depth, starts = self.indentation(offset), self._bindings[0]
        certain = (place for place, row in enumerate(rows) if self.indentation(starts[row]) <= depth)
        return rows[: next(certain, len(rows)) + 1]

    def exported_as(self, value_end: int) -> list[str]:
        """The names under which the expression that ends at an offset is exported."""
        return self._exports.get(value_end, [])

    @cached_property
    def _exports(self) -> dict[int, list[str]]:
        found = defaultdict(list)
        for row, role in enumerate(self._bindings[2]):
            if role == Role.EXPORT:
                binding = self.binding(row)
                found[binding.value_end].append(self.text(binding.start, binding.end))
        return dict(found)

    def bindings_around(self, offset: int, *, in_type: bool = False) -> Iterator[Binding]:
        """The bindings whose value, or else whose type, includes an offset, innermost first."""
        around = (self._types if in_type else self._values).at(offset).outwards()
        return (self.binding(each.ordinal) for each in around if each.ordinal >= 0)

    @cached_property
    def _values(self) -> ScopeTree:
        return self._nested(*self._bindings[6:8])

    @cached_property
    def _types(self) -> ScopeTree:
        return self._nested(*self._bindings[3:5])

    def _nested(self, starts: Sequence[int], ends: Sequence[int]) -> ScopeTree:
        """One range of each binding, as scopes whose `ordinal` is the row of the binding."""
        ranges = enumerate(zip(starts, ends, strict=True))
        scopes = [Scope(start, end, ScopeKind.VALUE, row) for row, (start, end) in ranges if end]
        return ScopeTree(len(self.source), scopes)

    def member_taken(self, binding: Binding) -> str:
        """The member that a name in a pattern stands for: `a` in both `{ a }` and `{ a: b }`."""
        key = _RENAMED.search(self.source, max(binding.start - 80, 0), binding.start)
        return self.text(*key.span(1) if key else (binding.start, binding.end))

    def declares(self, offset: int) -> bool:
        return offset in self._declared

    def declared_at(self, offset: int) -> int | None:
        return self._declared.get(offset)

    def _binder(self, name_start: int) -> Scope | None:
        scope = self.scopes.at(name_start)
        ordinal = self._named_at.get(name_start)
        if ordinal is None:
            return scope.binder()
        own = self.own_scopes[ordinal]
        binder = (own.parent or own).binder()
        is_member = (
            self.definitions[ordinal].kind in ("method", "field") and binder.kind is not ScopeKind.TYPE
        )
        return None if own.owner or is_member else binder

    @cached_property
    def _rows(self) -> dict[bytes, list[int]]:
        found, source = defaultdict(list), self.source
        starts, ends, *_ = self._bindings
        for row, (start, end) in enumerate(zip(starts, ends, strict=True)):
            found[source[start:end]].append(row)
        return dict(found)

    @cached_property
    def _declared(self) -> dict[int, int]:
        starts, _, roles, *_ = self._bindings
        return {start: row for row, start in enumerate(starts) if roles[row] not in _MEMBER_ROLES}

    @cached_property
    def _named_at(self) -> dict[int, int]:
        return {start: ordinal for ordinal, start in enumerate(self._extents[2])}

    @cached_property
    def _parameters(self) -> dict[Scope, list[int]]:
        found = defaultdict(list)
        roles = self._bindings[2]
        for start, row in sorted(self._declared.items()):
            if roles[row] == Role.PARAMETER:
                scope = self.scopes.at(start).binder()
                found[self.function_of(scope) if scope.kind is ScopeKind.FUNCTION else scope].append(row)
        return dict(found)
