import asyncio
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from lodemap import CancelledError, Lodemap, LodemapError, StorageError
from lodemap.index.analysis.terms import Field, term_id
from lodemap.index.storage import fact_cache, postings
from lodemap.index.storage.cleanup import clean
from tests.trees import commit_all, git, names, write
from tests.waiting import eventually, workers_of


def modules(count, word="f"):
    return {f"pkg/m{n}.py": f"def {word}{n}(): ...\n" for n in range(count)}


def work(report):
    return report.parsed, report.removed


def test_only_what_changed_is_parsed(root, repo):
    write(root, modules(3))
    assert work(repo.build()) == (3, 0)
    assert work(repo.build()) == (0, 0)
    os.utime(root / "pkg/m0.py")
    (root / "pkg/m1.py").rename(root / "moved.py")
    assert work(repo.build()) == (0, 1)
    write(root, {"pkg/m2.py": "def other(): ..."})
    assert work(repo.build()) == (1, 0)


def test_update_of_named_files(root, repo):
    write(root, {**modules(3), "far/b.py": ""})
    repo.build()
    write(root, {"pkg/m0.py": "def a(): ...", "far/b.py": "def b(): ...", "new/deep/c.py": "def c(): ..."})
    assert work(repo.update(["pkg/m0.py", root / "new/deep/c.py"])) == (2, 0)
    (root / "new/deep/c.py").unlink()
    assert work(repo.update("new/deep/c.py")) == (0, 1)
    assert work(repo.build()) == (1, 0)


def test_a_branch_switched_back_and_a_second_work_tree_parse_nothing(root, repo, tmp_path):
    commit_all(write(root, modules(150)))
    repo.build()
    git(root, "checkout", "-qb", "other")
    commit_all(write(root, modules(150, "g")))
    assert repo.build().parsed == 150
    git(root, "checkout", "-q", "main")
    assert repo.build().parsed == 0
    git(root, "worktree", "add", "-q", str(tmp_path / "second"), "other")
    with Lodemap(tmp_path / "second") as second:
        assert second.build().parsed == 0
        assert second.show("g7").content == "def g7(): ..."


@pytest.mark.parametrize("count", [3, 150])
def test_a_deleted_file_leaves_every_table(root, repo, count):
    write(root, modules(count))
    repo.build()
    shutil.rmtree(root / "pkg")
    assert work(repo.build()) == (0, count)
    db = sqlite3.connect(f"{repo.status().index}/data.db")
    tables = ["files", "contents", "names", "words('f')", "delta", "dead", "segments", "arrays", "blocks"]
    assert {
        table: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables
    } == dict.fromkeys(tables, 0)


@pytest.mark.parametrize("seed", range(3))
def test_postings_match_the_files_through_flushes_and_merges(root, repo, monkeypatch, seed):
    monkeypatch.setattr(postings, "MAX_DELTA_FILES", 3)
    monkeypatch.setattr(postings, "SEGMENT_POSTINGS", 20_000)
    rng = random.Random(seed)
    words = [f"w{n}" for n in range(10, 900)]
    truth = {}

    def stored(snapshot):
        corpus = snapshot.corpus()
        paths = {file.id: file.path for file in snapshot.files().values()}
        found = corpus.postings([term_id(Field.TEXT, word) for word in words])
        ids = corpus.column("file_ids")[corpus.file_of[found.chunk]]
        return {(paths[i], words[t]): n for i, t, n in zip(ids, found.term, found.frequency, strict=True)}

    for _ in range(25):
        for path in rng.sample([f"{n}.txt" for n in range(60)], rng.choice([1, 2, 6])):
            truth[path] = rng.choices(words, k=rng.choice([0, 5, 400]))
            write(root, {path: " ".join(truth[path])})
        if rng.random() < 0.3:
            (root / truth.popitem()[0]).unlink()
        assert repo._read(stored) == Counter((path, word) for path, text in truth.items() for word in text)


def test_a_cancelled_build_reports_progress_ends_its_workers_and_resumes(root, repo):
    write(root, {f"m{n}.py": f"def f{n}(): ...\n" + "# filler\n" * 3000 for n in range(60)})
    before = set(workers_of(os.getpid()))
    cancel, steps = threading.Event(), []

    def progress(step):
        steps.append(step)
        if step.stage == "indexing" and step.done:
            cancel.set()

    with pytest.raises(CancelledError):
        repo.build(progress=progress, cancel=cancel)
    report = repo.build(progress=steps.append)
    assert report.files == 60
    assert report.parsed < 60
    assert (steps[-1].done, steps[-1].total) == (60, 60)
    repo.close()
    assert not set(workers_of(os.getpid())) - before
    with pytest.raises(LodemapError, match="closed"):
        repo.build()


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("ctypes.string_at(0)", "the parser crashed"), ("while True: pass", "the parser ran out of time")],
)
def test_a_parser_that_crashes_or_hangs_costs_one_file(root, repo, tmp_path, monkeypatch, fault, reason):
    sabotage = f"""
        import ctypes, signal
        import lodemap.parsers.extract as module
        real = module.extract
        def extract(language, text):
            if "poison" in text:
                signal.setitimer(signal.ITIMER_PROF, signal.getitimer(signal.ITIMER_PROF)[0] / 100)
                {fault}
            return real(language, text)
        module.extract = extract
    """
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "site", {"sitecustomize.py": sabotage})))
    write(root, {"a.py": "def a(): ...", "b.py": "def poison(): ...", "c.py": "def c(): ..."})
    assert names(repo) == ["a.py:a", "c.py:c"]
    assert [(s.path, s.reason) for s in repo.status().skipped] == [
        ("b.py", f"{reason}; searchable as text only")
    ]
    assert repo.search("poison")[0].path == "b.py"


def test_a_worker_that_parsed_a_large_file_does_not_stay(root, repo):
    before = set(workers_of(os.getpid()))
    write(root, modules(1))
    repo.build()
    assert len(set(workers_of(os.getpid())) - before) == 1
    write(root, {"data.py": "ROWS = [\n" + "    'a row of data, and a rather long one',\n" * 10_000 + "]"})
    assert repo.build().parsed == 1
    assert not set(workers_of(os.getpid())) - before


def test_unused_facts_are_collected(root, repo, private_home, monkeypatch):
    def cached():
        return (
            sqlite3.connect(next(private_home.glob("cache/facts-*/data.db")))
            .execute("SELECT count(*) FROM facts")
            .fetchone()
        )

    write(root, modules(3))
    repo.build()
    today = fact_cache._today()
    monkeypatch.setattr(fact_cache, "_today", lambda: today + fact_cache.MAX_IDLE_DAYS + 1)
    write(root, {"new.py": "x = 1"})
    repo.build()
    assert cached() == (1,)
    monkeypatch.setattr(fact_cache, "MAX_BYTES", 150_000)
    write(root, modules(900, "g"))
    assert repo.build().files == 901
    assert cached()[0] < 600


def test_clean_frees_indexes_of_vanished_roots_but_not_embeddings(root, tmp_path, private_home):
    for folder in (root, tmp_path / "gone", tmp_path / "kept"):
        with Lodemap(write(folder, modules(1))) as repo:
            repo.build()
    shutil.rmtree(tmp_path / "gone")
    write(private_home, {"cache/embeddings/paid": "x"})
    assert {freed.what for freed in clean(root)} == {f"index of {root}", f"index of {tmp_path / 'gone'}"}
    clean(None, everything=True)
    assert [file.name for file in (private_home / "cache").rglob("*") if file.is_file()] == ["paid"]
    assert (private_home / "cache/indexes").stat().st_mode & 0o077 == 0


def test_a_callers_own_error_is_not_taken_for_a_storage_fault(root):
    repo = Lodemap(write(root, modules(1)), count_tokens=lambda _: len((root / "vocabulary").read_text()))
    with repo, pytest.raises(FileNotFoundError, match="vocabulary"):
        repo.build_context("f0")


def test_a_cache_folder_that_cannot_be_made_is_named(root, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("LODEMAP_CACHE_DIR", str(write(tmp_path, {"file": ""}) / "file/cache"))
    with pytest.raises(StorageError, match="LODEMAP_CACHE_DIR"):
        repo.build()


def test_a_script_needs_no_main_guard(root):
    write(root, {**modules(2), "script.py": "import lodemap\nprint(lodemap.Lodemap('.').build().files)"})
    assert subprocess.check_output([sys.executable, "script.py"], cwd=root, text=True) == "3\n"


def test_threads_share_an_instance_beside_an_event_loop(root, repo):
    def edit_and_ask(n):
        write(root, {f"t{n}.py": f"def thread{n}(): ..."})
        return repo.show(f"thread{n}").path

    async def main():
        with repo.watch(), ThreadPoolExecutor(8) as pool:
            loop = asyncio.get_running_loop()
            return await asyncio.gather(*(loop.run_in_executor(pool, edit_and_ask, n) for n in range(20)))

    assert asyncio.run(main()) == [f"t{n}.py" for n in range(20)]


def test_a_first_pack_has_the_history_read_during_the_build(root, repo):
    commit_all(write(root, modules(30)))

    def wait_for_history(step):
        if step.done == step.total > 0:
            eventually((repo._index.folder / "history").exists)

    with Lodemap(root, progress=wait_for_history) as first:
        assert first.build_context("files f7").text == repo.build_context("files f7").text
