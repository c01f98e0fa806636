"""Find the definition that handles a route, and the routes that a class of handlers has."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lodemap.index.resolve.file.types import Meanings, SymbolId
from lodemap.index.resolve.recursion import Memo, recursive
from lodemap.index.routes.sources import Sources
from lodemap.parsers.routing.framework import ANY, METHODS, Action, Declaration, Framework
from lodemap.parsers.routing.paths import UNKNOWN
from lodemap.parsers.routing.syntax import Expression


class Handling(NamedTuple):
    """Who handles one method of a declaration."""

    method: str
    handler: SymbolId | Expression | None
    """An expression is a function with no name."""
    owner: SymbolId | None = None
    """The class that the declaration names, or that holds it."""
    path: str = ""
    """A standard path below that of the declaration."""
    name: str = ""


class Handlers:
    def __init__(self, sources: Sources, framework: Framework) -> None:
        self.memo = Memo()
        self._sources, self._framework = sources, framework
        self._program, self._hierarchy = sources.program, sources.resolver.hierarchy

    def of(self, declaration: Declaration, methods: list[str]) -> list[Handling]:
        found = self._named(declaration)
        if not isinstance(found, SymbolId) or not self._sources.is_class(found):
            is_annotated = declaration.handler is None
            owner = (
                self._hierarchy.declaring_type(found)
                if isinstance(found, SymbolId) and is_annotated
                else None
            )
            return [Handling(each, found, owner, name=declaration.name) for each in methods]
        if declaration.is_resource:
            return list(self._of_resource(found, declaration.name))
        member = self._sources.member(found, declaration.member) if declaration.member else None
        by_verb = self._by_verb(found) if self._framework.plain_views else {}
        stated = methods if any(isinstance(each, Expression) for each in declaration.methods) else []
        handlers = {each: by_verb[each] for each in by_verb if each in (stated or by_verb)}
        handlers = handlers or dict.fromkeys(methods, member)
        return [Handling(each, handlers[each], found, name=declaration.name) for each in handlers]

    def _named(self, declaration: Declaration) -> SymbolId | Expression | None:
        if declaration.handler is None:
            return self._sources.annotated(declaration.at)
        if isinstance(declaration.handler, str):
            return self._class_called(declaration.handler, declaration.at.code.path)
        return self.behind(declaration.handler)

    def _class_called(self, full_name: str, user: str) -> SymbolId | None:
        """The class whose full name is this or else ends so. Case is ignored, as acronyms vary."""
        family, namespaces = self._program.unit(user).family, self._sources.resolver.namespaces
        names = {
            each: f".{namespaces.full_name(each)}".lower()
            for each in self._program.defined(full_name.rpartition(".")[2])
            if self._sources.is_class(each) and self._program.unit(each.path).family == family
        }
        wanted = f".{full_name.strip('.')}".lower()
        found = [each for each in names if names[each].endswith(wanted) and self._sources.serves(each.path)]
        if self._framework.has_exact_controllers:
            found = [each for each in found if names[each] == wanted]
        return min(found, key=lambda each: len(names[each]), default=None)

    @recursive(None)
    def behind(self, expression: Expression) -> SymbolId | Expression | None:
        """The function or class that an expression gives, through variables and calls that wrap it."""
        if expression.is_function:
            return expression
        if not expression.is_call:
            return self._defined(self._sources.meanings(expression))
        receiver = self.behind(expression.receiver) if expression.receiver else None
        if (
            self._framework.plain_views
            and isinstance(receiver, SymbolId)
            and self._sources.is_class(receiver)
        ):
            return receiver
        wrapped = next(filter(None, map(self.behind, reversed(expression.items))), None)
        # Where classes are not views, one is a dependency, as in `newHandler(store)`.
        is_class = isinstance(wrapped, SymbolId) and self._sources.is_class(wrapped)
        if wrapped and (self._framework.plain_views or not is_class):
            return wrapped
        return self._defined(self._sources.meanings(expression)) or receiver

    def _defined(self, meanings: Meanings) -> SymbolId | Expression | None:
        sources = self._sources
        for meaning in meanings:
            if isinstance(meaning, SymbolId) and (sources.is_function(meaning) or sources.is_class(meaning)):
                return meaning
            if (value := sources.value(meaning)) and (found := self.behind(value)):
                return meaning if isinstance(found, Expression) and isinstance(meaning, SymbolId) else found
        return None

    def _outside_bases(self, symbol: SymbolId) -> list[str]:
        """The names of the library's classes that a class descends from."""
        ancestors = self._hierarchy.linearization(symbol)
        written = [
            re.sub(r"\[.*", "", unit.text(*span)).rpartition(".")[2]
            for each in ancestors
            for unit in [self._program.unit(each.path)]
            for span in unit.base_spans(unit.placed(each.ordinal))
        ]
        for each in ancestors[1:]:
            if (name := self._program.definition(each).name) in written:
                written.remove(name)
        return written

    def _by_verb(self, view: SymbolId) -> dict[str, SymbolId | None]:
        """The members named after HTTP methods. A library's base class may handle any other method."""
        members = {each: self._sources.member(view, each.lower()) for each in METHODS}
        found: dict[str, SymbolId | None] = {each: member for each, member in members.items() if member}
        is_plain = all(re.fullmatch(self._framework.plain_views, each) for each in self._outside_bases(view))
        return found if is_plain or not found else found | {ANY: None}

    def _of_resource(self, resource: SymbolId, name: str) -> Iterator[Handling]:
        framework, bases = self._framework, self._outside_bases(resource)
        *fields, default = framework.item_parameter
        values = (self._field(resource, each) for each in fields)
        stated = (text for value in values if value for text in self._sources.texts(value))
        parameter = next((each for each in stated if UNKNOWN not in each), default)
        if not name and (model := self._field(resource, framework.model_field)):
            name = "".join(re.findall(r"\b[A-Z]\w*", model.text)[:1]).lower()
        for action in [*framework.actions, *self._extra_actions(resource)]:
            member = self._sources.member(resource, action.member)
            if member or any(re.fullmatch(action.bases, each) for each in bases):
                path = action.path.replace("{id}", f"{{{parameter}}}").replace("{member}", action.member)
                own_name = action.name or action.member.replace("_", "-")
                yield Handling(action.method, member, resource, path, f"{name}-{own_name}")

    def _field(self, owner: SymbolId, name: str) -> Expression | None:
        return self._sources.value(member) if (member := self._sources.member(owner, name)) else None

    def _extra_actions(self, resource: SymbolId) -> Iterator[Action]:
        ancestors, read = self._hierarchy.linearization(resource), self._framework.extra_actions
        for code in filter(None, map(self._sources.code, dict.fromkeys(each.path for each in ancestors))):
            for annotation, action in read(code) if read else ():
                member = self._sources.annotated(annotation)
                if member and self._hierarchy.declaring_type(member) in ancestors:
                    yield action._replace(member=self._program.definition(member).name)
