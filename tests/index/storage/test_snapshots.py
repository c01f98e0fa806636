"""Queries run side by side, each on its own snapshot, and stop when they are cancelled."""

import asyncio
import contextlib
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench.reliability.project import answers, clean_answers, rewrite
from lodemap import CancelledError, Lodemap, LodemapError
from lodemap.index.storage import snapshot_pool
from lodemap.index.storage.cleanup import clean
from lodemap.index.sync.index import MAX_READERS
from lodemap.tools import Toolbox
from tests.trees import names, write
from tests.waiting import eventually


@contextlib.contextmanager
def paused_query(repo, question):
    """A query that has taken its snapshot, and asks `question` of it only as the block ends."""
    started, resumed = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(
            repo._read, lambda snapshot: (started.set(), resumed.wait(), question(snapshot))[-1]
        )
        started.wait()
        try:
            yield result
        finally:
            resumed.set()


def spin(snapshot):
    while True:
        snapshot.lines("a.py")


@pytest.mark.parametrize("is_cleaned", [False, True])
def test_a_slow_query_holds_up_neither_queries_nor_updates_and_keeps_its_snapshot(root, repo, is_cleaned):
    write(root, {"a.py": "def old(): ...", "b.py": "def gone(): ..."})
    with paused_query(repo, lambda snapshot: [snapshot.text(path) for path in snapshot.files()]) as slow:
        write(root, {"a.py": "def new(): ..."})
        (root / "b.py").unlink()
        if is_cleaned:
            clean(root)
        assert names(repo) == ["a.py:new"]
    assert slow.result() == ["def old(): ...", "def gone(): ..."]
    assert names(repo) == ["a.py:new"]


def test_views_are_bounded_and_a_lone_caller_keeps_the_warm_one(root, repo):
    first = repo._read(lambda snapshot: snapshot)
    with contextlib.ExitStack() as held:
        running = [
            held.enter_context(paused_query(repo, lambda snapshot: snapshot)) for _ in range(MAX_READERS)
        ]
        timer = threading.Timer(0.2, (late := threading.Event()).set)
        timer.start()
        with pytest.raises(CancelledError), repo.cancel_on(late):
            repo.status()
    assert len({id(each.result()) for each in running}) == MAX_READERS
    assert sum(bool(slot.snapshot) for slot in repo._index._snapshots._slots) == snapshot_pool._KEPT_SNAPSHOTS
    assert repo._read(lambda snapshot: snapshot) is first


class After:
    """A signal that is set, or that acts as Ctrl-C, once it has been looked at so many times."""

    def __init__(self, looks, *, interrupts=False):
        self.looks, self.interrupts = looks, interrupts

    def is_set(self):
        self.looks -= 1
        if self.looks < 0 and self.interrupts:
            raise KeyboardInterrupt
        return self.looks < 0


def test_a_query_cut_short_at_any_point_leaves_later_answers_right(root, repo):
    rng = random.Random(0)
    rewrite(root, rng, 8, 8)
    expected = clean_answers(root)
    repo.build()
    with Lodemap(root) as cold, cold.cancel_on(counter := After(10**9)):
        answers(cold)
    looks = 10**9 - counter.looks
    for number in range(6):
        with Lodemap(root) as cold:
            signal = After(rng.randrange(looks), interrupts=number % 2)
            with pytest.raises((CancelledError, KeyboardInterrupt)), cold.cancel_on(signal):
                answers(cold)
            assert answers(cold) == expected


def test_closing_stops_a_running_query(root, repo):
    write(root, {"a.py": "x = 1"})
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repo._read, spin)
        eventually(lambda: repo._index._snapshots._slots[0].is_lent)
        repo.close()
        with pytest.raises(LodemapError, match="cancelled"):
            running.result()


def test_cancelling_the_task_of_a_tool_call_stops_its_query(root, repo, monkeypatch):
    write(root, {"a.py": "x = 1"})
    monkeypatch.setattr(Lodemap, "show", lambda self, _: self._read(spin))
    slot = repo._index._snapshots._slots[0]

    async def main():
        call = asyncio.create_task(Toolbox(repo).acall("read", {"target": "a.py:1"}))
        await asyncio.to_thread(eventually, lambda: slot.is_lent)
        call.cancel()

    asyncio.run(main())  # It returns only once the call's thread has ended.
    assert not slot.is_lent
