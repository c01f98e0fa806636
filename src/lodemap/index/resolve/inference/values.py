"""Infer the type of a variable, an alias or a function's result from its declaration."""

from collections.abc import Iterable

from lodemap.index.resolve.file.notation import is_nothing, split
from lodemap.index.resolve.file.types import (
    EXTERNAL,
    Either,
    External,
    Generated,
    Meaning,
    Meanings,
    ObjectLiteral,
    Signature,
    SymbolId,
    Value,
    Variable,
    symbol_of,
)
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.types.annotations import Annotations
from lodemap.index.resolve.types.hierarchy import Hierarchy
from lodemap.index.resolve.types.members import Members
from lodemap.index.resolve.upcalls import CallbackTypes, ExpressionTypes, Later
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS, VALUE_KINDS, Binding, Role, Source

_TYPE_ONLY_KINDS = ("interface", "type")
_MEMBER_HOLDING_KINDS = TYPE_KINDS | {"type"}
_MAX_RESULTS = 6


class Values:
    def __init__(
        self,
        program: Program,
        hierarchy: Hierarchy,
        members: Members,
        annotations: Annotations,
        expressions: Later[ExpressionTypes],
        callbacks: Later[CallbackTypes],
    ) -> None:
        self.memo = program.memo
        self._program = program
        self._hierarchy = hierarchy
        self._members = members
        self._annotations = annotations
        self._expressions = expressions
        self._callbacks = callbacks

    def of(self, meanings: Meanings) -> Value | None:
        """The value of a name. A binding with a declared type is preferred, and one to null comes last."""
        if len(meanings) > 1:
            meanings = tuple(sorted(meanings, key=self._preference))
        for meaning in meanings:
            if isinstance(meaning, Variable):
                return self._bound(self._program.unit(meaning.path), meaning.row)
            if isinstance(meaning, SymbolId) and self._program.definition(meaning).kind in VALUE_KINDS:
                held = self.stated(meaning)
                return meaning if held is None or self._is_own_literal(meaning, held) else held
            return self._of_generated(meaning) if isinstance(meaning, Generated) else meaning
        return None

    @recursive(None)
    def implicit(self, unit: Unit, offset: int) -> Value | None:
        return self._callbacks().implicit(unit, offset)

    def is_variable(self, meaning: Meaning) -> bool:
        if isinstance(meaning, SymbolId):
            return self._program.definition(meaning).kind in VALUE_KINDS
        return isinstance(meaning, Variable)

    def _of_generated(self, method: Generated) -> Signature | None:
        if method.accessor.returns == "owner":
            return Signature((), method.owner)
        is_getter = method.accessor.returns == "value"
        return Signature((), self.stated(method.source)) if method.source and is_getter else None

    def _preference(self, meaning: Meaning) -> int:
        if isinstance(meaning, SymbolId):
            kind = self._program.definition(meaning).kind
            if kind not in VALUE_KINDS:
                return 3 if kind in _TYPE_ONLY_KINDS else 1
        found = self._program.binding(meaning)
        if not found:
            return 1
        unit, binding = found
        if binding.type_end:
            return 0
        return 2 if is_nothing(unit.text(binding.value_start, binding.value_end)) else 1

    def _is_own_literal(self, symbol: SymbolId, held: Value) -> bool:
        """Whether a variable is an object literal, whose members are defined inside it."""
        found = self._program.binding(symbol) if isinstance(held, ObjectLiteral) else None
        return bool(found and found[0].source.startswith(b"{", found[1].value_start))

    def either(self, values: Iterable[Value | None]) -> Value | None:
        """What may be any of some values: those that are types of the tree, or None if there are none."""
        flat = (one for each in values for one in (each.choices if isinstance(each, Either) else (each,)))
        choices = tuple(dict.fromkeys(each for each in flat if each and self._has_members(each)))
        return Either(choices) if len(choices) > 1 else next(iter(choices), None)

    def _has_members(self, value: Value) -> bool:
        symbol = symbol_of(value)
        return (
            self._program.definition(symbol).kind in _MEMBER_HOLDING_KINDS
            if symbol
            else isinstance(value, ObjectLiteral)
        )

    def at(self, unit: Unit, meanings: Meanings, offset: int) -> Value | None:
        """The value of a name at an offset, where branches may have assigned it in different ways."""
        rows = [each.row for each in meanings if isinstance(each, Variable) and each.path == unit.path]
        is_reassigned = unit.language.locals_outlive_blocks and 1 < len(rows) == len(meanings)
        if not is_reassigned or any(unit.binding(row).type_end for row in rows):
            return self.of(meanings)
        return self.either(self._bound(unit, row) for row in unit.reaching(rows, offset)) or self.of(meanings)

    def _evaluated(self, unit: Unit, start: int, end: int) -> Value | None:
        """The value of an expression whose range is known, which an object literal needs."""
        text = unit.text(start, end)
        value = None if is_nothing(text) else self._expressions().evaluate(unit, text, start)
        if (
            value in (None, EXTERNAL)
            and unit.language.functions_construct
            and unit.source.startswith(b"{", start)
        ):
            return ObjectLiteral(unit.path, start, end, value is None or "..." in text)
        return value

    @recursive(None)
    def stated(self, symbol: SymbolId) -> Value | None:
        """The type of a variable, the target of an alias, or the result of a function."""
        unit = self._program.unit(symbol.path)
        row = unit.binding_of(symbol.ordinal)
        if row is None:
            return None
        binding, kind = unit.binding(row), unit.definitions[symbol.ordinal].kind
        if kind == "type" and not binding.type_end:
            return self._annotations.type_named(
                unit, unit.text(binding.value_start, binding.value_end), binding.start
            )
        if kind not in FUNCTION_KINDS or binding.type_end:
            return self._bound(unit, row)
        results = [self._evaluated(unit, *span) for span in unit.results(symbol.ordinal)[:_MAX_RESULTS]]
        return self.either(results) or next(filter(None, results), None)

    def yielded(self, function: SymbolId) -> Value | None:
        """What a generator yields first, or else what the function returns."""
        unit, stated = self._program.unit(function.path), self.stated(function)
        for span in unit.results(function.ordinal, "yielded")[:1]:
            return (
                stated.parts[0]
                if isinstance(stated, External) and stated.parts
                else self._evaluated(unit, *span)
            )
        return stated

    @recursive(None)
    def _bound(self, unit: Unit, row: int) -> Value | None:
        binding = unit.binding(row)
        if binding.type_end:
            text = unit.text(binding.type_start, binding.type_end)
            if text not in unit.language.inferred_types:
                return self._annotations.type_named(unit, text, binding.type_start)
        if not binding.value_end:
            return self._callbacks().parameter(unit, row) if binding.role == Role.PARAMETER else None
        if binding.source == Source.TUPLE:
            return self._unpacked(unit, binding, split(unit.text(binding.value_start, binding.value_end)))
        value = self._evaluated(unit, binding.value_start, binding.value_end)
        if binding.source == Source.ITERABLE:
            return self.element(value)
        if binding.source == Source.UNWRAPPED:
            return unwrapped(unit, value)
        if binding.source == Source.ENTERED:
            return self._entered(unit, value)
        if binding.source == Source.WHOLE:
            return self.of(self._members.member(value, unit.member_taken(binding), unit))
        return value

    def _entered(self, unit: Unit, manager: Value | None) -> Value | None:
        """The value that `with manager as name` binds."""
        members = (self._members.member(manager, name, unit) for name in unit.language.entering_methods)
        for method in (each for found in members for each in found if isinstance(each, SymbolId)):
            result = symbol_of(self.stated(method))
            # Most such methods return `self`, so keep the manager's type, which may be a subclass.
            return manager if result == self._hierarchy.declaring_type(method) else self.stated(method)
        return manager if symbol_of(manager) else None

    def _unpacked(self, unit: Unit, binding: Binding, expressions: list[str]) -> Value | None:
        """The value of one of the names in `a, b = ...`."""
        later = unit.source.count(b",", binding.end, binding.value_start)
        if len(expressions) > 1:
            is_even = later < len(expressions)
            return (
                self._expressions().evaluate(unit, expressions[-1 - later], binding.value_start)
                if is_even
                else None
            )
        value = self._expressions().evaluate(unit, "".join(expressions), binding.value_start)
        if isinstance(value, External) and value.is_tuple:
            return value.parts[-1 - later] if later < len(value.parts) else None
        is_first = not unit.source[max(binding.start - 80, 0) : binding.start].rstrip().endswith(b",")
        return value if is_first and (not later or unit.language.comma_ok) else None

    def element(self, container: Value | None, place: int | None = None) -> Value | None:
        """The value that indexing or iterating over a container gives."""
        symbol = symbol_of(container)
        if symbol and self._program.definition(symbol).kind == "type":
            container = self.stated(symbol)
        elif symbol and self._program.definition(symbol).kind in FUNCTION_KINDS:
            return container
        if not isinstance(container, External) or not container.parts:
            return None
        if container.is_tuple:
            return container.parts[place] if place is not None and place < len(container.parts) else None
        return container.parts[-1]


def unwrapped(unit: Unit, value: Value | None) -> Value | None:
    """The value inside a wrapper such as Rust's `Option`. Any other value is returned as it is."""
    if isinstance(value, External) and value.name in unit.language.holder_types:
        return value.parts[0] if value.parts else None
    return value
