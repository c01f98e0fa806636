"""Resolve a type annotation, such as `list[User] | None`, to a type."""

from lodemap.index.resolve.file.notation import Shape, TypeText, type_text
from lodemap.index.resolve.file.scopes import ScopeKind
from lodemap.index.resolve.file.types import (
    Applied,
    Either,
    External,
    Meanings,
    Signature,
    SymbolId,
    Value,
    Variable,
)
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.names.lookup import Names
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.types.hierarchy import Hierarchy
from lodemap.index.resolve.types.members import Members
from lodemap.index.resolve.upcalls import BindingTypes, Later
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS, VALUE_KINDS

# Type arguments nest only this deep, because each level adds to a call stack that is already deep.
_MAX_TYPE_DEPTH = 4
_SELF_TYPES = ("Self", "this", "self", "static")


class Annotations:
    def __init__(
        self,
        program: Program,
        names: Names,
        hierarchy: Hierarchy,
        members: Members,
        values: Later[BindingTypes],
    ) -> None:
        self._program = program
        self._names = names
        self._hierarchy = hierarchy
        self._members = members
        self._values = values

    def returns_self(self, function: SymbolId) -> bool:
        """Whether a method is declared to return the type of its receiver, as with `-> Self`."""
        unit = self._program.unit(function.path)
        row = unit.binding_of(function.ordinal)
        binding = unit.binding(row) if row is not None else None
        return bool(binding and unit.text(binding.type_start, binding.type_end).strip(": \"'") in _SELF_TYPES)

    def type_named(self, unit: Unit, text: str, offset: int, *, keep_variable: bool = False) -> Value | None:
        """The type that `text` names at an offset.

        With `keep_variable`, a name that is defined as a variable gives that definition, and not its type.
        """
        parsed = type_text(text)
        if keep_variable and parsed and parsed.shape is Shape.NAMED:
            meanings = self._type_path(unit, parsed.names, offset)
            symbols = [each for each in meanings if isinstance(each, SymbolId)]
            return self._preferring_types(symbols) if symbols else self._values().of(meanings)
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
                return External(parts, parsed.shape is Shape.TUPLE, "[]")
        name = parsed.names[-1]
        if len(parsed.names) == 1 and (given := arguments.get(name)):
            return given
        if name in unit.language.untyped:
            return None
        if parsed.names == (name,) and name in _SELF_TYPES:
            return self._hierarchy.enclosing(unit, offset)
        meanings = self._type_path(unit, parsed.names, offset)
        symbols = [each for each in meanings if isinstance(each, SymbolId)]
        symbol = self._preferring_types(symbols) if symbols else None
        is_wrapper = name in unit.language.transparent_types and parts
        kind = self._program.definition(symbol).kind if symbol else ""
        if is_wrapper and kind not in TYPE_KINDS:
            return parts[0]
        if name in unit.language.holder_types and parts and kind not in TYPE_KINDS:
            return External(parts[:1], name=name)
        if symbol and kind == "variant":
            return self._values().stated(symbol)
        if symbol and self._program.definition(symbol).kind not in VALUE_KINDS:
            return Applied(symbol, parts) if any(parts) else symbol
        if meanings and isinstance(meanings[0], SymbolId | Variable):
            if aliased := self._aliased(meanings[0], depth):
                return aliased
            return self._values().of(meanings)
        return External(parts, name.lower() == "tuple" and len(parts) > 1, name)

    def _aliased(self, variable: SymbolId | Variable, depth: int) -> Value | None:
        """The type that a variable is another name for, as after `Db = Annotated[Session, ...]`."""
        if not (found := self._program.binding(variable)):
            return None
        unit, binding = found
        text = unit.text(binding.value_start, binding.value_end)
        is_generic = text.endswith("]") and text.partition("[")[0].replace(".", "").isidentifier()
        return self._type(unit, type_text(text), binding.value_start, {}, depth + 1) if is_generic else None

    def _type_path(self, unit: Unit, names: tuple[str, ...], offset: int) -> Meanings:
        meanings = self._names.lookup(unit, names[0], offset, skip_variables=len(names) > 1)
        if meanings and not self._can_be_type(unit, meanings):
            meanings = self._names.lookup(unit, names[0], -1) or meanings
        for name in names[1:]:
            container = self._values().of(self._program.for_use(unit, meanings, False))
            meanings = self._members.member(container, name, unit)
        return meanings

    def _can_be_type(self, unit: Unit, meanings: Meanings) -> bool:
        """Whether a lookup found a type, and not a field or a method that shares the type's name."""
        first = meanings[0]
        if not isinstance(first, SymbolId):
            return True
        return self._program.definition(first).kind not in ("field", "property", "method", "constructor")

    def _preferring_types(self, symbols: list[SymbolId]) -> SymbolId:
        units = self._program.unit
        types = (each for each in symbols if units(each.path).own_scopes[each.ordinal].kind is ScopeKind.TYPE)
        return next(types, symbols[0])

    def specialised(self, members: Meanings, receiver: Value | None, *, called: bool = False) -> Value | None:
        """The declared type of a member of a generic type, with the type arguments substituted."""
        found = self._program.binding(members[0]) if members and isinstance(receiver, Applied) else None
        if not found or not found[1].type_end or not isinstance(receiver, Applied):
            return None
        unit, binding = found
        member = members[0]
        is_function = isinstance(member, SymbolId) and unit.definitions[member.ordinal].kind in FUNCTION_KINDS
        if is_function != called or self._hierarchy.enclosing(unit, binding.start) != receiver.symbol:
            return None
        owner = self._program.unit(receiver.symbol.path)
        rows = map(owner.binding, owner.parameters(owner.placed(receiver.symbol.ordinal)))
        arguments = dict(
            zip((owner.text(row.start, row.end) for row in rows), receiver.arguments, strict=False)
        )
        parsed = type_text(unit.text(binding.type_start, binding.type_end))
        return self._type(unit, parsed, binding.type_start, arguments)
