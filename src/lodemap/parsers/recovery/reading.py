"""Parsing text that has errors: merge conflicts, half-written lines, new syntax and absurd nesting."""

import re
from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Node

from lodemap.parsers.facts import TooComplexError
from lodemap.parsers.grammar import Captures, Grammar, Span, grammar_of
from lodemap.parsers.language import Language
from lodemap.parsers.recovery.conditionals import with_one_branch
from lodemap.parsers.recovery.faults import fault_spans
from lodemap.parsers.recovery.mending import Mender
from lodemap.parsers.recovery.unclosed import unclosed
from lodemap.parsers.source_text import blank

MAX_NESTING = 5000
MAX_INDENTS = 400
"""Some grammars crash a little above 500 levels."""

_MAX_MENDED_BYTES = 500_000
_ROUNDS = 2
_BYTES_PER_FAULT = 100
"""An error counts for more than its own bytes: a stray brace means that a block ended in the wrong place."""

_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))
_MARKER = re.compile(rb"^(?:(<{7}|\|{7}|>{7})(?: .*)?|={7})$", re.M)


class Reading(NamedTuple):
    """What the queries found in one version of the text."""

    text: bytes
    captures: Captures
    faults: list[Span]
    hidden: int
    """How many bytes were edited to get this version."""

    @property
    def unparsed(self) -> int:
        return self.hidden + sum(end - start for start, end in self.faults)


def read(language: Language, source: bytes) -> Reading:
    """Parse and query a text, repairing errors if that helps. Repairs keep every byte offset."""
    _refuse_deep_nesting(source)
    grammar = grammar_of(language.name)
    source, root = _parse(grammar, source)
    if root.has_error and language.line_comment == "//" and (simpler := with_one_branch(source)) != source:
        source, root = simpler, grammar.parse(simpler)
    found = Reading(source, grammar.capture(root), fault_spans(root), 0)
    if not found.faults:
        return found
    repairs: list[Reading] = []
    if signs := unclosed(root, source) if _may_swallow(root, source) else []:
        # Try two repairs: blank each line from its unclosed bracket or quote, or blank the whole line.
        lines = [source.rfind(b"\n", 0, sign) + 1 for sign in signs]
        repairs = [_reread(grammar, source, _cut_lines(source, cuts)) for cuts in (signs, lines)]
    if len(source) <= _MAX_MENDED_BYTES:
        mended = _mended_readings(language, source, found)
        if mended and not mended[0].faults and all(repair.faults for repair in repairs):
            return mended[0]
        repairs += mended
    return max(*repairs, found, key=_merit) if repairs else found


def _mended_readings(language: Language, source: bytes, found: Reading) -> list[Reading]:
    """Parse the text after small repairs, and again without the statements that no repair helped."""
    grammar = grammar_of(language.name)
    mender, text, reading = Mender(language, grammar, source), source, found
    # The parser may not see a fault until one before it is gone.
    for _ in range(_ROUNDS):
        mended = mender.mend(reading.faults)
        if mended.text == text:
            break
        text, reading = mended.text, _reread(grammar, source, mended.text)
        if not reading.faults:
            return [reading]
    if not mended.hopeless:
        return [reading]
    shorter = bytearray(text)
    for start, end in mended.hopeless:
        shorter[start:end] = blank(text[start:end])
    return [reading, _reread(grammar, source, bytes(shorter))]


def _reread(grammar: Grammar, source: bytes, edited: bytes) -> Reading:
    if (root := grammar.try_parse(edited)) is None:
        return Reading(edited, Captures(), [(0, len(edited))], 0)
    return Reading(edited, grammar.capture(root), fault_spans(root), edited.count(b" ") - source.count(b" "))


def _merit(reading: Reading) -> tuple[int, int]:
    return len(reading.captures.outline()), -reading.unparsed - _BYTES_PER_FAULT * len(reading.faults)


def _cut_lines(source: bytes, cuts: list[int]) -> bytes:
    result, end = bytearray(source), 0
    for start in sorted(cuts):
        if start >= end:
            end = source.find(b"\n", start) % (len(source) + 1)
            result[start:end] = blank(source[start:end])
    return bytes(result)


def _parse(grammar: Grammar, source: bytes) -> tuple[bytes, Node]:
    """Parse with both sides of each merge conflict or, if that gives errors, with only the first side."""
    if b"<<<<<<<" not in source:
        return source, grammar.parse(source)
    texts = [_without_conflicts(source, keep_theirs=keep) for keep in (True, False)]
    return min(((text, grammar.parse(text)) for text in texts), key=lambda parsed: parsed[1].has_error)


def _may_swallow(root: Node, source: bytes) -> bool:
    """A quick look for signs that an error reaches past its own statement."""
    last = root
    while last.child_count:
        last = last.children[-1]
    if last.is_missing or any(node.is_error for node in (root, *root.children)):
        return True
    return any(source.count(opener) > source.count(closer) for opener, closer in (b"()", b"[]", b"{}"))


def _refuse_deep_nesting(source: bytes) -> None:
    steps = source.translate(_STEPS, _NOT_BRACKETS)
    if len(steps) > MAX_NESTING and max(accumulate(memoryview(steps).cast("b"))) > MAX_NESTING:
        raise TooComplexError(f"brackets nest more than {MAX_NESTING:,} deep")
    if b" " * MAX_INDENTS in source or b"\t" * MAX_INDENTS in source:
        widths = [len(line) - len(line.lstrip()) for line in source.split(b"\n") if line.strip()]
        levels: list[int] = []
        for width in widths:
            levels[bisect_left(levels, width) :] = [width]
            if len(levels) > MAX_INDENTS:
                raise TooComplexError(f"lines are indented more than {MAX_INDENTS} levels deep")


def _without_conflicts(source: bytes, *, keep_theirs: bool) -> bytes:
    result = bytearray(source)
    side, side_start = b">", 0
    for marker in _MARKER.finditer(source):
        sign = marker[0][:1]
        if side == b">" and sign != b"<":
            continue
        is_dropped = side == b"|" or (side == b"=" and not keep_theirs)
        start = side_start if is_dropped else marker.start()
        result[start : marker.end()] = blank(source[start : marker.end()])
        side, side_start = sign, marker.end()
    return bytes(result)
