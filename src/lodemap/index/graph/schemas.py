"""Link the definitions of a schema to code in other languages: by generated names, and in strings."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.search.words import by_line, candidate_files
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.facts import Definition
from lodemap.parsers.language import Schema
from lodemap.parsers.languages.schemas.naming import spelt
from lodemap.parsers.registry import declaration_of
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS
from lodemap.workspace.file_roles import Role
from lodemap.workspace.masking.literals import Source
from lodemap.workspace.paths import name_of

_CAPITALISED_PHRASE = re.compile(r"\b[A-Z][a-z\d]++[A-Z]\w*+")
_SECOND_WORD = re.compile(r"[a-z\d][A-Z]")
_HEADER_CHARACTERS = 3000
"""A generated file names its source this near to its top."""

type Narrow = Callable[[str, set[str]], list[str]]
"""Given a name and the files that may use it, returns those to search."""


class Place(NamedTuple):
    """A use, with the fields of a `Link` but for its target."""

    path: str
    line: int
    holder: int
    kind: str
    resolved: bool


def schema_uses(snapshot: Snapshot, target: SymbolId, guesses: bool, narrow: Narrow) -> Iterator[Place]:
    """The uses of a schema's definition. For a function that implements one, that one and its calls."""
    if schema := _schema_of(snapshot, target.path):
        search = _Search(snapshot, target, schema, narrow)
        yield from (each for each in (*search.in_code(), *search.in_strings()) if guesses or each.resolved)
        for each in search.implementations() if guesses else ():
            yield _at_definition(snapshot, each, "implements")
    elif guesses:
        for declared, search in _implemented(snapshot, target, narrow):
            yield _at_definition(snapshot, declared, "use")
            calls = (each for each in search.in_code() if each.kind == "call")
            yield from (each._replace(resolved=False) for each in (*calls, *search.in_strings()))


def _schema_of(snapshot: Snapshot, path: str) -> Schema | None:
    file = snapshot.file(path)
    return declaration_of(file.language).schema if file else None


def _at_definition(snapshot: Snapshot, symbol: SymbolId, kind: str) -> Place:
    line = snapshot.definitions(symbol.path)[symbol.ordinal].name_line
    return Place(symbol.path, line, symbol.ordinal, kind, False)


def _implemented(
    snapshot: Snapshot, function: SymbolId, narrow: Narrow
) -> Iterator[tuple[SymbolId, _Search]]:
    """The methods of schemas that a function implements."""
    program = resolver_of(snapshot).program
    definition, languages = program.definition(function), snapshot.memoised("languages", snapshot.languages)
    if definition.kind not in FUNCTION_KINDS or not any(declaration_of(each).schema for each in languages):
        return
    bare = definition._replace(name=re.sub(r"^(?:resolve_|get(?=[A-Z]))", "", definition.name))
    names = {name for each in (definition, bare) for name in spelt("{name} {Pascal} {camel} {snake}", each)}
    for symbol in (symbol for name in sorted(names) for symbol in program.defined(name)):
        if (schema := _schema_of(snapshot, symbol.path)) and program.definition(symbol).kind == "method":
            search = _Search(snapshot, symbol, schema, narrow)
            if function in search.implementations():
                yield symbol, search


class _Search:
    """A search for one definition of a schema."""

    def __init__(self, snapshot: Snapshot, target: SymbolId, schema: Schema, narrow: Narrow) -> None:
        self._snapshot, self._target, self._schema, self._narrow = snapshot, target, schema, narrow
        self._resolver = resolver_of(snapshot)
        self._program = self._resolver.program
        self._definition = self._program.definition(target)
        self._language = self._program.unit(target.path).language.name
        *owners, _ = self._definition.qualified_name.split(".")
        self._owner = owners[-1] if owners and self._definition.kind not in TYPE_KINDS else ""
        """The type that the definition is a member of. A nested type has none."""
        self._is_related = cache(self._names_the_context)
        self.in_code = cache(lambda: list(self._in_code()))

    def _in_code(self) -> Iterator[Place]:
        for name in self._schema.generated_names(self._definition):
            for path in self._narrow(name, set(self._snapshot.mentioning(name))):
                unit = self._program.parsed(path)
                if not unit or unit.language.schema or self._is_generated(path):
                    continue
                for site in unit.sites.named(name):
                    if (
                        not unit.declares(site.start)
                        and (resolved := self._means_target(unit, site)) is not None
                    ):
                        yield self._place(unit, site, resolved)

    def _means_target(self, unit: Unit, site: Site) -> bool | None:
        """True if a use certainly means the definition, False if it may, and None if it does not."""
        if targets := self._resolver.uses.targets(unit, site):
            stand_ins = [each for each in targets if self._stands_in(each)]
            return any(self._has_target_as_source(each.path) for each in stand_ins) if stand_ins else None
        # The generated code is not in the tree, or the receiver's type is unknown.
        is_shaped = site.is_call if self._definition.kind == "method" else site.receiver or not self._owner
        is_distinctive = not self._owner and _SECOND_WORD.search(site.name)
        return False if is_shaped and (is_distinctive or self._is_related(unit.path)) else None

    def _place(self, unit: Unit, site: Site, resolved: bool) -> Place:
        base = unit.base_at(site.start, site.end)
        kind = "import" if unit.imports_at(site.start) else "call" if site.is_call else "use"
        holder = unit.definition_at(site.start)
        return Place(unit.path, unit.line(site.start), holder, "implements" if base else kind, resolved)

    def _is_generated(self, path: str) -> bool:
        file = self._snapshot.file(path)
        return file is not None and file.role is Role.GENERATED

    def _stands_in(self, symbol: SymbolId) -> bool:
        """Whether a definition is generated, and in a type that was made from the target's own."""
        definition = self._program.definition(symbol)
        *outer, name = definition.qualified_name.split(".")
        if self._definition.kind == "method":
            fits = any(self._owner in each for each in outer)
        elif self._definition.kind == "constant" and name != self._definition.name:
            fits = True
        else:
            fits = not self._owner or any(self._owner in (each, each.rpartition("_")[2]) for each in outer)
        return fits and self._is_generated(symbol.path)

    def _has_target_as_source(self, generated: str) -> bool:
        source = re.escape(name_of(self._target.path))
        return bool(re.search(rf"[\s/]{source}\b", self._snapshot.text(generated)[:_HEADER_CHARACTERS]))

    def _names_the_context(self, path: str) -> bool:
        """Whether a file shows, by more than one common word, that it deals with the definition.

        For a member, it names the type, or a type in a method's signature. For a type, it names the schema's
        file, format or package.
        """
        text, definition = self._snapshot.text(path), self._definition
        if self._owner:
            types = definition.signature.partition("(")[2] if definition.kind == "method" else ""
            words = [
                self._owner,
                self._owner[0].lower() + self._owner[1:],
                *_CAPITALISED_PHRASE.findall(types),
            ]
            return any(word in text for word in words)
        package = self._program.unit(self._target.path).package(0)
        words = re.findall(r"[^\W_]{3,}", f"{name_of(self._target.path)} {package}")
        return any(word in text for word in words)

    def implementations(self) -> list[SymbolId]:
        """The definitions in other languages that have a name, and a place, that suit an implementation."""
        named = (self._program.defined(name) for name in self._schema.implementer_names(self._definition))
        return [
            each
            for symbols in named
            for each in symbols
            if not _schema_of(self._snapshot, each.path) and not self._is_generated(each.path)
            if self._implements(each)
        ]

    def _implements(self, symbol: SymbolId) -> bool:
        definition = self._program.definition(symbol)
        if not self._owner:
            return definition.kind in TYPE_KINDS or definition.kind == "type"
        if self._definition.kind == "method":
            if definition.kind not in FUNCTION_KINDS or not self._is_related(symbol.path):
                return False
            # A function that calls the method is a client's wrapper.
            return not any(
                (each.path, each.holder, each.kind) == (*symbol, "call") for each in self.in_code()
            )
        parent = self._definition.parent
        owner = self._program.definition(SymbolId(self._target.path, parent)) if parent >= 0 else None
        names = self._schema.implementer_names(owner) if owner else (self._owner,)
        return not set(names).isdisjoint(definition.qualified_name.split(".")[-2:-1])

    def in_strings(self) -> Iterator[Place]:
        """The uses in statements of the schema's own language, wherever they are written."""
        if not (find := self._schema.quoted_uses):
            return
        name, snapshot = self._definition.name, self._snapshot
        files = {each.path: each for each in candidate_files(snapshot, name) if each.role is not Role.DOC}
        for file, text in snapshot.texts(files[path] for path in self._narrow(name, set(files))):
            source = Source(text, declaration_of(file.language).literals)
            is_host = source.is_code and file.language != self._language
            found = dict(find(text, self._definition, self._defined))
            kept = [
                at
                for at in sorted(found)
                if not source.is_comment(at) and (not is_host or source.literal_at(at))
            ]
            for line, offsets in by_line(text, kept).items():
                holder = snapshot.enclosing(file.path, line)
                if (file.path, line) != (self._target.path, self._definition.name_line):
                    yield Place(
                        file.path, line, -1 if holder is None else holder, "use", any(map(found.get, offsets))
                    )

    def _defined(self, name: str) -> list[Definition]:
        own = (
            each
            for each in self._program.defined(name)
            if _schema_of(self._snapshot, each.path) is self._schema
        )
        return list(map(self._program.definition, own))
