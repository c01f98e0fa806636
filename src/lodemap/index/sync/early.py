"""Answer while a huge tree is still being indexed.

The files that the request points at are indexed first. The usual query then runs on that partial index, and
its answer says what it lacks. A query that would mislead without the whole tree is refused.
"""

import dataclasses
import time
from collections.abc import Callable
from typing import cast

from lodemap.errors import AmbiguousError, IncompleteIndexError, NotFoundError
from lodemap.index.base.progress import JobControl
from lodemap.index.storage.backlog import Backlog
from lodemap.index.storage.snapshot import Snapshot
from lodemap.index.sync.clues import Clues, Pointed, pointed_at
from lodemap.index.sync.index import Index
from lodemap.records import BadTarget, Results, Snippet

# Seconds from the start of a call. They leave time to commit and to answer within ten.
_SEARCH_ENDS, _INDEXING_ENDS = 5.5, 7.5
_SEARCH_SECONDS, _INDEXING_SECONDS, _BACKLOG_SECONDS = 4.0, 3.0, 2.0
"""The most that each step takes."""
_LEAST_SEARCH_SECONDS = 1.0
_LEAST_BYTES = 200_000
"""So much of what a request points at is indexed however late it is, or a slow machine would find nothing."""
_ADVICE = "`lodemap index` or a running server indexes the rest"


def answer_early[T](
    index: Index, question: Callable[[Snapshot], T], clues: Clues | None, started: float, job: JobControl
) -> T:
    """`started` is the call's start, by `time.monotonic`. Without `clues`, only the whole index will do."""
    job = job.calling(index.right_of_way.claim)
    pointed = Pointed([], is_thorough=False)
    if clues:
        backlog = index.read_now(lambda snapshot: Backlog(snapshot.db).files(), job, partial=True)
        seconds = max(started + _SEARCH_ENDS - time.monotonic(), _LEAST_SEARCH_SECONDS)
        pointed = pointed_at(
            index.root, backlog, clues, time.monotonic() + min(seconds, _SEARCH_SECONDS), job
        )
    deadline = min(started + _INDEXING_ENDS, time.monotonic() + _INDEXING_SECONDS)
    if pointed.paths:
        index.work_off(pointed.paths, job, _until(deadline, _LEAST_BYTES))
    # With no live process, each call takes the build a little further.
    if index.watcher is None and time.monotonic() < deadline:
        deadline = min(deadline, time.monotonic() + _BACKLOG_SECONDS)
        index.work_off(None, job, _until(deadline, least=0 if pointed.paths else 1))

    def answer(snapshot: Snapshot) -> T:
        if not Backlog(snapshot.db):
            return question(snapshot)
        if not clues:
            raise IncompleteIndexError(
                f"this needs the whole index, and {_extent(snapshot)}; {_ADVICE}."
                " Meanwhile, use context, grep, or a search for symbols"
            )
        return _with_caveat(snapshot, question, clues, pointed)

    return index.read_now(answer, job, partial=True)


def _until(deadline: float, least: int) -> Callable[[int], bool]:
    """`least` is in bytes. Without it, a file that takes longer than a call may would never be indexed."""
    return lambda done: done >= least and time.monotonic() > deadline


def _extent(snapshot: Snapshot) -> str:
    files = snapshot.totals()[0]
    return f"only {files:,} of {files + len(Backlog(snapshot.db)):,} files are indexed so far"


def _with_caveat[T](
    snapshot: Snapshot, question: Callable[[Snapshot], T], clues: Clues, pointed: Pointed
) -> T:
    backlog = Backlog(snapshot.db)
    # A count of the files that match on the disk would let a pattern probe a secret.
    is_covered = pointed.is_thorough and not any(path in backlog for path in pointed.paths)
    coverage = "with all" if is_covered else "without some"
    kind = "partial answer, ranked by words alone" if clues.task else "partial answer"
    caveat = f"{kind}: {_extent(snapshot)}, {coverage} that the request points at; {_ADVICE}"
    snapshot.caveat = caveat
    try:
        result = question(snapshot)
    except NotFoundError as error:
        raise IncompleteIndexError(f"{error} ({caveat})") from None
    except AmbiguousError as error:
        raise AmbiguousError(f"{error}\n({caveat})", error.candidates) from None
    finally:
        snapshot.caveat = ""
    if isinstance(result, list) and not result and not (clues.is_exact and is_covered):
        raise IncompleteIndexError(f"nothing is found yet, which proves nothing ({caveat})")
    return cast("T", _noted(result, caveat))


def _noted(result: object, caveat: str) -> object:
    """A result with the caveat among its notes. Where `caveats_of` gave those, it is there already."""
    match result:
        case Results():
            result.note = _joined(result.note, caveat)
        case Snippet():
            return dataclasses.replace(result, note=_joined(result.note, caveat))
        case BadTarget():
            return dataclasses.replace(result, error=_joined(result.error, caveat))
        case list():
            return [*result[:-1], _noted(result[-1], caveat)]
    return result


def _joined(note: str, caveat: str) -> str:
    return note if caveat in note else "; ".join(filter(None, (note, caveat)))
