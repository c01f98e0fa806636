"""Impact analysis: find the code that uses what changed, directly or not, and the tests to run."""

import dataclasses
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.index.graph import budget as costs
from lodemap.index.graph.accounting.rows import counted
from lodemap.index.graph.accounting.unfollowed import Unfollowed
from lodemap.index.graph.budget import Budget
from lodemap.index.history.tables import History
from lodemap.index.impact.commands import commands_for
from lodemap.index.impact.ranking import Ranking, rank_tests
from lodemap.index.impact.reach import Reach
from lodemap.index.impact.symbol_diff import compare, ordinals_by_name
from lodemap.index.impact.traversal import Traversal
from lodemap.index.impact.users import Users
from lodemap.index.search.targets import Target
from lodemap.index.search.unindexed import Parser
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Impact
from lodemap.workspace.config import load_settings
from lodemap.workspace.paths import printable

if TYPE_CHECKING:
    from lodemap.index.impact import revision_overlay
    from lodemap.index.impact.revision_overlay import RevisionOverlay
    from lodemap.workspace import diff
else:
    revision_overlay = lazy.module("lodemap.index.impact.revision_overlay")
    diff = lazy.module("lodemap.workspace.diff")

_SHARE_OF_TESTS = 0.35
"""The part of the budget that is kept for following the change towards the tests."""
_MOST_BUDGETS = 8
"""A diff has a budget for each changed file, up to this many."""


def impact(snapshot: Snapshot, target: Target, depth: int, history: History) -> Impact:
    """The impact of changing a symbol with its members, the symbols in some lines, or a whole file."""
    path, definitions = target.path, snapshot.definitions(target.path)
    named = [] if target.ordinal is None else [target.ordinal]
    inside = [
        ordinal
        for ordinal in ordinals_by_name(snapshot, path).values()
        if target.start_line <= definitions[ordinal].name_line <= target.end_line
    ]
    if target.ordinal is None and (around := snapshot.enclosing(path, target.start_line)) is not None:
        inside.insert(0, around)
    is_whole_file = target.ordinal is None and (target.start_line, target.end_line) == (
        1,
        len(snapshot.lines(path)),
    )
    analysis = _Analysis(snapshot, costs.LIMIT)
    analysis.start(path, named or ([] if is_whole_file else inside), inside, concerns_importers=is_whole_file)
    analysis.start_from_lines(path, target.start_line, target.end_line)
    return analysis.finish(depth, history)


class Changes(NamedTuple):
    """The files that may differ from a revision, each with its earlier bytes; and the earlier index."""

    versions: dict[str, bytes | None]
    before: RevisionOverlay
    notes: list[str]
    max_bytes: int


def impact_of_diff(snapshot: Snapshot, parser: Parser, revision: str, depth: int, history: History) -> Impact:
    """The impact of all the differences between a git revision and the files on disk."""
    return impact_of_changes(snapshot, changes_since(snapshot, parser, revision), depth, history)


def changes_since(snapshot: Snapshot, parser: Parser, revision: str) -> Changes:
    max_bytes = load_settings(snapshot.root).max_file_bytes
    changes = diff.diff_since(snapshot.root, revision, max_bytes)
    # A file that is on the disk but not in the index was left out on purpose.
    versions = {
        p: data
        for p, data in changes.versions.items()
        if snapshot.has(p) or not os.path.lexists(snapshot.root / p)
    }
    before = revision_overlay.RevisionOverlay(
        snapshot, {path: data for path, data in versions.items() if data is not None}, parser
    )
    return Changes(versions, before, changes.notes, max_bytes)


def impact_of_changes(snapshot: Snapshot, changes: Changes, depth: int, history: History) -> Impact:
    versions, before, _, max_bytes = changes
    analysis = _Analysis(snapshot, costs.LIMIT * min(len(versions), _MOST_BUDGETS))
    earlier_users = Users(before, analysis.budget)
    for path, data in versions.items():
        if data is None or path not in before.restored:
            if snapshot.has(path):
                analysis.start(path, [*ordinals_by_name(snapshot, path).values()], concerns_importers=True)
        elif change := compare(before, snapshot, path, data, max_bytes):
            is_gone = not snapshot.has(path)
            analysis.start(path, change.changed, concerns_importers=change.concerns_importers and not is_gone)
            if change.concerns_importers and not is_gone:
                analysis.start_from_lines(path, 1, len(snapshot.lines(path)))
            analysis.start_from_removed(earlier_users, path, change.removed)
    reach = analysis.finish(depth, history)
    return dataclasses.replace(reach, note="; ".join(filter(None, [*changes.notes, reach.note])))


class _Analysis:
    """Two searches from the same changes: one for the symbols and files to list, and one for the tests.

    They share a budget, and all that they read.
    """

    def __init__(self, snapshot: Snapshot, limit: int) -> None:
        self._snapshot, self.budget = snapshot, Budget(limit)
        users = Users(snapshot, self.budget)
        self._traversal, self._reach = Traversal(users), Reach(users)
        self._changed: dict[str, list[int]] = {}
        self._mentions = Unfollowed(snapshot)

    def start(
        self, path: str, listed: Sequence[int], others: Sequence[int] = (), *, concerns_importers: bool
    ) -> None:
        self._changed[path] = list(dict.fromkeys([*listed, *others]))
        self._traversal.start(path, listed, others, concerns_importers=concerns_importers)
        self._reach.start(path, self._changed[path], concerns_importers=concerns_importers)
        top_level = (each for each in others if self._snapshot.definitions(path)[each].parent < 0)
        self._mentions.add(path, listed or top_level, with_file=concerns_importers)

    def start_from_lines(self, path: str, first: int, last: int) -> None:
        self._reach.start_from_lines(path, first, last)

    def start_from_removed(self, before: Users, path: str, ordinals: Sequence[int]) -> None:
        self._traversal.start_from_removed(before, path, ordinals)
        self._reach.start_from_removed(before, path, ordinals)
        self._mentions.add_removed(before.snapshot, path, ordinals)

    def finish(self, depth: int, history: History) -> Impact:
        snapshot, traversal = self._snapshot, self._traversal
        traversal.spread(depth, floor=int(self.budget.left * _SHARE_OF_TESTS))
        self._reach.spread()
        ranking = rank_tests(snapshot, self._changed, self._reach, history)
        commands, without_runner = commands_for(snapshot, ranking.tests)
        is_long = len(ranking.tests) > Impact.FIRST_TESTS
        return Impact(
            tuple(snapshot.symbol(*each, 1 / (1 + steps)) for each, steps in traversal.symbols.items()),
            tuple(traversal.files),
            tuple(ranking.tests),
            "; ".join([*self._notes_on_symbols(ranking), *self._notes_on_tests(ranking, without_runner)]),
            tuple(commands),
            tuple(commands_for(snapshot, ranking.tests[: Impact.FIRST_TESTS])[0]) if is_long else (),
            ranking.is_guess,
        )

    def _notes_on_symbols(self, ranking: Ranking) -> Iterator[str]:
        traversal = self._traversal
        if traversal.unfollowed:
            first = (self._snapshot.symbol(*each).qualified_name for each in traversal.first_unfollowed)
            examples = ", ".join(map(printable, first))
            unread = f", with {counted(len(traversal.unread), 'file')} unread" if traversal.unread else ""
            yield (
                f"cut short: the users of {counted(traversal.unfollowed, 'symbol')}"
                f"{f' ({examples})' if examples else ''} are missing or incomplete{unread}"
                "; refs lists all the uses of one"
            )
        elif note := self._mentions.note(traversal.files, ranking.tests):
            yield note
        if traversal.unread_importers:
            yield f"cut short: the importers of {counted(traversal.unread_importers, 'file')} are incomplete"

    def _notes_on_tests(self, ranking: Ranking, without_runner: int) -> Iterator[str]:
        if unfollowed := self._reach.unfollowed:
            yield f"more tests may lie behind {counted(unfollowed, 'symbol')} not followed in full"
        if ranking.is_guess:
            yield "no link leads to a test, so the tests are guessed from names, words and history"
        if self._changed and not ranking.tests and not self._reach.suite:
            yield "no test files are indexed"
        if without_runner:
            yield f"no command is known for {counted(without_runner, 'test file')}"
