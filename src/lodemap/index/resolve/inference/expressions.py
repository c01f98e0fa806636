"""Infer the type of an expression, from its first name through each member access, call and index."""

import re

from lodemap.index.resolve.file.notation import Op, Step, alternatives, chain, split
from lodemap.index.resolve.file.objects import own_object
from lodemap.index.resolve.file.types import (
    EXTERNAL,
    Either,
    External,
    Meanings,
    Namespace,
    Signature,
    Super,
    SymbolId,
    Value,
    Variable,
    symbol_of,
)
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.inference.values import Values, unwrapped
from lodemap.index.resolve.names.imports import Imports
from lodemap.index.resolve.names.lookup import Names
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.types.annotations import Annotations
from lodemap.index.resolve.types.extensions import Extensions
from lodemap.index.resolve.types.hierarchy import Hierarchy
from lodemap.index.resolve.types.members import Members
from lodemap.index.resolve.types.overloads import Overloads
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS

_MAX_ALTERNATIVES = 6
_TYPE_AS_VALUE = re.compile(r"((?:[\w$]*+[.\\])*?[A-Z][\w$]*)(?:\.class|::class(?:\.java)?)?")


class Expressions:
    def __init__(
        self,
        program: Program,
        imports: Imports,
        names: Names,
        hierarchy: Hierarchy,
        members: Members,
        annotations: Annotations,
        overloads: Overloads,
        extensions: Extensions,
        values: Values,
    ) -> None:
        self.memo = program.memo
        self._program = program
        self._imports = imports
        self._names = names
        self._hierarchy = hierarchy
        self._members = members
        self._annotations = annotations
        self._overloads = overloads
        self._extensions = extensions
        self._values = values

    def evaluate(self, unit: Unit, text: str, offset: int) -> Value | None:
        """The value of the expression `text`, with names looked up at an offset of a file."""
        chains = map(chain, alternatives(text)[:_MAX_ALTERNATIVES])
        values = [self._follow(unit, steps, offset) if steps else None for steps in chains]
        if len(values) == 1:
            return values[0]
        return self._values.either(values) or next(iter(values), None)

    def denoted(self, unit: Unit, start: int, end: int) -> Meanings:
        """The definitions that an expression refers to, if it ends in a name."""
        steps = chain(unit.text(start, end))
        if not steps or steps[-1].op not in (Op.NAME, Op.MEMBER):
            return ()
        if len(steps) == 1:
            return self._names.lookup(unit, steps[0].text, start)
        return self._members.member(self._follow(unit, steps[:-1], start), steps[-1].text, unit)

    def _follow(self, unit: Unit, steps: tuple[Step, ...], offset: int) -> Value | None:
        language = unit.language
        value: Value | None = None
        receiver: Value | None = None
        meanings: Meanings = ()
        name = qualifier = ""
        for place, (op, text, types) in enumerate(steps):
            is_call = place + 1 < len(steps) and steps[place + 1].op is Op.CALL
            if op is Op.CALL and name in language.casts and not symbol_of(value):
                value = self._annotations.type_named(unit, "".join(split(text)[:1]), offset)
            elif op is Op.CALL and name in language.loaders and not qualifier:
                value = self._values.of(self._imports.loaded(unit, text.strip("\"'")))
            elif op is Op.CALL:
                wrapped = self._wrapped(unit, qualifier, name, text, offset) if not symbol_of(value) else None
                value = wrapped or self._called(
                    unit, self._overload(unit, meanings, text, offset) or value, receiver, name
                )
                if not value and name in language.injectors:
                    value = self._injected(unit, "".join(split(text or types)[:1]), offset)
            elif op is Op.MEMBER:
                meanings = self._extensions.member(unit, value, text, offset)
                receiver, meanings = value, self._program.for_use(unit, meanings, is_call)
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
                return self._values.of(self._members.member(Namespace(unit.family, ("",)), step.text, unit))
            case Op.CAST:
                return self._annotations.type_named(unit, step.text, offset)
            case Op.INDEX:
                return self._values.element(
                    value, int(step.text) if step.text in ["0", "1", "2", "3"] else None
                )
            case Op.PLACE:
                return self._at_place(value, int(step.text))
            case Op.UNWRAP:
                return unwrapped(unit, value)
            case Op.LITERAL:
                return External(name="string") if step.text == '"' else EXTERNAL
        return value

    def _injected(self, unit: Unit, argument: str, offset: int) -> Value | None:
        """The instance that a container or a mocking library gives for a type, as in `inject(Service)`."""
        name = _TYPE_AS_VALUE.fullmatch(argument)
        symbol = symbol_of(name and self._annotations.type_named(unit, name[1], offset, keep_variable=True))
        return symbol if symbol and self._program.definition(symbol).kind in TYPE_KINDS else None

    def _at_place(self, value: Value | None, place: int) -> Value | None:
        """A field that is named by its position, as in `pair.0`."""
        if not (symbol := symbol_of(value)):
            return self._values.element(value, place)
        fields = self._values.stated(symbol)
        return (
            self._values.element(fields, place)
            if isinstance(fields, External) and fields.is_tuple
            else fields
        )

    def _wrapped(self, unit: Unit, qualifier: str, name: str, arguments: str, offset: int) -> Value | None:
        """The value of a call that wraps or unwraps its argument, such as `Some(x)` or `ready!(x)`."""
        language, head = unit.language, qualifier or name
        unwraps = not qualifier and name in language.unwrapping_calls
        if not language.holder_types or not (
            unwraps or head in language.transparent_types + language.holder_types
        ):
            return None
        value = self._argument(unit, arguments, offset)
        if unwraps:
            return unwrapped(unit, value)
        return value if head in language.transparent_types else External((value,), name=head)

    @recursive(None)
    def _argument(self, unit: Unit, arguments: str, offset: int) -> Value | None:
        return self.evaluate(unit, "".join(split(arguments)[:1]), offset)

    def _named(self, unit: Unit, name: str, offset: int, is_call: bool) -> tuple[Value | None, Meanings]:
        if name in unit.language.super_names and (around := self._hierarchy.enclosing(unit, offset)):
            return Super(around), ()
        is_module = name in unit.language.relative_modules and unit.starts_path(name, offset)
        is_self = name in unit.language.self_names and not is_module
        if is_self and (own := self._hierarchy.enclosing(unit, offset) or own_object(unit, offset)):
            return own, ()
        meanings = self._names.lookup(unit, name, offset, is_call=is_call)
        if name == unit.language.implicit_parameter and all(isinstance(each, Namespace) for each in meanings):
            return self._values.implicit(unit, offset), ()
        meanings = meanings or self._extensions.unqualified(unit, name, offset)
        # An external type keeps its name, by which its extension blocks are found.
        if not meanings and unit.language.extension_blocks and name.lstrip("_")[:1].isupper():
            return External(name=name), ()
        meanings = self._program.for_use(unit, meanings, is_call)
        return self._values.at(unit, meanings, offset), meanings

    def _accessed(self, unit: Unit, receiver: Value | None, meanings: Meanings, name: str) -> Value | None:
        if not any(isinstance(each, SymbolId | Variable) for each in meanings):
            language = unit.language
            keywords = language.self_names + language.super_names
            if name in language.transparent_calls + language.factories + keywords:
                return receiver
            if name in language.unwrapping_calls:
                return Signature((), unwrapped(unit, receiver))
            if name in unit.language.element_calls and isinstance(receiver, External):
                return Signature((), self._values.element(receiver))
            if isinstance(receiver, External):
                # A member of an external container may return a type of the tree, so it is unknown.
                return EXTERNAL if not receiver.parts else None
        return self._annotations.specialised(meanings, receiver) or self._values.of(meanings)

    def _overload(self, unit: Unit, meanings: Meanings, arguments: str, offset: int) -> SymbolId | None:
        symbols = [each for each in meanings if isinstance(each, SymbolId)]
        if len(symbols) < 2 or self._program.definition(symbols[0]).kind not in FUNCTION_KINDS:
            return None
        return self._chosen(unit, tuple(symbols), arguments, offset)

    @recursive(None)
    def _chosen(
        self, unit: Unit, symbols: tuple[SymbolId, ...], arguments: str, offset: int
    ) -> SymbolId | None:
        return next(iter(self._overloads.choose(unit, symbols, split(arguments), offset)), None)

    def _called(self, unit: Unit, callee: Value | None, receiver: Value | None, name: str) -> Value | None:
        if callee is receiver:
            return callee
        if isinstance(callee, Signature):
            return callee.result
        if isinstance(callee, Either):
            return self._values.either(self._called(unit, each, receiver, name) for each in callee.choices)
        if isinstance(callee, External):
            is_constructed = unit.language.extension_blocks and name and name == callee.name
            return callee if is_constructed else None
        symbol = symbol_of(callee)
        if not symbol:
            return callee if isinstance(callee, Super) else None
        kind = self._program.definition(symbol).kind
        if kind == "constructor":
            return self._hierarchy.declaring_type(symbol)
        if kind not in FUNCTION_KINDS:
            # Calling a type by its own name converts to it; calling a value of that type runs it.
            is_value = kind == "type" and self._program.definition(symbol).name != name
            held = self._values.stated(symbol) if is_value else None
            return held.result if isinstance(held, Signature) else callee
        result = self._annotations.specialised((symbol,), receiver, called=True) or self._values.stated(
            symbol
        )
        # A method that returns its own type is most often a step of a fluent chain.
        return receiver if symbol_of(receiver) and self._annotations.returns_self(symbol) else result
