"""The types of the parameters of an anonymous function, from the call that it is passed to."""

import re
from typing import TYPE_CHECKING

from lodemap.index.resolve.file.notation import closing, spans
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.scopes import Scope
from lodemap.index.resolve.file.types import Outside, Signature, SymbolId, Value
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.members import symbol_of

if TYPE_CHECKING:
    from lodemap.index.resolve.resolver import Resolver

_ARGUMENTS_START = re.compile(r"\s*(?:<[^()]*>)?\(")
# How far before an anonymous function the call that takes it is looked for, in bytes.
_REACH = 400


class Callbacks:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def parameter(self, unit: Unit, row: int) -> Value | None:
        function = unit.scopes.at(unit.binding(row).start)
        call = self._call_around(unit, function) if function.ordinal < 0 else None
        if not call or row not in unit.parameters(function):
            return None
        site, argument = call
        place = unit.parameters(function).index(row)
        if site.receiver and site.name in unit.language.element_callbacks and place == 0:
            receiver = self._resolver.receiver(unit, site)
            if isinstance(receiver, Outside):
                return self._resolver.inference.element(receiver)
        for callee in self._resolver.targets(unit, site) or ():
            expected = self._expected(self._resolver.constructor(callee) or callee, argument)
            if expected and place < len(expected.parameters):
                return expected.parameters[place]
        return None

    def _call_around(self, unit: Unit, function: Scope) -> tuple[Site, int] | None:
        """The call that has the function as an argument, and which argument it is."""
        for site in reversed(list(unit.sites.between(function.start - _REACH, function.start))):
            between = unit.text(site.end, function.start) if site.is_call else ""
            opener = _ARGUMENTS_START.match(between)
            if opener and closing(f"{between})", opener.end() - 1) == len(between) + 1:
                before = between[opener.end() :]
                is_argument = not before.strip() or before.rstrip().endswith(",")
                return (site, len(spans(before))) if is_argument else None
        return None

    def _expected(self, callee: SymbolId, argument: int) -> Signature | None:
        resolver = self._resolver
        unit = resolver.unit(callee.path)
        for row in unit.value_parameters(callee.ordinal)[argument : argument + 1]:
            binding = unit.binding(row)
            text = unit.text(binding.type_start, binding.type_end)
            expected = resolver.annotations.type_named(unit, text, binding.type_start)
            if alias := symbol_of(expected):
                expected = resolver.values.stated(alias)
            return expected if isinstance(expected, Signature) else None
        return None
