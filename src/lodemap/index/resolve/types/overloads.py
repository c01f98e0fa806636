"""Overload resolution: choose among functions of one name by the number and types of the arguments."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from lodemap.index.resolve.file.notation import split
from lodemap.index.resolve.file.types import External, Signature, SymbolId, Value, symbol_of
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.types.annotations import Annotations
from lodemap.index.resolve.types.hierarchy import Hierarchy
from lodemap.index.resolve.upcalls import ExpressionTypes, Later
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS, Binding

TRAILING_BLOCK = "() -> _"
"""Stands for a block after a call among the call's arguments."""

_TOP_TYPES = ("object", "any")
_NUMBERS = ("byte", "short", "char", "int", "long", "float", "double", "decimal")
_SYNONYMS = {"integer": "int", "character": "char", "bool": "boolean", "charsequence": "string"}
_BASIC_TYPES = frozenset({*_NUMBERS, "boolean", "string"})
_LITERAL_TYPES = re.compile(
    r"(?P<function>(?:\w+|\([^()]*\))\s*[-=]>\s.*|[\w.]+::\w+)"
    r'|(?P<string>(?:[^"?(]*\+\s*)?[$@]*".*(?:"|\+[^"?]*))'
    r"|(?P<char>'.{1,6}')"
    r"|(?P<int>-?(?:0x[\da-fA-F_]+|[\d_]+))|(?P<long>-?\d+[lL])|(?P<float>-?[\d.]+[fF])|(?P<double>-?[\d.]+[dD]?)"
    r"|(?P<boolean>true|false|!.*|[\w.]+ [=!<>]= [\w.]+)"
    r"|(?P<null>null)|(?P<class>[\w.\[\]]+\.class)",
    re.S,
)
_VARIADIC = re.compile(rb"\b(?:params|vararg)\s[^,(]*$")
_ERASED = re.compile(r"<.*>|\b\w++\.(?=\w)", re.S)
_THROWABLES = ("throwable", "exception", "error")
_DEFAULT = re.compile(rb"\s*=")
_ARGUMENT_LABEL = re.compile(r"(?:\s|//.*)*+(?:`?(\w+)`?\s*:\s*)?")
_PARAMETER_LABEL = re.compile(rb"(?<![@\w])(\w+)`? +\Z")


class Fit(IntEnum):
    """How well an argument matches the type of a parameter, from worst to best."""

    NONE = 0
    ANYTHING = 1
    """The parameter is untyped, or has a type such as `Object` that takes any argument."""
    POSSIBLE = 2
    """Too little is known about one of the types to rule out a match."""
    SUBTYPE = 3
    EXACT = 4


class Parameters(NamedTuple):
    types: tuple[Value | None, ...]
    required: int
    is_variadic: bool
    erased: tuple[str, ...]
    """The types without qualifiers or type arguments, then any labels. An override has the same."""
    labels: tuple[str, ...] = ()
    """With `argument_labels`: the label of each parameter, or `_` if it has none."""

    def take(self, count: int) -> bool:
        return self.required <= count and (self.is_variadic or count <= len(self.types))

    def take_labels(self, labels: list[str], has_block: bool) -> bool:
        """Whether the labels come in the parameters' order. Blocks may supply the remaining arguments."""
        rest = iter(self.labels)
        is_ordered = all(label in rest for label in labels if label != "_" or not self.is_variadic)
        return is_ordered and (has_block or self.required <= len(labels))


class Overloads:
    def __init__(
        self,
        program: Program,
        hierarchy: Hierarchy,
        annotations: Annotations,
        expressions: Later[ExpressionTypes],
    ) -> None:
        self.memo = program.memo
        self._program = program
        self._hierarchy = hierarchy
        self._annotations = annotations
        self._expressions = expressions

    def choose(
        self, unit: Unit, symbols: Sequence[SymbolId], arguments: list[str], offset: int
    ) -> list[SymbolId]:
        """The overloads that best match a call, without those that they override.

        The list is empty if none takes the arguments and the type has an external base, which may define one
        that does.
        """
        distinct: dict[tuple[str, ...], SymbolId] = {}
        for each in symbols:
            if self._program.definition(each).kind in FUNCTION_KINDS:
                distinct.setdefault(self._parameters(each).erased, each)
        if not distinct:
            return list(symbols)
        if unit.language.argument_labels:
            functions, arguments = self._by_labels(distinct.values(), arguments)
        else:
            functions = [each for each in distinct.values() if self._parameters(each).take(len(arguments))]
        if not functions and not unit.language.argument_labels:
            container = self._hierarchy.declaring_type(symbols[0])
            return [] if container and self._has_external_base(container) else list(distinct.values())
        if len(functions) < 2:
            return functions
        values = [self._argument(unit, text, offset) for text in arguments]
        scores = {each: self._score(self._parameters(each), values) for each in functions}
        best = max(scores.values())
        tied = [each for each in functions if scores[each] == best]
        type_of = self._hierarchy.declaring_type
        return [each for each in tied if type_of(each) == type_of(tied[0])]

    def _by_labels(
        self, functions: Iterable[SymbolId], arguments: list[str]
    ) -> tuple[list[SymbolId], list[str]]:
        """The functions that take a call's labels, and the arguments in brackets without their labels."""
        heads = [_ARGUMENT_LABEL.match(text) for text in arguments if text != TRAILING_BLOCK]
        pairs = [(head[1] or "_", head.string[head.end() :]) for head in heads if head]
        labels, has_block = [label for label, value in pairs if value], TRAILING_BLOCK in arguments
        suited = [each for each in functions if self._parameters(each).take_labels(labels, has_block)]
        return suited, [value for _, value in pairs if value]

    def are_alike(self, member: SymbolId, other: SymbolId) -> bool:
        """Whether two methods have the same parameter types, so that one can override the other."""
        ours, theirs = self._parameters(member).erased, self._parameters(other).erased
        variables = self._type_parameters(member) | self._type_parameters(other)
        return len(ours) == len(theirs) and all(
            one == two or not variables.isdisjoint(re.findall(r"\w+", f"{one} {two}"))
            for one, two in zip(ours, theirs, strict=True)
        )

    def _type_parameters(self, function: SymbolId) -> set[str]:
        unit = self._program.unit(function.path)
        rows = {row for scope in unit.placed(function.ordinal).outwards() for row in unit.parameters(scope)}
        bindings = map(unit.binding, rows.difference(unit.value_parameters(function.ordinal)))
        return {unit.text(each.start, each.end) for each in bindings}

    def fit(self, given: Value | None, wanted: Value | None) -> Fit:
        if given is None or (isinstance(given, External) and not given.name):
            return Fit.POSSIBLE
        if wanted is None:
            return Fit.ANYTHING
        if _external_name(wanted) in _TOP_TYPES:
            return Fit.NONE if _external_name(given) == "function" else Fit.ANYTHING
        source, target = self._type_of(given), self._type_of(wanted)
        if source and target:
            is_subtype = target in self._hierarchy.linearization(source)
            return Fit.EXACT if source == target else Fit.SUBTYPE if is_subtype else Fit.NONE
        if source:
            is_open = self._has_external_base(source) and _external_name(wanted) not in _BASIC_TYPES
            return Fit.POSSIBLE if is_open else Fit.NONE
        if target:
            is_functional = self._program.definition(target).kind in ("interface", "delegate")
            is_possible = _external_name(given) in ("", "null", "function" if is_functional else "")
            return Fit.POSSIBLE if is_possible else Fit.NONE
        return _fit_by_name(_external_name(given), _external_name(wanted))

    def _score(self, parameters: Parameters, values: list[Value | None]) -> tuple[bool, bool, int, int]:
        types = parameters.types
        fits = [self.fit(value, types[min(place, len(types) - 1)]) for place, value in enumerate(values)]
        return Fit.NONE not in fits, not parameters.is_variadic, sum(fits), -len(types)

    @recursive(Parameters((None,), 0, True, ()))
    def _parameters(self, function: SymbolId) -> Parameters:
        unit = self._program.unit(function.path)
        rows = [unit.binding(row) for row in unit.value_parameters(function.ordinal)]
        spelling = tuple(unit.text(row.type_start, row.type_end) for row in rows)
        is_variadic = any(unit.language.variadic_mark in text for text in spelling) or any(
            _VARIADIC.search(unit.source, max(row.start - 80, 0), row.start) for row in rows[-2:]
        )
        types = tuple(
            self._annotations.type_named(
                unit, _element_text(text, is_variadic and row is rows[-1]), row.type_start
            )
            for text, row in zip(spelling, rows, strict=True)
        )
        erased = tuple(_ERASED.sub("", text) for text in spelling)
        optional = sum(bool(_DEFAULT.match(unit.source, max(row.end, row.type_end))) for row in rows)
        labels = tuple(_label(unit, row) for row in rows) if unit.language.argument_labels else ()
        return Parameters(types, len(rows) - optional - is_variadic, is_variadic, erased + labels, labels)

    def _argument(self, unit: Unit, text: str, offset: int) -> Value | None:
        if literal := _LITERAL_TYPES.fullmatch(text):
            return External(name=literal.lastgroup or "")
        terms = split(text, "+")
        values = [self._expressions().evaluate(unit, term, offset) for term in terms[:2]]
        return next((each for each in values if _external_name(each) == "string"), next(iter(values), None))

    def _type_of(self, value: Value) -> SymbolId | None:
        symbol = symbol_of(value)
        if symbol and self._program.definition(symbol).kind == "variant":
            return self._hierarchy.declaring_type(symbol)
        kind = symbol and self._program.definition(symbol).kind
        return symbol if kind in TYPE_KINDS or kind == "delegate" else None

    def _has_external_base(self, symbol: SymbolId) -> bool:
        return any(
            isinstance(base, External)
            for each in self._hierarchy.linearization(symbol)
            for base in self._hierarchy.bases(each)
        )


def _label(unit: Unit, parameter: Binding) -> str:
    """The word before a parameter's name, as in `for key: String`, or else the name."""
    before = _PARAMETER_LABEL.search(unit.source, max(parameter.start - 80, 0), parameter.start)
    return unit.text(*before.span(1) if before else (parameter.start, parameter.end)).strip("`")


def _element_text(stated: str, is_variadic: bool) -> str:
    """The type of a single argument: for a variadic parameter, the type of its elements."""
    return stated.partition("...")[0].removesuffix("[]") if is_variadic else stated


def _external_name(value: Value | None) -> str:
    name = value.name.lower() if isinstance(value, External) else "function" * isinstance(value, Signature)
    return _SYNONYMS.get(name, name)


def _fit_by_name(given: str, wanted: str) -> Fit:
    """Compare two external types by name. Only the conversions between basic types are known."""
    if not given or not wanted:
        return Fit.POSSIBLE
    if given == wanted:
        return Fit.EXACT
    if given in _NUMBERS and wanted in _NUMBERS:
        return Fit.SUBTYPE if _NUMBERS.index(given) < _NUMBERS.index(wanted) else Fit.NONE
    if (given in _NUMBERS and wanted == "number") or (given, wanted) == ("class", "type"):
        return Fit.POSSIBLE
    if given == "null":
        return Fit.NONE if wanted in _BASIC_TYPES - {"string"} else Fit.POSSIBLE
    if wanted.endswith(_THROWABLES):
        return Fit.POSSIBLE if given.endswith(_THROWABLES) else Fit.NONE
    is_known = {given, wanted} & {*_BASIC_TYPES, "[]", "class"} or given in _TOP_TYPES
    return Fit.NONE if is_known else Fit.POSSIBLE
