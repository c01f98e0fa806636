"""A file's chunks, and the terms of each."""

from array import array
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from lodemap.index.analysis.boundaries import SMALL_KINDS, doc_lines, pieces, runs
from lodemap.index.analysis.terms import TEXT_IDS, Field, ids_in, mention_id, spaced, term_id
from lodemap.parsers.facts import Definition, Facts
from lodemap.parsers.uses import FUNCTION_KINDS, ImportFact


class Kind(IntEnum):
    LOOSE = 0
    """Lines outside any definition, or a section of a document."""
    IMPORTS = 1
    TYPE = 2
    FUNCTION = 3
    VALUE = 4


_KINDS = {
    **dict.fromkeys(FUNCTION_KINDS, Kind.FUNCTION),
    **dict.fromkeys(SMALL_KINDS, Kind.VALUE),
    "macro": Kind.FUNCTION,
    "section": Kind.LOOSE,
}


class Chunk(NamedTuple):
    """A run of lines. A file's chunks are in order and never overlap. Each field is a corpus column."""

    start_line: int
    end_line: int
    ordinal: int
    """The definition that the chunk is, or is part of; -1 for none."""
    kind: int
    code_lines: int
    """The lines that are neither the definition's doc comment nor the file's opening imports."""
    part: int
    """How many chunks just before this one belong to the same definition."""
    name: int
    """The `name_key` of the definition."""
    owner: int
    """The `name_key` of the type itself, or of what the definition is a member of."""
    size: int
    """In bytes."""
    text_terms: int
    name_terms: int
    postings: int


class Chunked(NamedTuple):
    """`terms` and `counts` run through the chunks in order, `postings` for each."""

    chunks: list[Chunk]
    terms: bytes
    counts: bytes


def name_key(name: str) -> int:
    """A name as a number that fits a column; 0 for no name."""
    return term_id(Field.SYMBOL, name) >> 1 if name else 0


def chunk_file(text: str, facts: Facts) -> Chunked:
    """There is always a first chunk, which also carries the terms of the file as a whole."""
    words, definitions = spaced(text).split(b"\n"), facts.definitions
    symbols = sorted(_symbol_terms(definitions), reverse=True)
    chunks: list[Chunk] = []
    terms, counts = array("I"), bytearray()
    for piece in list(_pieces(text.split("\n"), facts)) or [(1, 1, -1, Kind.LOOSE, 0)]:
        first, last, ordinal, kind, _ = piece
        body = b" ".join(words[first - 1 : last])
        if chunks and body.isspace():
            continue
        tally = TEXT_IDS.count(body)
        text_terms = tally.total()
        extra = [] if chunks else list(map(mention_id, facts.mentions))
        while symbols and symbols[-1][0] <= last:
            extra.append(symbols.pop()[1])
        part = name = owner = name_terms = 0
        if ordinal >= 0:
            definition = definitions[ordinal]
            name, in_name = _name_terms(definition.name)
            owner, in_owner = _owner_terms(definition.qualified_name.removesuffix(definition.name))
            owner = name if kind is Kind.TYPE else owner
            extra += in_name + in_owner
            name_terms = len(in_name)
            part = chunks[-1].part + 1 if chunks and chunks[-1].ordinal == ordinal else 0
        dict.update(tally, dict.fromkeys(extra, 1))
        terms.extend(tally)
        counts += bytes(tally.values() if text_terms < 250 else [min(n, 255) for n in tally.values()])
        chunks.append(Chunk(*piece, part, name, owner, len(body) + 1, text_terms, name_terms, len(tally)))
    return Chunked(chunks, terms.tobytes(), bytes(counts))


def _pieces(lines: list[str], facts: Facts) -> Iterator[tuple[int, int, int, Kind, int]]:
    """The first five fields of each chunk."""
    for first, last, ordinal in runs(lines, facts.definitions):
        if ordinal >= 0:
            definition = facts.definitions[ordinal]
            kind, preamble = _KINDS.get(definition.kind, Kind.TYPE), doc_lines(lines, definition)
        elif first < last or lines[first - 1]:
            kind, preamble = Kind.LOOSE, _imports(lines, facts, last) if first == 1 else range(0)
        else:
            continue
        for start, end in pieces(lines, first, last, preamble, is_loose=ordinal < 0):
            code_lines = end + 1 - start
            if preamble:
                code_lines -= max(0, min(end + 1, preamble.stop) - max(start, preamble.start))
            yield start, end, ordinal, kind if code_lines or ordinal >= 0 else Kind.IMPORTS, code_lines


def _imports(lines: list[str], facts: Facts, last: int) -> range:
    """From the top of the file to the blank line after the last of its opening imports."""
    end = next((line for fact in reversed(facts.imports) if (line := ImportFact(*fact).line) <= last), 0)
    while 0 < end < last and lines[end].strip():
        end += 1
    return range(1, end + 1)


@lru_cache(4096)
def _name_terms(name: str) -> tuple[int, tuple[int, ...]]:
    return name_key(name), tuple(ids_in(Field.NAME, name))


@lru_cache(256)
def _owner_terms(prefix: str) -> tuple[int, tuple[int, ...]]:
    """`prefix` is what qualifies a name, such as `Outer.Inner.`."""
    return name_key(prefix[:-1].rpartition(".")[2]), tuple(ids_in(Field.OWNER, prefix))


def _symbol_terms(definitions: list[Definition]) -> Iterator[tuple[int, int]]:
    """Each `SYMBOL` term, after the line on which its name stands."""
    for definition in definitions:
        yield definition.name_line, term_id(Field.SYMBOL, definition.name)
        if "." in definition.qualified_name:
            member = ".".join(definition.qualified_name.rsplit(".", 2)[-2:])
            yield definition.name_line, term_id(Field.SYMBOL, member)
