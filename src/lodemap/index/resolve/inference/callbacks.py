"""Infer the parameter types of an anonymous function from the call that it is passed to."""

from lodemap.index.resolve.file.notation import ARGUMENTS_START, closing, spans
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.scopes import Scope
from lodemap.index.resolve.file.types import External, Signature, SymbolId, Value, symbol_of
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.inference.uses import Uses
from lodemap.index.resolve.inference.values import Values
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.types.annotations import Annotations

# The call that takes an anonymous function must start within this many bytes before it.
_REACH = 400


class Callbacks:
    def __init__(self, program: Program, annotations: Annotations, values: Values, uses: Uses) -> None:
        self._program = program
        self._annotations = annotations
        self._values = values
        self._uses = uses

    def parameter(self, unit: Unit, row: int) -> Value | None:
        """The type of the parameter that a row binds, if its function is an argument of a call."""
        function = unit.scopes.at(unit.binding(row).start)
        call = self._call_around(unit, function) if function.ordinal < 0 else None
        if not call or row not in unit.parameters(function):
            return None
        site, argument = call
        place = unit.parameters(function).index(row)
        if site.receiver and site.name in unit.language.element_callbacks and place == 0:
            receiver = self._uses.receiver(unit, site)
            if isinstance(receiver, External):
                return self._values.element(receiver)
        for callee in self._uses.targets(unit, site) or ():
            expected = self._expected(self._uses.constructor(callee) or callee, argument)
            if expected and place < len(expected.parameters):
                return expected.parameters[place]
        return None

    def _call_around(self, unit: Unit, function: Scope) -> tuple[Site, int] | None:
        """The call that takes the function as an argument, and the position of that argument."""
        for site in reversed(list(unit.sites.between(function.start - _REACH, function.start))):
            between = unit.text(site.end, function.start) if site.is_call else ""
            opener = ARGUMENTS_START.match(between)
            if opener and closing(f"{between})", opener.end() - 1) == len(between) + 1:
                before = between[opener.end() :]
                is_argument = not before.strip() or before.rstrip().endswith(",")
                return (site, len(spans(before))) if is_argument else None
        return None

    def _expected(self, callee: SymbolId, argument: int) -> Signature | None:
        unit = self._program.unit(callee.path)
        for row in unit.value_parameters(callee.ordinal)[argument : argument + 1]:
            binding = unit.binding(row)
            text = unit.text(binding.type_start, binding.type_end)
            expected = self._annotations.type_named(unit, text, binding.type_start)
            if alias := symbol_of(expected):
                expected = self._values.stated(alias)
            return expected if isinstance(expected, Signature) else None
        return None
