"""A language's grammar and queries, compiled on first use, and the one pass that runs them."""

import os
from collections import defaultdict
from functools import cache
from importlib import import_module
from itertools import count

import tree_sitter
from tree_sitter import Node

from lodemap.parsers import pack
from lodemap.parsers.registry import LANGUAGES_FOLDER, declarations
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS

Match = dict[str, list[Node]]
Span = tuple[int, int]

# A query slows down with the square of the depth, which a long chain of operators also adds to.
_MAX_QUERY_DEPTH = 1000
# It also slows with the cube of the open matches, such as one for each name in `a, b, ... = value`.
_MAX_OPEN_MATCHES = 200
# tree-sitter reports its progress once in 100 steps, and valid code takes about one step for each byte.
_BASE_CHECKS = 50
_BYTES_PER_CHECK = 10
_READ_BYTES = 4096
_MARKS = frozenset(
    {"reference", "call", "receiver", "scope", "scope.function", "extends", "implements", "result", "ignore"}
    | {"comment", "decorator", "prefix", "doc", "package", "subject", "uncalled", "yielded"}
)
_LEADS = frozenset(
    {"local", "parameter", "outer", "narrowed", "field", "export", "entry", "extension", "text"}
    | {"key", "key.shorthand", "key.member", "element"}
    | {"import", "import.export", "import.names", "specifier"}
)
_OUTLINE_LEADS = frozenset(f"definition.{kind}" for kind in FUNCTION_KINDS | TYPE_KINDS)


class Captures:
    """What the queries found in one file."""

    def __init__(self) -> None:
        self.marks: defaultdict[str, list[Span]] = defaultdict(list)
        """The byte ranges of captures that need no other capture of their match, by capture name."""
        self.groups: list[tuple[str, dict[str, str | None], list[Match]]] = []
        """For each pattern in order: its leading capture, its `#set!` values, and its matches."""

    def outline(self) -> set[int]:
        """The offsets of the names of the functions and types."""
        groups = (matches for lead, _, matches in self.groups if lead in _OUTLINE_LEADS)
        return {match["name"][0].start_byte for matches in groups for match in matches if "name" in match}


class Grammar:
    def __init__(self, name: str) -> None:
        declared = declarations()[name]
        self._name, self._language = name, _load(name)
        queries = (
            [pack.definitions_query(name)] if declared.is_downloaded else map(_read_query, declared.queries)
        )
        self._query = tree_sitter.Query(self._language, "\n".join(queries))
        self._patterns = [self._describe(index) for index in range(self._query.pattern_count)]

    def parse(self, source: bytes) -> Node:
        return tree_sitter.Parser(self._language).parse(source).root_node

    def try_parse(self, source: bytes) -> Node | None:
        return try_parse(self._name, source)

    def capture(self, root: Node) -> Captures:
        cursor = tree_sitter.QueryCursor(self._query, match_limit=_MAX_OPEN_MATCHES)
        cursor.set_max_start_depth(_MAX_QUERY_DEPTH)
        by_pattern: list[list[Match]] = [[] for _ in self._patterns]
        for index, match in cursor.matches(root):
            by_pattern[index].append(match)
        found = Captures()
        for (marks, leads, settings), matches in zip(self._patterns, by_pattern, strict=True):
            if not matches:
                continue
            for mark in marks:
                found.marks[mark] += [node.byte_range for match in matches for node in match.get(mark, ())]
            for lead in leads:
                found.groups.append((lead, settings, [match for match in matches if lead in match]))
        return found

    def _describe(self, pattern: int) -> tuple[list[str], list[str], dict[str, str | None]]:
        query = self._query
        names = [query.capture_name(i) for i in range(query.capture_count) if self._captures(pattern, i)]
        leads = [name for name in names if name in _LEADS or name.startswith("definition.")]
        return [name for name in names if name in _MARKS], leads, query.pattern_settings(pattern)

    def _captures(self, pattern: int, capture: int) -> bool:
        try:
            self._query.capture_quantifier(pattern, capture)
        except SystemError:  # How the binding reports a capture that the pattern does not have.
            return False
        return True


@cache
def grammar_of(language: str) -> Grammar:
    return Grammar(language)


@cache
def _load(language: str) -> tree_sitter.Language:
    module, function, *arguments = declarations()[language].grammar
    loaded = getattr(import_module(module), function)(*arguments)
    return loaded if isinstance(loaded, tree_sitter.Language) else tree_sitter.Language(loaded)


def try_parse(language: str, source: bytes) -> Node | None:
    """Parse without compiling the queries, which takes far longer than a parse.

    Gives up after a number of steps that suits the size: some errors make a grammar loop for ever.
    """
    checks, limit = count(), _BASE_CHECKS + len(source) // _BYTES_PER_CHECK
    try:
        tree = tree_sitter.Parser(_load(language)).parse(
            lambda offset, _: source[offset : offset + _READ_BYTES],
            progress_callback=lambda *_: next(checks) > limit,
        )
    except ValueError:
        return None
    return tree.root_node


def _read_query(name: str) -> str:
    with open(os.path.join(LANGUAGES_FOLDER, name), encoding="utf-8") as file:
        return file.read()
