"""What lodemap may remove from the cache folder, and how it answers when it may not write there."""

import json
import os
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from lodemap import Lodemap, StorageError
from lodemap.index.storage import database
from lodemap.index.storage.cache_folders import fallback_cache
from lodemap.index.storage.writer import root_key
from tests.trees import write

SECRET = "hunter2-in-the-clear"
# The first release's statements, as its files hold them.
OLD_FACTS = "CREATE TABLE facts (key BLOB NOT NULL UNIQUE, analysis BLOB NOT NULL)"
OLD_INDEX = "CREATE TABLE governors (folder TEXT, file BLOB, stamp INTEGER, is_unwatched INTEGER)"
OLD_VECTORS = (Path(__file__).parents[1] / "semantic/vectors/format-1.sql").read_text()
FOREIGN = {
    "indexes/old-lucene/segments_1": "mine",
    "indexes/0123456789abcdef-01234567/root": "/a folder that is gone",
    "indexes/trash-0123456789abcdef/data.db": "mine",
    "facts/notes.txt": "mine",
    "facts-2024/report.txt": "mine",
    "embeddings/glove-100/vectors.txt": "mine",
    "embeddings/0123456789ab-7/data.db": "mine",
    "trash-can/letter.txt": "mine",
    "config.toml": "max_tokens = 900",
}


def run(root, *arguments):
    # Root may write anywhere, unless it gives up the right to.
    drop = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*drop, sys.executable, "-m", "lodemap", "-C", str(root), *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def make_database(folder, script, *, is_killed=False):
    """With `is_killed`, everything is left in the log, as by a process that never closed the file."""
    folder.mkdir(parents=True, exist_ok=True)
    program = "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2]); "
    ending = "os._exit(0)" if is_killed else "db.close()"
    script = f"PRAGMA journal_mode = WAL; {script}"
    subprocess.run([sys.executable, "-c", program + ending, folder / "data.db", script], check=True)


@pytest.fixture
def cache(private_home, root, tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    write(root, {"a.py": "def early(): ...", "b.py": "def other(): ..."})
    return private_home / "cache"


def test_the_users_own_files_survive_queries_and_cleaning(root, cache):
    write(cache, FOREIGN)
    make_database(cache / "facts", "CREATE TABLE facts (subject, claim)")
    for path in cache.rglob("*"):
        os.utime(path, (0, 0))
    before = contents(cache)
    assert "def early" in run(root, "show", "early")
    assert before.items() < contents(cache).items()
    run(root, "clean", "--all", "--embeddings")
    assert contents(cache) == before


@pytest.mark.parametrize("first_use", [("show", "early"), ("clean",)])
@pytest.mark.parametrize("is_killed", [False, True])
def test_the_first_releases_indexes_and_facts_go_on_first_use(root, cache, tmp_path, first_use, is_killed):
    write(cache, FOREIGN)
    make_database(cache / "embeddings/aaaaaaaaaaaa-1", OLD_VECTORS)
    kept = contents(cache)
    facts = f"{OLD_FACTS}; INSERT INTO facts VALUES (1, '{SECRET}')"
    index = f"{OLD_INDEX}; INSERT INTO governors (file) VALUES ('{SECRET}')"
    for place in ("facts", "trash-00000000000000aa"):
        make_database(cache / place, facts, is_killed=is_killed)
    for name in (f"{root_key(root)}-fe9503f4", f"{'b' * 16}-00000000", "trash-00000000000000bb"):
        make_database(cache / "indexes" / name, index, is_killed=is_killed)
    damaged = cache / f"indexes/{root_key(tmp_path)}-fe9503f4"
    files = {"root": str(tmp_path), "data.db": SECRET, "seal": "1", "vectors-aaaaaaaaaaaa-1/data.db": SECRET}
    write(damaged, {**files, "asks/ask-1": ""})
    run(root, *first_use)
    after = contents(cache)
    assert kept.items() <= after.items()
    assert not [path for path, data in after.items() if SECRET.encode() in data]
    assert not damaged.exists()


def test_embeddings_of_the_first_release_go_when_asked_for(root, cache):
    make_database(cache / "embeddings/aaaaaaaaaaaa-1", OLD_VECTORS)
    assert "freed: embeddings" in run(root, "clean", "--embeddings")
    assert contents(cache) == {}


def make_read_only(folder):
    folder.mkdir(exist_ok=True)
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o500 if path.is_dir() else 0o400)


@pytest.mark.parametrize("has_temp", [True, False])
@pytest.mark.parametrize("index", ["current", "stale", "held open", "damaged", "none"])
def test_commands_answer_when_the_cache_is_read_only(root, cache, tmp_path, index, has_temp):
    with Lodemap(root) as repo:
        if index != "none":
            repo.build()
        if index != "held open":
            repo.close()
        if index == "damaged":
            next(cache.glob("indexes/*/data.db")).write_bytes(b"rubbish" * 1000)
        if index != "current":
            write(root, {"a.py": "def late(): ..."})
        make_read_only(cache)
        if not has_temp:
            make_read_only(tmp_path / "temp")
        expected = {"current": 0, "stale": 1, "held open": 1}.get(index, 2)
        assert json.loads(run(root, "index", "--json"))["parsed"] == expected
        write(root, {"c.py": "def latest(): ..."})
        assert "def latest" in run(root, "context", "latest")
    assert sorted(contents(root)) == ["a.py", "b.py", "c.py"]
    assert bool(contents(tmp_path / "temp")) == has_temp


def test_clean_removes_the_copy_among_the_temporary_files(root, cache, tmp_path):
    make_read_only(cache)
    assert str(tmp_path / "temp") in run(root, "status")
    run(root, "clean")
    assert contents(tmp_path / "temp") == {}


def test_a_temporary_folder_that_others_can_enter_is_not_used(root, cache):
    (planted := fallback_cache(create=True)).chmod(0o777)
    make_read_only(cache)
    assert "def early" in run(root, "show", "early")
    assert contents(planted) == {}


def test_a_build_of_sqlite_that_lacks_an_extension_is_named(repo, monkeypatch):
    monkeypatch.setitem(database._EXTENSIONS, "FTS9", "CREATE VIRTUAL TABLE other USING fts9 (a)")
    with pytest.raises(StorageError, match=f"SQLite {sqlite3.sqlite_version} lacks the FTS9 extension"):
        repo.build()
