"""What a name holds, from the type or the value that its binding states."""

from typing import TYPE_CHECKING

from lodemap.index.resolve.file.notation import is_nothing, split
from lodemap.index.resolve.file.types import (
    OUTSIDE,
    Meaning,
    Meanings,
    Outside,
    SymbolId,
    Value,
    Variable,
)
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.members import symbol_of
from lodemap.index.resolve.recursion import recursive
from lodemap.parsers.uses import FUNCTION_KINDS, VALUE_KINDS, Binding, Role, Source

if TYPE_CHECKING:
    from lodemap.index.resolve.resolver import Resolver

_TYPE_ONLY_KINDS = ("interface", "type")
_MAX_RESULTS = 6


class Values:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    def of(self, meanings: Meanings) -> Value | None:
        """What a name holds: by a stated type if any binding has one, else by the first real value."""
        if len(meanings) > 1:
            meanings = tuple(sorted(meanings, key=self._reliability))
        for meaning in meanings:
            if isinstance(meaning, Variable):
                return self._bound(self._resolver.unit(meaning.path), meaning.row)
            if isinstance(meaning, SymbolId) and self._resolver.definition(meaning).kind in VALUE_KINDS:
                held = self.stated(meaning)
                return meaning if held is None or (held == OUTSIDE and self._is_literal(meaning)) else held
            return meaning
        return None

    def _reliability(self, meaning: Meaning) -> int:
        if isinstance(meaning, SymbolId):
            kind = self._resolver.definition(meaning).kind
            if kind not in VALUE_KINDS:
                return 3 if kind in _TYPE_ONLY_KINDS else 1
        found = self.binding(meaning)
        if not found:
            return 1
        unit, binding = found
        if binding.type_end:
            return 0
        return 2 if is_nothing(unit.text(binding.value_start, binding.value_end)) else 1

    def binding(self, meaning: Meaning) -> tuple[Unit, Binding] | None:
        if not isinstance(meaning, SymbolId | Variable):
            return None
        unit = self._resolver.unit(meaning.path)
        row = meaning.row if isinstance(meaning, Variable) else unit.binding_of(meaning.ordinal)
        return None if row is None else (unit, unit.binding(row))

    def _is_literal(self, symbol: SymbolId) -> bool:
        """Whether a variable is an object literal, whose members are defined inside it."""
        found = self.binding(symbol)
        is_braced = found and found[0].source.startswith(b"{", found[1].value_start)
        return bool(is_braced and found and found[0].language.functions_construct)

    @recursive(None)
    def stated(self, symbol: SymbolId) -> Value | None:
        """What a variable holds, an alias stands for, or a function returns."""
        unit = self._resolver.unit(symbol.path)
        row = unit.binding_of(symbol.ordinal)
        if row is None:
            return None
        binding, kind = unit.binding(row), unit.definitions[symbol.ordinal].kind
        if kind == "type" and not binding.type_end:
            return self._resolver.annotations.type_named(
                unit, unit.text(binding.value_start, binding.value_end), binding.start
            )
        if kind not in FUNCTION_KINDS or binding.type_end:
            return self._bound(unit, row)
        for start, end in unit.results(symbol.ordinal)[:_MAX_RESULTS]:
            text = unit.text(start, end)
            if not is_nothing(text) and (result := self._resolver.inference.evaluate(unit, text, start)):
                return result
        return None

    @recursive(None)
    def _bound(self, unit: Unit, row: int) -> Value | None:
        binding = unit.binding(row)
        if binding.type_end:
            text = unit.text(binding.type_start, binding.type_end)
            if text not in unit.language.inferred_types:
                return self._resolver.annotations.type_named(unit, text, binding.type_start)
        if not binding.value_end:
            return self._resolver.callbacks.parameter(unit, row) if binding.role == Role.PARAMETER else None
        text, offset = unit.text(binding.value_start, binding.value_end), binding.value_start
        if binding.source == Source.TUPLE:
            return self._dealt(unit, binding, split(text))
        value = None if is_nothing(text) else self._resolver.inference.evaluate(unit, text, offset)
        if binding.source == Source.ITERABLE:
            return self._resolver.inference.element(value)
        if binding.source == Source.UNWRAPPED:
            return unwrapped(unit, value)
        if binding.source == Source.ENTERED:
            return self._entered(unit, value)
        if binding.source == Source.WHOLE:
            return self.of(self._resolver.types.member(value, unit.text(binding.start, binding.end), unit))
        return value

    def _entered(self, unit: Unit, manager: Value | None) -> Value | None:
        members = (
            self._resolver.types.member(manager, name, unit) for name in unit.language.entering_methods
        )
        for method in (each for found in members for each in found if isinstance(each, SymbolId)):
            result = symbol_of(self.stated(method))
            # Most return `self`, which may be of a subclass.
            return manager if result == self._resolver.types.holder(method) else self.stated(method)
        return manager if symbol_of(manager) else None

    def _dealt(self, unit: Unit, binding: Binding, expressions: list[str]) -> Value | None:
        """The value of one name of `a, b = ...`."""
        later = unit.source.count(b",", binding.end, binding.value_start)
        if len(expressions) > 1:
            is_even = later < len(expressions)
            return (
                self._resolver.inference.evaluate(unit, expressions[-1 - later], binding.value_start)
                if is_even
                else None
            )
        value = self._resolver.inference.evaluate(unit, "".join(expressions), binding.value_start)
        if isinstance(value, Outside) and value.is_tuple:
            return value.parts[-1 - later] if later < len(value.parts) else None
        is_first = not unit.source[max(binding.start - 80, 0) : binding.start].rstrip().endswith(b",")
        return value if is_first and (not later or unit.language.comma_ok) else None


def unwrapped(unit: Unit, value: Value | None) -> Value | None:
    if isinstance(value, Outside) and value.name in unit.language.holder_types:
        return value.parts[0] if value.parts else None
    return value
