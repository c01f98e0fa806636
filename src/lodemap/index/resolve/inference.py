"""What an expression holds, followed from its first name through each member, call and index."""

from typing import TYPE_CHECKING

from lodemap.index.resolve.file.notation import Op, Step, chain, split
from lodemap.index.resolve.file.types import (
    OUTSIDE,
    Above,
    Meanings,
    Namespace,
    Outside,
    Signature,
    SymbolId,
    Value,
    Variable,
)
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.members import symbol_of
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.values import unwrapped
from lodemap.parsers.uses import FUNCTION_KINDS

if TYPE_CHECKING:
    from lodemap.index.resolve.resolver import Resolver


class Inference:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    def evaluate(self, unit: Unit, text: str, offset: int) -> Value | None:
        """The value of an expression that stands at an offset."""
        steps = chain(text)
        return self._follow(unit, steps, offset) if steps else None

    def denoted(self, unit: Unit, start: int, end: int) -> Meanings:
        """What an expression names, if it ends in a name."""
        steps = chain(unit.text(start, end))
        if not steps or steps[-1].op not in (Op.NAME, Op.MEMBER):
            return ()
        if len(steps) == 1:
            return self._resolver.names.lookup(unit, steps[0].text, start)
        return self._resolver.types.member(self._follow(unit, steps[:-1], start), steps[-1].text, unit)

    def _follow(self, unit: Unit, steps: tuple[Step, ...], offset: int) -> Value | None:
        language, resolver = unit.language, self._resolver
        value: Value | None = None
        receiver: Value | None = None
        meanings: Meanings = ()
        name = qualifier = ""
        for place, (op, text) in enumerate(steps):
            is_call = place + 1 < len(steps) and steps[place + 1].op is Op.CALL
            if op is Op.CALL and name in language.casts and not symbol_of(value):
                value = self._resolver.annotations.type_named(unit, "".join(split(text)[:1]), offset)
            elif op is Op.CALL and name in language.loaders and not qualifier:
                value = self._resolver.values.of(resolver.names.loaded(unit, text.strip("\"'")))
            elif op is Op.CALL:
                wrapped = self._wrapped(unit, qualifier, name, text, offset) if not symbol_of(value) else None
                value = wrapped or self._called(
                    unit, self._overload(unit, meanings, text, offset) or value, receiver, name
                )
            elif op is Op.MEMBER:
                meanings = resolver.extensions.member(unit, value, text, offset)
                receiver, meanings = value, resolver.overloads.for_use(unit, meanings, is_call)
                value = self._accessed(unit, receiver, meanings, text)
            elif op is Op.NAME:
                value, meanings = self._named(unit, text, offset, is_call)
            else:
                value = self._other_step(unit, Step(op, text), value, offset)
            if op in (Op.NAME, Op.MEMBER):
                qualifier, name = name or ("." if place else ""), text
            else:
                receiver, meanings, name = None, (), ""
        return value

    def _other_step(self, unit: Unit, step: Step, value: Value | None, offset: int) -> Value | None:
        match step.op:
            case Op.GLOBAL:
                return self._resolver.values.of(
                    self._resolver.types.member(Namespace(unit.family, ("",)), step.text, unit)
                )
            case Op.CAST:
                return self._resolver.annotations.type_named(unit, step.text, offset)
            case Op.INDEX:
                return self.element(value, int(step.text) if step.text in ["0", "1", "2", "3"] else None)
            case Op.PLACE:
                return self._at_place(value, int(step.text))
            case Op.UNWRAP:
                return unwrapped(unit, value)
            case Op.LITERAL:
                return Outside(name="string") if step.text == '"' else OUTSIDE
        return value

    def _at_place(self, value: Value | None, place: int) -> Value | None:
        """A field of a tuple, or of a type whose fields have no names."""
        if not (symbol := symbol_of(value)):
            return self.element(value, place)
        fields = self._resolver.values.stated(symbol)
        return self.element(fields, place) if isinstance(fields, Outside) and fields.is_tuple else fields

    def _wrapped(self, unit: Unit, qualifier: str, name: str, arguments: str, offset: int) -> Value | None:
        """What `Box::new(x)`, `Some(x)` or `ready!(x)` makes of its argument."""
        language, head = unit.language, qualifier or name
        unwraps = not qualifier and name in language.unwrapping_calls
        if not language.holder_types or not (
            unwraps or head in language.transparent_types + language.holder_types
        ):
            return None
        value = self._argument(unit, arguments, offset)
        if unwraps:
            return unwrapped(unit, value)
        return value if head in language.transparent_types else Outside((value,), name=head)

    @recursive(None)
    def _argument(self, unit: Unit, arguments: str, offset: int) -> Value | None:
        return self.evaluate(unit, "".join(split(arguments)[:1]), offset)

    def _named(self, unit: Unit, name: str, offset: int, is_call: bool) -> tuple[Value | None, Meanings]:
        resolver = self._resolver
        if name in unit.language.super_names and (around := resolver.types.enclosing(unit, offset)):
            return Above(around), ()
        is_module = name == "self" and unit.starts_path(name, offset)
        if (
            name in unit.language.self_names
            and not is_module
            and (around := resolver.types.enclosing(unit, offset))
        ):
            return around, ()
        meanings = resolver.names.lookup(unit, name, offset, is_call=is_call)
        meanings = resolver.overloads.for_use(unit, meanings, is_call)
        return self._resolver.values.of(meanings), meanings

    def _accessed(self, unit: Unit, receiver: Value | None, meanings: Meanings, name: str) -> Value | None:
        if not any(isinstance(each, SymbolId | Variable) for each in meanings):
            language = unit.language
            keywords = language.self_names + language.super_names
            if name in language.transparent_calls + language.factories + keywords:
                return receiver
            if name in language.unwrapping_calls:
                return Signature((), unwrapped(unit, receiver))
            if name in unit.language.element_calls and isinstance(receiver, Outside):
                return Signature((), self.element(receiver))
            if isinstance(receiver, Outside):
                # What outside code hands back may well be one of ours.
                return OUTSIDE if not receiver.parts else None
        return self._resolver.annotations.specialised(meanings, receiver) or self._resolver.values.of(
            meanings
        )

    def _overload(self, unit: Unit, meanings: Meanings, arguments: str, offset: int) -> SymbolId | None:
        symbols = [each for each in meanings if isinstance(each, SymbolId)]
        if len(symbols) < 2 or self._resolver.definition(symbols[0]).kind not in FUNCTION_KINDS:
            return None
        return self._chosen(unit, tuple(symbols), arguments, offset)

    @recursive(None)
    def _chosen(
        self, unit: Unit, symbols: tuple[SymbolId, ...], arguments: str, offset: int
    ) -> SymbolId | None:
        return next(iter(self._resolver.overloads.choose(unit, symbols, split(arguments), offset)), None)

    def _called(self, unit: Unit, callee: Value | None, receiver: Value | None, name: str) -> Value | None:
        if callee is receiver:
            return callee
        if isinstance(callee, Signature):
            return callee.result
        if isinstance(callee, Outside):
            return None
        symbol = symbol_of(callee)
        if not symbol:
            return callee if isinstance(callee, Above) else None
        kind = self._resolver.definition(symbol).kind
        if kind == "constructor":
            return self._resolver.types.holder(symbol)
        if kind not in FUNCTION_KINDS:
            # Calling a type by its own name converts to it; calling a value of that type runs it.
            is_value = kind == "type" and self._resolver.definition(symbol).name != name
            held = self._resolver.values.stated(symbol) if is_value else None
            return held.result if isinstance(held, Signature) else callee
        result = self._resolver.annotations.specialised(
            (symbol,), receiver, called=True
        ) or self._resolver.values.stated(symbol)
        # A method that returns its own type is most often a step of a fluent chain.
        return receiver if symbol_of(receiver) and self._resolver.annotations.returns_self(symbol) else result

    def element(self, container: Value | None, place: int | None = None) -> Value | None:
        """What indexing or iterating gives. Indexing a generic type gives that type."""
        symbol = symbol_of(container)
        if symbol and self._resolver.definition(symbol).kind == "type":
            container = self._resolver.values.stated(symbol)
        elif symbol and self._resolver.definition(symbol).kind in FUNCTION_KINDS:
            return container
        if not isinstance(container, Outside) or not container.parts:
            return None
        if container.is_tuple:
            return container.parts[place] if place is not None and place < len(container.parts) else None
        return container.parts[-1]
