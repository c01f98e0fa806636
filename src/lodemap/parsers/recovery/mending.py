"""Finds the constructs that a grammar cannot read, and the smallest edits that hide them from it.

Each statement near an error is parsed by itself, inside the heads of the blocks around it and with its own
blocks left empty. So one fault cannot spread to its neighbours, and trying an edit costs a few lines.
"""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from tree_sitter import Node

from lodemap.parsers.grammar import Grammar, Span
from lodemap.parsers.language import Language
from lodemap.parsers.recovery.faults import first_failure
from lodemap.parsers.recovery.layout import OPENER_OF, OPENERS, Layout, Statement
from lodemap.parsers.source_text import blank

# The effort is counted in bytes parsed and not in seconds, so that the same text always has the same facts.
_BASE_EFFORT = 60_000
_EFFORT_PER_BYTE = 20
_MAX_EFFORT = 800_000
_EFFORT_PER_PARSE = 100

_MAX_DEPTH = 40
_SMALL_STATEMENT = 600
"""In tokens. Up to this size, parsing a statement whole is cheaper than going through its blocks."""
_REACH = 8
"""How many tokens before a failure an edit may start."""
_MAX_RUN = 5
_CLAUSE_COST = 3
"""Removing the rest of a clause is as likely to help as removing this many tokens."""
_MAX_TRIALS = 50
_MAX_EDITS = 6
_RIVALS = 6
"""How many more edits are tried after one has worked, in case they keep more definitions."""
_MIN_PROGRESS = 3
"""How many tokens further the parser must get for an edit to count as one step of a repair."""

_CLAUSE_ENDS = frozenset(b"{ -> => ) ; > = ,".split())


class Mended(NamedTuple):
    text: bytes
    hopeless: list[Span]
    """The statements that no edit helped. They are still in the text."""


class _Edit(NamedTuple):
    start: int
    text: bytes


class _Context(NamedTuple):
    """The runs of tokens that stand before and after what is being tried."""

    before: list[range]
    after: list[range]

    def around(self, runs: list[range]) -> list[range]:
        return [*self.before, *runs, *self.after]

    def within(self, before: list[range], after: list[range]) -> _Context:
        added = [run for run in before if run not in self.before]
        return _Context(self.before + added, after + self.after)


class _OutOfEffortError(Exception):
    pass


class Mender:
    """Mends one file. All calls of `mend` draw on one allowance of effort."""

    def __init__(self, language: Language, grammar: Grammar, source: bytes) -> None:
        self._grammar = grammar
        self._layout = Layout(language, source)
        self._text = bytearray(source)
        self._effort = min(_BASE_EFFORT + _EFFORT_PER_BYTE * len(source), _MAX_EFFORT)
        self._faults: list[Span] = []
        self._hopeless: set[Span] = set()
        self._verdicts: dict[bytes, bool] = {}

    def mend(self, faults: list[Span]) -> Mended:
        """Edits the statements at or beside `faults`, which are the errors of the text as it stands."""
        self._faults = faults
        with suppress(_OutOfEffortError):
            self._mend_block(range(len(self._layout.tokens)), _Context([], []), 0)
        return Mended(bytes(self._text), sorted(self._hopeless))

    def _mend_block(self, block: range, context: _Context, depth: int) -> None:
        statements = self._layout.statements(block)
        heads = list(map(_head, statements))
        # Later statements may parse only after the first one, as with `<?php` and `case 1:`.
        opened = context
        for at, statement in enumerate(statements):
            following = statements[min(at + 1, len(statements) - 1)]
            nearby = range(statements[max(at - 1, 0)].extent.start, following.extent.stop)
            if at == 1 and self._sets_scene(statements[0]):
                opened = context.within(heads[0], [])
            if not self._has_fault(nearby) or self._layout.span(statement.extent) in self._hopeless:
                continue
            placed = opened
            if at and self._parses(opened.within(heads[at - 1], []).around([])):
                placed = opened.within(heads[at - 1], [])
            if len(statement.extent) <= _SMALL_STATEMENT and self._parses(placed.around([statement.extent])):
                continue
            fitting = self._fitting_context(heads, at, placed, opened)
            if fitting or self._repair(heads[at], self._with_follower(heads, at, placed, opened)):
                outer = fitting or placed
                for inner in statement.blocks if depth < _MAX_DEPTH else ():
                    before = [run for run in heads[at] if run.start < inner.start]
                    inside = outer.within(before, heads[at][len(before) :])
                    self._mend_block(inner, inside, depth + 1)
            elif not statement.blocks:
                self._hopeless.add(self._layout.span(statement.extent))

    def _sets_scene(self, first: Statement) -> bool:
        tokens = self._layout.tokens
        return tokens[first.extent.start].text in (b"<", b"case") and not first.blocks

    def _has_fault(self, tokens: range) -> bool:
        start, end = self._layout.span(tokens)
        at = bisect_left(self._faults, start, key=lambda fault: fault[1])
        return at < len(self._faults) and self._faults[at][0] <= end

    def _fitting_context(
        self, heads: list[list[range]], at: int, placed: _Context, opened: _Context
    ) -> _Context | None:
        """A context in which a statement's head parses. It may need its neighbours, as a decorator does."""
        if self._parses(placed.around(heads[at])):
            return placed
        for above, below in ((1, 1), (1, 3), (3, 0)):
            before = [run for head in heads[max(at - above, 0) : at] for run in head]
            after = [run for head in heads[at + 1 : at + 1 + below] for run in head]
            wider = opened.within(before, after)
            if self._parses(wider.around(heads[at])):
                return wider
        return None

    def _with_follower(
        self, heads: list[list[range]], at: int, placed: _Context, opened: _Context
    ) -> _Context:
        """Add the next statement to the context, so that no edit is accepted which swallows it."""
        if at + 1 < len(heads) and self._parses(opened.around(heads[at + 1])):
            return placed.within([], heads[at + 1])
        return placed

    def _repair(self, head: list[range], context: _Context) -> bool:
        """Edits a head until it parses, one failure at a time. If it never does, nothing is changed."""
        runs, undo = context.around(head), []
        own = [at for run in head for at in run]
        for _ in range(_MAX_EDITS):
            edit, is_whole = self._best_edit(runs, own, len(context.before))
            if not edit:
                break
            undo.append(self._apply(edit))
            if is_whole:
                return True
        for edit in reversed(undo):
            self._apply(edit)
        return False

    def _best_edit(self, runs: list[range], own: list[int], skipped: int) -> tuple[_Edit | None, bool]:
        """The edit that makes the text parse and keeps most definitions, else one that gets further."""
        offsets = self._offsets(runs, skipped, len(own))
        if (root := self._parse(runs)) is None:
            return None, False
        start, failure = (bisect_left(offsets, offset) for offset in first_failure(root))
        whole: list[tuple[int, _Edit]] = []
        step, trials = None, _MAX_TRIALS
        for trial, (edit, end) in enumerate(self._edits(own, start, min(failure, len(own) - 1))):
            if trial >= trials:
                break
            undo = self._apply(edit)
            try:
                root = self._parse(runs)
            finally:
                self._apply(undo)
            if root is None:
                continue
            if not root.has_error:
                whole.append((len(self._grammar.capture(root).outline()), edit))
                trials = min(trials, trial + 1 + _RIVALS)
            elif not step:
                reached = bisect_left(offsets, first_failure(root)[1])
                step = edit if max(failure, end) + _MIN_PROGRESS <= reached < len(own) else None
        return (max(whole, key=lambda found: found[0])[1], True) if whole else (step, False)

    def _offsets(self, runs: list[range], skipped: int, count: int) -> list[int]:
        """Where `count` tokens, from the run after the first `skipped`, start in the text of all the runs."""
        offsets: list[int] = []
        length = 0
        for index, run in enumerate(runs):
            start, end = self._layout.span(run)
            if index >= skipped:
                offsets += [self._layout.tokens[at].start - start + length for at in run]
            length += end - start + 1
        return offsets[:count]

    def _edits(self, own: list[int], start: int, failure: int) -> Iterator[tuple[_Edit, int]]:
        """Edits near a failure, likeliest first, each with the position in `own` at which it ends."""
        tokens, ranked = self._layout.tokens, []
        firsts = {*range(max(failure - _REACH, 0), min(failure + 2, len(own))), min(start, failure), 0}
        line_starts = (at for at in range(failure, -1, -1) if tokens[own[at]].indent >= 0)
        firsts.add(next(line_starts, 0))
        for first in firsts:
            token = tokens[own[first]]
            if self._text[token.start] == ord(" "):
                continue
            if token.text[:1].islower() and len(token.text) > 1:
                # The grammar may take a name for a keyword. Facts are read from the original text.
                ranked.append((abs(failure - first) / 2, first, first + 1, _Edit(token.start, b"X")))
            for size, stop in self._runs_from(own[first], own[-1] + 1):
                end = first + stop - own[first]
                if end > len(own) or own[end - 1] != stop - 1:
                    break
                if self._layout.changes_indentation(range(own[first], stop)):
                    continue
                distance = max(first - failure, failure - end, 0)
                removal = _Edit(token.start, blank(self._text[token.start : tokens[stop - 1].end]))
                ranked.append((size + distance, first, end, removal))
        return ((edit, end) for _, _, end, edit in sorted(ranked))

    def _runs_from(self, first: int, limit: int) -> Iterator[tuple[int, int]]:
        """The size and end of each short run of tokens with matching brackets, and of the line's rest."""
        tokens, at, size = self._layout.tokens, first, 0
        while at < limit and tokens[at].text not in OPENER_OF and (at == first or tokens[at].indent < 0):
            if tokens[at].text in OPENERS and at not in self._layout.closers:
                return
            size += 1 + (tokens[at].text in OPENERS)
            at = self._layout.after(at)
            is_last = at >= limit or tokens[at].indent >= 0 or tokens[at].text in _CLAUSE_ENDS
            if size <= _MAX_RUN or is_last:
                yield (min(size, _CLAUSE_COST) if is_last else size), at

    def _apply(self, edit: _Edit) -> _Edit:
        """Makes an edit, and returns the one that undoes it."""
        place = slice(edit.start, edit.start + len(edit.text))
        undo = _Edit(edit.start, bytes(self._text[place]))
        self._text[place] = edit.text
        return undo

    def _parses(self, runs: list[range]) -> bool:
        text = self._paid_text(runs)
        if text not in self._verdicts:
            root = self._grammar.try_parse(text)
            self._verdicts[text] = root is not None and not root.has_error
        return self._verdicts[text]

    def _parse(self, runs: list[range]) -> Node | None:
        return self._grammar.try_parse(self._paid_text(runs))

    def _paid_text(self, runs: list[range]) -> bytes:
        """The text of some runs, whose parse is taken out of the allowance."""
        text = b"".join([self._text[start:end] + b"\n" for start, end in map(self._layout.span, runs)])
        self._effort -= len(text) + _EFFORT_PER_PARSE
        if self._effort < 0:
            raise _OutOfEffortError
        return text


def _head(statement: Statement) -> list[range]:
    """The runs of a statement's tokens that lie outside its blocks."""
    starts = [statement.extent.start, *(block.stop for block in statement.blocks)]
    stops = [*(block.start for block in statement.blocks), statement.extent.stop]
    return [range(start, stop) for start, stop in zip(starts, stops, strict=True) if start < stop]
