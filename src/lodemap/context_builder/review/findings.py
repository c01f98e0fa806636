"""The lines at the top of a review: what changed, what that may break, the tests, and what did not change."""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from lodemap.context_builder.review.breakage import Breakage, Use
from lodemap.context_builder.review.edits import FileEdit
from lodemap.index.history.tables import History
from lodemap.index.impact.commands import commands_for
from lodemap.index.impact.signals import changed_together
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Impact
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import printable

TESTS = 5
_COMPANIONS, _FILES_COMPARED, _LEAST_COMMITS, _LEAST_SHARE = 4, 100, 2, 0.4
_USES, _NAMES, _RENAMES = 8, 8, 3
_PLACES, _SIGNATURE = 280, 120
"""In characters."""


class Companion(NamedTuple):
    path: str
    partner: str
    """The changed file that it usually goes with."""
    commits: int
    """How many of the partner's commits it was part of."""
    of: int


def companions_of(
    snapshot: Snapshot, history: History, paths: Sequence[str], skipped: Collection[str]
) -> list[Companion]:
    found = []
    sources = [path for path in paths if (file := snapshot.file(path)) and file.role is not Role.TEST]
    for path in (sources or paths)[:_FILES_COMPARED]:
        together = changed_together(history, path)
        for other, (commits, share) in together.items():
            if (
                commits >= _LEAST_COMMITS
                and share >= _LEAST_SHARE
                and other not in skipped
                and snapshot.has(other)
            ):
                found.append((-share, Companion(other, path, commits, together[path][0])))
    best: dict[str, Companion] = {}
    for _, each in sorted(found):
        best.setdefault(each.path, each)
    return list(best.values())[:_COMPANIONS]


def breakage_rows(found: Sequence[Breakage]) -> Iterator[tuple[str, str]]:
    """For each that has uses, or is a signature: its row, and a short one for a small budget."""
    for each in found:
        label = printable(f"{each.path}:{each.name}" if each.name else each.path)
        name, first = printable(each.name or each.path), _places(each.uses, 1)
        if each.was:
            was = each.was if len(each.was) <= _SIGNATURE else f"{each.was[:_SIGNATURE]}…"
            updated = f"; {each.updated} updated" if each.updated else ""
            uses, use = (
                f"not updated: {places}" if each.uses else "no other use is known"
                for places in (_places(each.uses), first)
            )
            yield f"Signature of {label} was `{was}`{updated}; {uses}", f"Signature of {name} changed; {use}"
        elif each.uses:
            verb, to = ("Moved", f" to {printable(each.moved_to)}") if each.moved_to else ("Removed", "")
            yield (
                f"{verb} {label}{to}; still used at {_places(each.uses)}",
                f"{verb} {name}; still used at {first}",
            )


def removal_rows(found: Sequence[Breakage]) -> Iterator[str]:
    unused = [each for each in found if not each.was and not each.uses]
    deleted = {each.path for each in found if not each.name}
    names = [each.name or each.path for each in unused if not each.name or each.path not in deleted]
    if names:
        yield f"Removed, with no use known: {', '.join(map(printable, names[:_NAMES]))}{_more(names, _NAMES)}"


def rename_rows(edits: Sequence[FileEdit]) -> Iterator[str]:
    moved = [edit for edit in edits if edit.earlier_path not in ("", edit.path)]
    if cells := [printable(f"{edit.earlier_path} to {edit.path}") for edit in moved[:_RENAMES]]:
        yield f"Renamed {', '.join(cells)}{_more(moved, _RENAMES)}"


def test_rows(snapshot: Snapshot, reach: Impact) -> Iterator[str]:
    tests = reach.tests[:TESTS]
    commands, without_runner = commands_for(snapshot, tests)
    rest = f" ({len(tests)} of {len(reach.tests)}; impact lists all)" if reach.tests[TESTS:] else ""
    ways = list(map(printable, commands)) if not without_runner else [", ".join(map(printable, tests))]
    label = "Tests, by guess" if reach.tests_are_guessed else "Tests"
    yield f"{label}{rest}: {'; '.join(ways) if tests else 'none is known to reach this'}"


def companion_rows(found: Sequence[Companion], *, names_partners: bool) -> Iterator[str]:
    cells = [
        f"{printable(each.path)} ({each.commits} of {each.of} commits"
        + (f" of {printable(each.partner)})" if names_partners else ")")
        for each in found
    ]
    if cells:
        yield f"Usually changed too, but not here: {', '.join(cells)}"


def _places(uses: Sequence[Use], most: int = _USES) -> str:
    cells = [
        f"{printable(use.path)}:{use.line}{'' if use.is_resolved else ' (guess)'}" for use in uses[:most]
    ]
    count = max(1, sum(size <= _PLACES for size in accumulate(map(len, cells))))
    return ", ".join(cells[:count]) + _more(uses, count)


def _more(items: Sequence[object], listed: int) -> str:
    return f" (+{len(items) - listed})" if len(items) > listed else ""
