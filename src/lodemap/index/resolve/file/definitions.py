"""The positions of a file's definitions, how they nest, and the bases that they declare."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from lodemap.index.resolve.file.scopes import SCOPE_KINDS, Scope, ScopeKind, ScopeTree
from lodemap.index.resolve.file.tables import Span, StoredFile
from lodemap.index.resolve.file.types import SymbolId
from lodemap.parsers.uses import Extent


class Layout(StoredFile):
    """Adds the scopes and definitions to a stored file. A definition is identified by its ordinal."""

    @cached_property
    def _extents(self) -> list[Sequence[int]]:
        return self.columns("extent", len(Extent._fields))

    @cached_property
    def own_scopes(self) -> list[Scope]:
        """The scope of each definition."""
        rows = zip(self.definitions, *self._extents, strict=False)
        return [
            Scope(
                start,
                end,
                SCOPE_KINDS.get(each.kind, ScopeKind.VALUE),
                ordinal,
                (first, last) if last else None,
            )
            for ordinal, (each, start, end, _, first, last) in enumerate(rows)
        ]

    @cached_property
    def extensions(self) -> list[Scope]:
        rows = zip(*self.columns("extension", len(Extent._fields)), strict=True)
        return [Scope(start, end, ScopeKind.TYPE, -1, (first, last)) for start, end, _, first, last in rows]

    @cached_property
    def scopes(self) -> ScopeTree:
        closures = [Scope(start, end, ScopeKind.FUNCTION) for start, end in self.spans("scope.function")]
        blocks = [Scope(start, end, ScopeKind.BLOCK) for start, end in self.spans("scope")]
        return ScopeTree(len(self.source), [*self.own_scopes, *self.extensions, *closures, *blocks])

    def name_start(self, ordinal: int) -> int:
        return self._extents[2][ordinal]

    def definition_at(self, offset: int) -> int:
        """The innermost definition around an offset, decorators included, or -1."""
        following = bisect_right(self._extents[0], offset)
        if following < len(self.definitions):
            line, decorated = self.line(offset), self.definitions[following]
            if decorated.start_line <= line < self.line(self.own_scopes[following].start):
                return following
        return next((scope.ordinal for scope in self.scopes.at(offset).outwards() if scope.ordinal >= 0), -1)

    @cached_property
    def ordinals(self) -> dict[str, list[int]]:
        """The definitions by name."""
        found = defaultdict(list)
        for ordinal, definition in enumerate(self.definitions):
            found[definition.name].append(ordinal)
        return dict(found)

    @cached_property
    def children(self) -> dict[tuple[int, str], list[int]]:
        """The definitions by parent and name, without methods that are declared outside their type's body."""
        found = defaultdict(list)
        attached = self._extents[-1]
        for ordinal, definition in enumerate(self.definitions):
            if not attached[ordinal]:
                found[definition.parent, definition.name].append(ordinal)
        return dict(found)

    @cached_property
    def companions(self) -> dict[int, list[SymbolId]]:
        """The companion objects, by their class."""
        found = enumerate(self.definitions)
        return {each.parent: [SymbolId(self.path, n)] for n, each in found if each.kind == "companion"}

    def placed(self, ordinal: int) -> Scope:
        """The scope of a definition, with its `parent` set. Building the scope tree is what sets it."""
        return self.own_scopes[ordinal] if ordinal >= 0 and self.scopes else self.scopes.file

    def scope_named(self, qualified_name: str) -> Scope | None:
        if not qualified_name:
            return self.scopes.file
        ordinals = self.ordinals.get(qualified_name.rpartition(".")[2], ())
        named = (each for each in ordinals if self.definitions[each].qualified_name == qualified_name)
        return next(
            (self.placed(each) for each in named if self.own_scopes[each].kind is ScopeKind.NAMESPACE), None
        )

    def extensions_naming(self, name: str) -> list[Scope]:
        return self._extensions_by_word.get(name, [])

    @cached_property
    def _extensions_by_word(self) -> dict[str, list[Scope]]:
        found = defaultdict(list)
        for scope in self.extensions if self.scopes else ():
            for word in set(re.findall(r"[\w$]+", self.text(*scope.owner or (0, 0)))):
                found[word].append(scope)
        return dict(found)

    def base_spans(self, scope: Scope) -> list[Span]:
        """Where a type or an extension block names its bases."""
        first, last = (bisect_left(self._bases, (offset,)) for offset in (scope.start, scope.end))
        return [(start, end) for start, end, _, container in self._bases[first:last] if container is scope]

    def base_at(self, offset: int, name_end: int = 0) -> tuple[str, Scope] | None:
        """For an offset in the name of a base: `extends` or `implements`, and the scope of the subtype.

        With `name_end`, only the last part of a dotted name counts.
        """
        index = bisect_left(self._bases, (offset + 1,)) - 1
        if index < 0:
            return None
        start, end, relation, container = self._bases[index]
        is_name = offset < end and not re.search(rb"[<(\[]", self.source[start:offset])
        is_qualifier = name_end and self.source.startswith((b".", b"::", b"\\"), name_end, end)
        return (relation, container) if is_name and not is_qualifier else None

    @cached_property
    def _bases(self) -> list[tuple[int, int, str, Scope]]:
        relations = {
            span: relation for relation in ("extends", "implements") for span in self.spans(relation)
        }
        return [(*span, relations[span], self._derived(span[0])) for span in sorted(relations)]

    def _derived(self, offset: int) -> Scope:
        around = self.scopes.at(offset).outwards()
        return next(
            (each for each in around if each.kind in (ScopeKind.TYPE, ScopeKind.NAMESPACE)), self.scopes.file
        )

    def before_name(self, ordinal: int) -> str:
        """The text of a definition up to its name: its decorators, annotations and keywords."""
        start, first_line = self.own_scopes[ordinal].start, self.definitions[ordinal].start_line
        return self.text(
            self.offset(first_line) if first_line < self.line(start) else start, self.name_start(ordinal)
        )

    def results(self, ordinal: int, table: str = "result") -> list[Span]:
        """The expressions that a function returns or, from the table `yielded`, those that it yields."""
        scope = self.placed(ordinal)
        found = self.spans(table, scope.start, scope.end)
        return [span for span in found if self.function_of(self._around(span)) is scope]

    def _around(self, span: Span) -> Scope:
        return next(scope for scope in self.scopes.at(span[0]).outwards() if scope.start < span[0])

    def subject(self, scope: Scope) -> Span | None:
        """Where an extension function names its receiver type, or where the block around it does."""
        block = scope.parent
        is_in_block = block and block.kind is ScopeKind.BLOCK
        return self._own_subject(scope) or (self._own_subject(block) if block and is_in_block else None)

    def _own_subject(self, scope: Scope) -> Span | None:
        starts, ends = self.columns("subject")
        index = bisect_left(starts, scope.start)
        is_own = index < len(starts) and self.scopes.at(starts[index]) is scope
        return (starts[index], ends[index]) if is_own else None

    def implicit_subject(self, scope: Scope) -> Span | None:
        """The receiver type of an extension function, if its body calls the receiver `this`.

        That is so when the type comes before the function's name, as in Kotlin. In C# it comes after, as a
        named parameter.
        """
        span = self._own_subject(scope) if self.language.extension_methods and scope.ordinal >= 0 else None
        return span if span and span[0] < self._extents[2][scope.ordinal] else None

    def package(self, offset: int) -> str:
        starts, ends = self.columns("package")
        index = max(bisect_right(starts, offset) - 1, 0)
        first = 0 if self.language.chained_packages else index
        return ".".join(self.text(starts[each], ends[each]) for each in range(first, index + 1) if starts)

    def function_of(self, scope: Scope) -> Scope:
        """The function around `scope`. For `f = () => ...` and `f = wrap(() => ...)`, that is `f`."""
        function = next((each for each in scope.outwards() if each.kind is ScopeKind.FUNCTION), scope)
        named = function.parent
        if not named or not named.ordinal >= 0 > function.ordinal or named.kind is not ScopeKind.FUNCTION:
            return function
        is_wrapped = self.language.wrappers and self.source.endswith(b")", 0, named.end)
        return named if is_wrapped or named.end == function.end else function
