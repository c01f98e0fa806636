import contextlib
import errno
import mmap
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from lodemap import Lodemap, RootError
from lodemap.index.storage.cleanup import clean
from lodemap.index.storage.writer import Store
from lodemap.index.sync import live
from lodemap.workspace import platforms
from lodemap.workspace.scan import fingerprints
from lodemap.workspace.watch import inotify, sync_cookie
from tests.trees import commit_all, git, indexed, names, write
from tests.waiting import eventually


@pytest.fixture(params=["sweep", "events", "polling", "recursive"])
def fresh(request, repo, private_home, monkeypatch):
    """The repository, kept fresh in each of the ways that there are."""
    if request.param == "polling":
        write(private_home, {"config/lodemap/config.toml": 'watch = "poll"\npoll_ms = 20'})
    if request.param == "recursive":
        monkeypatch.setattr(platforms, "HAS_INOTIFY", False)
    with contextlib.nullcontext() if request.param == "sweep" else repo.watch():
        yield repo


def watches():
    infos = [file for file in Path("/proc/self/fdinfo").iterdir() if file.exists()]
    return sum(file.read_text().count("inotify wd:") for file in infos if file.exists())


def test_every_kind_of_change_shows_in_the_next_answer(root, fresh):
    def after(change):
        change()
        return names(fresh)

    def atomic_save():
        write(root, {"b/deep/.x.py.tmp": "def saved(): ..."})
        os.replace(root / "b/deep/.x.py.tmp", root / "b/deep/x.py")

    def same_size_and_time():
        before = (root / "b/deep/x.py").stat()
        write(root, {"b/deep/x.py": "def sneak(): ..."})
        os.utime(root / "b/deep/x.py", ns=(before.st_atime_ns, before.st_mtime_ns))

    def swap_folder():
        (root / "b").rename(root.parent / "away")
        write(root, {"b/deep/x.py": "def again(): ..."})

    def folder_to_file():
        shutil.rmtree(root / "b")
        write(root, {"b": "#!/usr/bin/python\ndef script(): ..."})

    assert after(lambda: write(root, {"a/deep/x.py": "def one(): ..."})) == ["a/deep/x.py:one"]
    assert after(lambda: (root / "a").rename(root / "b")) == ["b/deep/x.py:one"]
    assert after(lambda: write(root, {"b/deep/x.py": "def two(): ..."})) == ["b/deep/x.py:two"]
    assert after(atomic_save) == ["b/deep/x.py:saved"]
    assert after(same_size_and_time) == ["b/deep/x.py:sneak"]
    assert after(swap_folder) == ["b/deep/x.py:again"]
    assert after(lambda: write(root, {"b/deep/x.py": "def still(): ..."})) == ["b/deep/x.py:still"]
    assert after(folder_to_file) == ["b:script"]
    assert after((root / "b").unlink) == []


def test_a_write_through_a_hard_link_outside_the_root(root, fresh, tmp_path):
    write(tmp_path, {"outside.py": "def one(): ..."})
    os.link(tmp_path / "outside.py", root / "a.py")
    assert names(fresh) == ["a.py:one"]
    write(tmp_path, {"outside.py": "def two(): ..."})
    assert names(fresh) == ["a.py:two"]


def test_writes_that_raise_no_event_are_found_by_the_background_sweep(root, repo, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "SWEEP_SECONDS", 0.05)
    write(root, {"linked.py": "def one(): ...", "mapped.py": "def one(): ..."})

    def is_settled():
        return (
            fingerprints.UNSETTLED
            not in repo._read(lambda snapshot: dict(Store(snapshot.db).stamps())).values()
        )

    with open(root / "mapped.py", "r+b") as file, mmap.mmap(file.fileno(), 0) as mapped, repo.watch():
        eventually(is_settled)
        os.link(root / "linked.py", tmp_path / "outside.py")
        write(tmp_path, {"outside.py": "def two(): ..."})
        # Only the first write to a page moves the file's times.
        for name in ("two", "six", "ten"):
            mapped[4:7] = name.encode()
            eventually(lambda name=name: names(repo) == ["linked.py:two", f"mapped.py:{name}"])
            eventually(is_settled)


def test_an_edit_within_one_tick_of_a_coarse_clock(root, repo, monkeypatch):
    monkeypatch.setattr(fingerprints, "stamp_of", lambda info: hash((info.st_size, info.st_ino)))
    monkeypatch.setattr(fingerprints, "_FINE_TICK_NS", 60 * 10**9)
    for name in ("one", "two"):
        write(root, {"a.py": f"def {name}(): ..."})
        assert names(repo) == [f"a.py:{name}"]


@pytest.mark.parametrize("rules", [".gitignore", ".lodemapignore", ".git/info/exclude"])
def test_a_newly_ignored_folder_leaves_and_stays_out(root, fresh, rules):
    git(root, "init", "-q")
    write(root, {"gen/x.py": "def x(): ...", rules: "/.*\n"})
    assert names(fresh) == ["gen/x.py:x"]
    write(root, {rules: "/.*\ngen/\n"})
    assert names(fresh) == []
    write(root, {"gen/x.py": "def y(): ..."})
    assert names(fresh) == []
    write(root, {rules: "/.*\n"})
    assert names(fresh) == ["gen/x.py:y"]


def test_the_root_vanishes_and_returns(root, fresh):
    write(root, {"a.py": "def a(): ..."})
    fresh.build()
    shutil.rmtree(root)
    with pytest.raises(RootError, match="does not exist"):
        fresh.build()
    for name in "bc":
        write(root, {"a.py": f"def {name}(): ..."})
        assert names(fresh) == [f"a.py:{name}"]


def test_clean_and_a_rebuild_by_another_process(root, fresh):
    write(root, {"a.py": "def early(): ..."})
    fresh.build()
    clean(root, everything=True)
    with Lodemap(root) as other:
        other.build()
        write(root, {"new/b.py": "def late(): ..."})
        assert names(other) == names(fresh) == ["a.py:early", "new/b.py:late"]
    write(root, {"new/b.py": "def later(): ..."})
    assert names(fresh) == ["a.py:early", "new/b.py:later"]


def test_the_index_follows_the_disk_unasked(root, fresh):
    sizes = []
    with Lodemap(root) as repo, repo.watch(lambda report: sizes.append(report.files)):
        eventually(lambda: sizes == [0])
        eventually(lambda: write(root, {"deep/a.py": "x = 1"}) and sizes[-1] == 1)


def test_checkout_and_stash_of_many_files_and_an_overflow_of_events(root, repo):
    commit_all(write(root, {f"d{n % 40}/m{n}.py": f"def a{n}(): ..." for n in range(400)}))
    with repo.watch():
        on_main = names(repo)
        git(root, "checkout", "-qb", "other")
        git(root, "mv", "d0", "moved")
        commit_all(write(root, {f"d{n % 40}/m{n}.py": f"def b{n}(): ..." for n in range(1, 400, 2)}))
        assert len(set(names(repo)) - set(on_main)) == 210
        git(root, "checkout", "-q", "main")
        write(root, {"d1/m1.py": "def dirty(): ..."})
        git(root, "stash", "-q")
        assert names(repo) == on_main
        queue = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
        with repo._index._lock:  # Nothing drains the queue meanwhile.
            for n in range(queue + 1):
                os.utime(root / f"d{1 + n % 2}/m{1 + n % 2}.py")
            write(root, {"d3/m3.py": "def unreported(): ..."})
        assert "d3/m3.py:unreported" in names(repo)


def test_events_spare_the_sweep_here_and_in_other_processes(root, repo, monkeypatch):
    monkeypatch.setattr(sync_cookie, "PATIENCE_SECONDS", 30)
    write(root, {".gitignore": "big/\n", "src/a.py": "", **{f"big/{n}/x.py": "" for n in range(50)}})
    with repo.watch(), Lodemap(root) as one_shot:
        assert (repo.status().freshness, repo.status().polling) == ("file events", "")
        assert watches() == 3  # The root, src, and the folder in which others ask.
        monkeypatch.setattr(Store, "stamps", lambda _: pytest.fail("swept"))
        for n, asker in enumerate([repo, one_shot] * 5):
            write(root, {"src/a.py": f"def f{n}(): ..."})
            assert names(asker) == [f"src/a.py:f{n}"]
    assert watches() == 0


def test_at_the_watch_limit_it_polls(root, repo, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "no space")

    with repo.watch():
        repo.build()
        monkeypatch.setattr(inotify.INotify, "add_watch", refuse)
        for name in "ab":
            write(root, {"new/x.py": f"def {name}(): ..."})
            assert names(repo) == [f"new/x.py:{name}"]
        assert repo.status().freshness.startswith("polling every 500 ms (the limit")
        assert repo.status().polling == "inotify_limit"


@pytest.mark.parametrize(
    ("mount", "expected"),
    [
        ("/w/my\\040app nfs4", "nfs4"),
        ("/w virtiofs", "virtiofs"),
        ("/w/my\\040app/x 9p", "9p"),
        ("/x cifs", None),
    ],
)
def test_mounts_without_events_are_recognised(tmp_path, mount, expected):
    write(tmp_path, {"mounts": f"/dev/a / ext4 rw 0 0\nhost {mount} rw 0 0\n"})
    assert inotify.silent_file_system(Path("/w/my app"), tmp_path / "mounts") == expected


def test_unreadable_folders_and_files_stop_nothing():
    script = """if True:
        import os, sys, lodemap
        with lodemap.Lodemap(sys.argv[1]) as repo, repo.watch():
            status = repo.status()
            print(*[f"{s.path}: {s.reason}" for s in status.skipped], status.freshness, sep="; ")
            (repo.root / "a.py").write_text("def seen(): ...")
            os.chmod(repo.root / "locked", 0o700)
            print(*[s.name for file in repo.tree() for s in file.symbols])
    """
    # Root reads anything, unless it gives up the right to.
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as folder:
        files = {
            ".gitignore": "pgdata/",
            "pgdata/x": "",
            "locked/b.py": "def b(): ...",
            "c.py": "def c(): ...",
        }
        root = write(Path(folder), files)
        for name in ("pgdata", "locked", "c.py"):
            (root / name).chmod(0)
        lines = subprocess.check_output([*drop, sys.executable, "-c", script, folder], text=True).splitlines()
    denied = "unreadable: Permission denied"
    assert lines == [f"c.py: {denied}; locked: {denied}; file events", "seen b"]


def test_a_name_that_is_not_utf8_does_not_stop_the_watcher(root, fresh):
    fresh.build()
    os.mkdir(os.fsencode(root) + b"/\xff")
    write(root, {"a.py": ""})
    assert indexed(fresh) == ["a.py"]
