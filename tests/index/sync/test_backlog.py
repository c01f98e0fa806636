"""A huge tree is indexed in slices. The limits are lowered here, so that a few files make one."""

import os
import random
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench.reliability.project import answers, clean_answers, module, rewrite
from lodemap import CancelledError, Lodemap
from lodemap.index.storage import fact_cache
from lodemap.index.sync import right_of_way, update
from tests.trees import names, write


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(update, "HUGE_FILES", 5)
    monkeypatch.setattr(update, "SLICE_BYTES", 8000)


def modules(count):
    return {f"pkg/m{n:02}.py": f"def f{n}(): ...\n" for n in range(count)}


def build_until(repo, done):
    cancel = threading.Event()
    with pytest.raises(CancelledError):
        repo.build(cancel=cancel, progress=lambda step: step.total and step.done >= done and cancel.set())


@pytest.fixture
def every_step(monkeypatch):
    monkeypatch.setattr("lodemap.index.base.progress._REPORT_SECONDS", 0)


def test_a_stopped_build_resumes_where_it_was(root, repo, monkeypatch, every_step):
    monkeypatch.setattr(fact_cache.FactCache, "get", lambda *_: None)
    write(root, modules(20))
    build_until(repo, 10)
    steps = []
    with Lodemap(root) as other:
        report = other.build(progress=steps.append)
    assert (report.files, report.parsed) == (20, 12)
    indexing = [(step.done, step.total) for step in steps if step.stage == "indexing"]
    assert (indexing[0], indexing[-1]) == ((8, 20), (20, 20))


@pytest.mark.parametrize("seed", range(3))
def test_changes_in_the_middle_of_a_build_leave_the_answers_of_a_clean_one(root, repo, seed, every_step):
    rng = random.Random(seed)
    rewrite(root, rng, 16, 16)
    write(root, {f"old/m{n}.py": module(rng, 16) for n in range(6)})
    for done in (4, 8):
        build_until(repo, done)
        edited, deleted, moved, linked = rng.sample(sorted(root.glob("pkg/m*.py")), 4)
        write(root, {edited: module(rng, 16), f"new{done}/a.py": module(rng, 16)})
        deleted.unlink()
        moved.rename(root / moved.name)
        linked.unlink()
        linked.symlink_to(edited)
    shutil.rmtree(root / "old")
    write(root, {".gitignore": "m1*.py"})
    repo.build()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(update, "HUGE_FILES", 1000)
        assert answers(repo) == clean_answers(root)


def test_an_update_of_named_files_reads_them_ahead_of_the_backlog(root, repo, every_step):
    write(root, modules(20))
    build_until(repo, 1)
    write(root, {"pkg/new.py": "def new(): ..."})
    assert repo.update(["pkg/m17.py", "pkg/new.py"]).files == 2


def test_a_folder_that_became_a_link_is_not_followed_by_the_backlog(root, repo, tmp_path, every_step):
    write(root, modules(20))
    build_until(repo, 6)
    (root / "pkg").rename(tmp_path / "outside")
    (root / "pkg").symlink_to(tmp_path / "outside")
    assert repo.build().files == 0
    assert names(repo) == []


def test_a_build_gives_way_to_another_process(root, repo, monkeypatch, every_step):
    monkeypatch.setattr(update, "SLICE_BYTES", 1 << 30)
    monkeypatch.setattr(right_of_way, "LEAST_TURN_SECONDS", 0)
    write(root, modules(20))
    asking = []

    with Lodemap(root) as other, ThreadPoolExecutor(1) as threads:

        def progress(step):
            if step.stage == "indexing" and step.done == 3 and not asking:
                write(root, {"new.py": "x = 1"})
                asking.append(threads.submit(other.update, "new.py"))
                while not os.stat(repo._index.folder / "asked").st_mtime:
                    pass

        assert repo.build(progress=progress).files == 21
        assert asking[0].result().files < 21
