"""What the text of a type means."""

from typing import TYPE_CHECKING

from lodemap.index.resolve.file.notation import Shape, TypeText, type_text
from lodemap.index.resolve.file.scopes import Nature
from lodemap.index.resolve.file.types import (
    Applied,
    Either,
    Meanings,
    Outside,
    Signature,
    SymbolId,
    Value,
    Variable,
)
from lodemap.index.resolve.file.unit import Unit
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS, VALUE_KINDS

if TYPE_CHECKING:
    from lodemap.index.resolve.resolver import Resolver

# Each level takes stack, on top of that of the bindings that led here.
_MAX_TYPE_DEPTH = 4
_SELF_TYPES = ("Self", "this", "self", "static")


class Annotations:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def returns_self(self, function: SymbolId) -> bool:
        unit = self._resolver.unit(function.path)
        row = unit.binding_of(function.ordinal)
        binding = unit.binding(row) if row is not None else None
        return bool(binding and unit.text(binding.type_start, binding.type_end).strip(": \"'") in _SELF_TYPES)

    def type_named(self, unit: Unit, text: str, offset: int, *, keep_variable: bool = False) -> Value | None:
        """The type that `text` names at an offset."""
        parsed = type_text(text)
        if keep_variable and parsed and parsed.shape is Shape.NAMED:
            meanings = self._type_path(unit, parsed.names, offset)
            symbols = [each for each in meanings if isinstance(each, SymbolId)]
            return self._preferring_types(symbols) if symbols else self._resolver.values.of(meanings)
        return self._type(unit, parsed, offset, {})

    def _type(
        self,
        unit: Unit,
        parsed: TypeText | None,
        offset: int,
        arguments: dict[str, Value | None],
        depth: int = 0,
    ) -> Value | None:
        if parsed is None or depth > _MAX_TYPE_DEPTH:
            return None
        parts = tuple(self._type(unit, part, offset, arguments, depth + 1) for part in parsed.parts)
        match parsed.shape:
            case Shape.CHOICE:
                choices = tuple(filter(None, parts))
                return Either(choices) if len(choices) > 1 else next(iter(choices), None)
            case Shape.FUNCTION:
                return Signature(parts[:-1], parts[-1])
            case Shape.SEQUENCE | Shape.TUPLE:
                return Outside(parts, parsed.shape is Shape.TUPLE, "[]")
        name = parsed.names[-1]
        if len(parsed.names) == 1 and (given := arguments.get(name)):
            return given
        if name in unit.language.untyped:
            return None
        if parsed.names == (name,) and name in _SELF_TYPES:
            return self._resolver.types.enclosing(unit, offset)
        meanings = self._type_path(unit, parsed.names, offset)
        symbols = [each for each in meanings if isinstance(each, SymbolId)]
        symbol = self._preferring_types(symbols) if symbols else None
        is_wrapper = name in unit.language.transparent_types and parts
        kind = self._resolver.definition(symbol).kind if symbol else ""
        if is_wrapper and kind not in TYPE_KINDS:
            return parts[0]
        if name in unit.language.holder_types and parts and kind not in TYPE_KINDS:
            return Outside(parts[:1], name=name)
        if symbol and kind == "variant":
            return self._resolver.values.stated(symbol)
        if symbol and self._resolver.definition(symbol).kind not in VALUE_KINDS:
            return Applied(symbol, parts) if any(parts) else symbol
        if meanings and isinstance(meanings[0], SymbolId | Variable):
            return self._resolver.values.of(meanings)
        return Outside(parts, name.lower() == "tuple" and len(parts) > 1, name)

    def _type_path(self, unit: Unit, names: tuple[str, ...], offset: int) -> Meanings:
        resolver = self._resolver
        meanings = resolver.names.lookup(unit, names[0], offset, skip_variables=len(names) > 1)
        if meanings and not self._can_be_type(unit, meanings):
            meanings = resolver.names.lookup(unit, names[0], -1) or meanings
        for name in names[1:]:
            holder = self._resolver.values.of(resolver.overloads.for_use(unit, meanings, False))
            meanings = resolver.types.member(holder, name, unit)
        return meanings

    def _can_be_type(self, unit: Unit, meanings: Meanings) -> bool:
        """A field or a method may have the name of its own type."""
        first = meanings[0]
        if not isinstance(first, SymbolId):
            return True
        return self._resolver.definition(first).kind not in ("field", "property", "method", "constructor")

    def _preferring_types(self, symbols: list[SymbolId]) -> SymbolId:
        units = self._resolver.unit
        types = (each for each in symbols if units(each.path).own_scopes[each.ordinal].nature is Nature.TYPE)
        return next(types, symbols[0])

    def specialised(self, members: Meanings, receiver: Value | None, *, called: bool = False) -> Value | None:
        """The stated type of a member of a generic type, with the type's arguments put in."""
        found = (
            self._resolver.values.binding(members[0]) if members and isinstance(receiver, Applied) else None
        )
        if not found or not found[1].type_end or not isinstance(receiver, Applied):
            return None
        unit, binding = found
        member = members[0]
        is_function = isinstance(member, SymbolId) and unit.definitions[member.ordinal].kind in FUNCTION_KINDS
        if is_function != called or self._resolver.types.enclosing(unit, binding.start) != receiver.symbol:
            return None
        owner = self._resolver.unit(receiver.symbol.path)
        rows = map(owner.binding, owner.parameters(owner.placed(receiver.symbol.ordinal)))
        arguments = dict(
            zip((owner.text(row.start, row.end) for row in rows), receiver.arguments, strict=False)
        )
        parsed = type_text(unit.text(binding.type_start, binding.type_end))
        return self._type(unit, parsed, binding.type_start, arguments)
