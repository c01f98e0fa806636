"""Extract a file's facts, for any language, with one parse and one pass of the queries."""

import re
from itertools import accumulate
from typing import Any, cast

from lodemap.parsers.builders.definitions import Outline
from lodemap.parsers.builders.imports import import_mentions, read_imports
from lodemap.parsers.builders.patterns import read_texts
from lodemap.parsers.builders.references import captured_names, ignored_ranges, read_keys
from lodemap.parsers.facts import Definition, Facts
from lodemap.parsers.grammar import Captures, Match, Span
from lodemap.parsers.language import SOFT_BREAK, Language
from lodemap.parsers.recovery.reading import Reading, read
from lodemap.parsers.registry import code_of, has_parser
from lodemap.parsers.uses import WORD_BYTES, ImportFact, Role, Source, pack

_ROLES = {role.name.lower(): role for role in Role}
_SOURCES = {source.name.lower(): source.value for source in Source}
_ONLY_WORDS = bytes(byte if byte in WORD_BYTES else ord(" ") for byte in range(256))
_MUCH_BYTES = 200
_MUCH_SHARE = 0.2
_STORED_MARKS = (
    "scope",
    "scope.function",
    "extends",
    "implements",
    "result",
    "yielded",
    "package",
    "subject",
)


def extract(language: str, text: str) -> Facts:
    """The facts of a file; none if its language has no parser. Raises `TooComplexError` past a limit."""
    if not has_parser(language):
        return Facts([], [], {}, [])
    declared, source = code_of(language, text)
    if declared.outline:
        return _outline_facts(declared.outline(text), source)
    if not (declared.grammar or declared.scan) or not has_parser(declared.name):
        return Facts([], [], {}, [])
    if SOFT_BREAK.encode() in source:
        return _at_host_lines(_read(declared, source.replace(SOFT_BREAK.encode(), b"\n")), source)
    return _read(declared, source)


def _outline_facts(definitions: list[Definition], source: bytes) -> Facts:
    """The resolver expects an extent for every definition. Without a grammar, that is its whole lines."""
    starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
    extents = [
        (starts[each.start_line - 1], starts[each.end_line] - 1, starts[each.name_line - 1], 0, 0)
        for each in definitions
    ]
    return Facts(definitions, [], {"extent": pack(extents)}, [])


def _reading(declared: Language, source: bytes) -> Reading:
    if not declared.scan:
        return read(declared, declared.prepare(source) if declared.prepare else source)
    scan, captures = declared.scan(source), Captures()
    captures.marks = scan.marks
    captures.groups = [(lead, {}, cast("list[Match]", matches)) for lead, matches in scan.matches.items()]
    return Reading(source, captures, [], 0)


def _read(declared: Language, source: bytes) -> Facts:
    reading = _reading(declared, source)
    captures = reading.captures
    read_texts(captures, source)
    imports, imported = read_imports(declared, source, captures)
    named, bindings = _declarations(captures, imported)
    outline = Outline(declared, source, reading.text, captures, named)
    tables: dict[str, Any] = {mark: sorted(captures.marks[mark]) for mark in _STORED_MARKS}
    tables.update(binding=bindings, extent=outline.extents, extension=outline.extensions)
    # A call and a receiver are found by where they end.
    for mark in ("call", "uncalled"):
        tables[mark] = sorted([(end,) for _, end in captures.marks[mark]])
    tables["receiver"] = sorted([(end, start) for start, end in captures.marks["receiver"]])
    keys = read_keys(captures)
    tables["key"] = sorted([(start, *rest) for (start, _), rest in keys.items()])
    elements = (match for lead, _, matches in captures.groups if lead == "element" for match in matches)
    tables["element"] = [(match["element"][0].start_byte, *match["of"][0].byte_range) for match in elements]
    if declared.lexical_uses:
        tables["ignore"] = ignored_ranges(captures, set(keys))
        words = _words_outside(source, tables["ignore"])
    else:
        tables["reference"] = captured_names(captures, set(keys))
        words = {source[start:end] for start, end in tables["reference"]}
    names = b" ".join(words).decode(errors="replace")
    return Facts(
        outline.definitions,
        [tuple(fact) for fact in imports],
        {name: pack(rows) for name, rows in tables.items() if rows},
        sorted(import_mentions(imports).union(names.split())),
        reading.unparsed >= max(_MUCH_BYTES, _MUCH_SHARE * len(source)),
    )


def _at_host_lines(facts: Facts, source: bytes) -> Facts:
    """Renumber the lines of embedded code to those of the host file, in which a soft break is no line."""
    ends = re.findall(f"[\n{SOFT_BREAK}]".encode(), source)
    line = [0, *accumulate((end == b"\n" for end in ends), initial=1)]
    fields = [name for name in Definition._fields if name.endswith("_line")]

    def moved(definition: Definition) -> Definition:
        lines: dict[str, Any] = {name: line[getattr(definition, name)] for name in fields}
        return definition._replace(**lines)

    imports = [tuple(fact._replace(line=line[fact.line])) for fact in map(ImportFact._make, facts.imports)]
    return facts._replace(definitions=list(map(moved, facts.definitions)), imports=imports)


def _declarations(captures: Captures, imported: set[int]) -> tuple[dict[int, Any], list[tuple[int, ...]]]:
    """The candidates for definitions, by the offset of their name, and a `Binding` row for every name."""
    named: dict[int, Any] = {}
    bindings: list[tuple[int, ...]] = []
    taken = {role: set(imported) for role in (Role.LOCAL, Role.FIELD, Role.EXPORT, Role.ENTRY)}
    for lead, _, matches in captures.groups:
        kind = lead.partition("definition.")[2]
        role = Role.DEFINITION if kind else _ROLES.get(lead)
        if role is None:
            continue
        # One name may be a parameter and a field, or a definition and an export.
        seen = taken.get(role, taken[Role.LOCAL])
        capture, code = "name" if kind else lead, role.value
        for match in matches:
            for node in match.get(capture, ()):
                start, end = node.byte_range
                if start in seen and role is not Role.NARROWED:
                    continue
                # A promoted parameter is a member of the type, and still a parameter of its constructor.
                if "promoted" in match and start in named:
                    continue
                if "promoted" not in match:
                    seen.add(start)
                bindings.append((start, end, code, *_stated(match)))
                if kind:
                    own = match if len(match["name"]) == 1 else {**match, "name": [node]}
                    named[start] = (kind, match[lead][0], own)
    return named, bindings


def _stated(match: Match) -> tuple[int, ...]:
    """The last five fields of a `Binding`: its declared type, and the expression that it is bound to."""
    stated = _covered(match, "type") if "type" in match else (0, 0)
    for capture in match:
        if capture in _SOURCES:
            return (*stated, _SOURCES[capture], *_covered(match, capture))
    return (*stated, 0, 0, 0)


def _covered(match: Match, capture: str) -> Span:
    """The range of a capture. A grammar with no node for a whole type or expression gives it in parts."""
    nodes = match[capture]
    return nodes[0].start_byte, nodes[-1].end_byte


def _words_outside(source: bytes, spans: list[Span]) -> set[bytes]:
    gaps = zip([0, *[end for _, end in spans]], [*[start for start, _ in spans], len(source)], strict=True)
    code = b" ".join([source[start:end] for start, end in gaps])
    return {word for word in set(code.translate(_ONLY_WORDS).split()) if not word[:1].isdigit()}
