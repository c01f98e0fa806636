"""The syntax trees of the files that declare routes, joined to the resolver's knowledge of their names."""

import re
from bisect import bisect_left
from functools import cache
from itertools import islice, product

from lodemap.index.resolve.file.types import Meaning, Meanings, SymbolId, Variable
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.recursion import Memo, recursive
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.routes.frameworks import parse
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.routing.loops import collection_of, iterations, uses_variables
from lodemap.parsers.routing.paths import UNKNOWN
from lodemap.parsers.routing.syntax import Code, Expression
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS, VALUE_KINDS, Source
from lodemap.parsers.uses import Role as BindingRole
from lodemap.workspace.file_roles import Role

MAX_CHOICES = 32
"""How many values of one string, or prefixes of one router, are kept."""
MAX_PATH = 1000
_ASSIGNS = re.compile(rb" *=(?![=>])")


class Sources:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.resolver = resolver_of(snapshot)
        self.program = self.resolver.program
        self.memo = Memo()
        self.code = cache(self._code)

    def _code(self, path: str) -> Code | None:
        unit = self.program.parsed(path)
        return parse(unit.language, path, unit.source, self._unrolled) if unit else None

    def _unrolled(self, call: Expression) -> list[Expression]:
        """A call once for each pass through its loop, if the source states what the loop goes over."""
        if not (loop := call.loop()) or not uses_variables(call, loop):
            return [call]
        given = collection_of(loop)
        values = () if given.is_call else map(self.value, self.meanings(given))
        collection = next((each for each in (given, *values) if each and each.is_list), None)
        return [call.during(each) for each in (iterations(loop, collection) if collection else ())] or [call]

    def unit(self, expression: Expression) -> Unit:
        return self.program.unit(expression.code.path)

    def serves(self, path: str) -> bool:
        """Whether a file is part of the application. Tests often build routers of their own."""
        file = self.snapshot.file(path)
        return file is not None and file.role in (Role.SOURCE, Role.GENERATED)

    def meanings(self, expression: Expression) -> Meanings:
        """What a name refers to. For a call, that is what it calls."""
        if expression.is_literal:
            return ()
        span = expression.callee_span if expression.is_call else (expression.start, expression.end)
        return self.resolver.expressions.denoted(self.unit(expression), *span)

    def is_function(self, meaning: Meaning) -> bool:
        return isinstance(meaning, SymbolId) and self.program.definition(meaning).kind in FUNCTION_KINDS

    def is_class(self, meaning: Meaning) -> bool:
        return isinstance(meaning, SymbolId) and self.program.definition(meaning).kind in TYPE_KINDS

    def value(self, meaning: Meaning) -> Expression | None:
        """The expression that a variable, constant or field is given where it is declared, or else once."""
        if not (found := self.program.binding(meaning)):
            return None
        unit, binding = found
        if binding.value_end:
            code = self.code(unit.path) if binding.source in (Source.VALUE, Source.TUPLE) else None
            return code.at(binding.value_start, binding.value_end) if code else None
        # The index keeps no value where the type is all that the resolver needs.
        is_value = isinstance(meaning, SymbolId) and self.program.definition(meaning).kind in VALUE_KINDS
        is_local = isinstance(meaning, Variable) and binding.role != BindingRole.PARAMETER
        if not (code := self.code(unit.path) if is_value or is_local else None):
            return None
        if is_value and (value := code.assigned(binding.start, binding.end)):
            return value
        later = [
            site
            for site in unit.sites.named(unit.text(binding.start, binding.end))
            if _ASSIGNS.match(unit.source, site.end)
            if meaning
            in self.resolver.expressions.denoted(
                unit, site.receiver[0] if site.receiver else site.start, site.end
            )
        ]
        return code.assigned(later[0].start, later[0].end) if len(later) == 1 else None

    def function(self, meaning: Meaning) -> Expression | None:
        """The syntax of a function, or of the function that has a parameter."""
        found = self.program.binding(meaning)
        if not found or not (code := self.code(found[0].path)):
            return None
        if (value := self.value(meaning)) and value.is_function and not isinstance(meaning, Variable):
            return value
        name = code.at(found[1].start, found[1].end)
        for mark in "=:" if isinstance(meaning, SymbolId) else "":
            if (value := code.assigned(name.start, name.end, mark)) and value.is_function:
                return value
        if name.text == "default" or name.text.startswith("export"):
            scope = found[0].own_scopes[meaning.ordinal] if isinstance(meaning, SymbolId) else None
            return code.at(scope.start, scope.end) if scope else None
        return next((each for each in name.around() if each.is_function), None)

    def annotated(self, annotation: Expression) -> SymbolId | None:
        """The definition that an annotation is on, which is the next to be named."""
        unit = self.unit(annotation)
        ordinal = bisect_left(range(len(unit.definitions)), annotation.end, key=unit.name_start)
        return SymbolId(unit.path, ordinal) if ordinal < len(unit.definitions) else None

    def member(self, owner: SymbolId, name: str) -> SymbolId | None:
        found = self.resolver.members.member(owner, name, self.program.unit(owner.path))
        return next((each for each in found if isinstance(each, SymbolId)), None)

    @recursive((UNKNOWN,))
    def texts(self, expression: Expression) -> tuple[str, ...]:
        """The value of a string, or of each in a list. Constants are followed, and the rest is `UNKNOWN`."""
        if expression.is_list:
            found = [text for item in expression.items for text in self.texts(item)]
            return tuple(found[:MAX_CHOICES])
        if expression.is_string or expression.is_join:
            parts = [(each,) if isinstance(each, str) else self.texts(each) for each in expression.parts()]
            return tuple("".join(each)[:MAX_PATH] for each in islice(product(*parts), MAX_CHOICES))
        return (UNKNOWN,) if expression.is_call else self._constant(self.meanings(expression))

    def constant_at(self, path: str, line: int, name: str) -> str:
        """The value of a dotted name that is written on a line, if it is one string."""
        unit = self.program.parsed(path)
        if not unit or not re.fullmatch(r"[\w$.]+", name):
            return UNKNOWN
        start = unit.source.find(name.encode(), unit.offset(line), unit.offset(line + 1))
        meanings = (
            self.resolver.expressions.denoted(unit, start, start + len(name.encode())) if start >= 0 else ()
        )
        texts = self._constant(meanings)
        return texts[0] if len(texts) == 1 else UNKNOWN

    def _constant(self, meanings: Meanings) -> tuple[str, ...]:
        value = next(filter(None, map(self.value, meanings)), None)
        return self.texts(value) if value else (UNKNOWN,)
