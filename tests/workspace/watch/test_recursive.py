"""The watcher of macOS and Windows, on real file events."""

import os
import shutil
import subprocess
import sys
import time

import pytest
import watchfiles

from lodemap.workspace import platforms
from lodemap.workspace.watch import recursive
from tests.trees import write
from tests.waiting import eventually

LONG = 20


@pytest.fixture
def watcher(root):
    write(root, {"src/deep/a.py": "", "node_modules/x/a.js": ""})
    started = recursive.RecursiveWatcher(root, poll_ms=20)
    started.follow(["", "src", "src/deep"])
    started.wait(LONG)
    yield started
    started.close()


def seconds_waited(watcher, seconds):
    start = time.monotonic()
    watcher.wait(seconds)
    return time.monotonic() - start


def test_only_a_write_in_an_indexed_folder_ends_the_wait(root, watcher):
    write(root, {"node_modules/x/a.js": "1", "node_modules/b.js": "1"})
    os.utime(root / "node_modules")
    assert seconds_waited(watcher, 0.5) >= 0.5
    write(root, {"src/deep/a.py": "x = 1"})  # No one is waiting at this moment.
    assert seconds_waited(watcher, LONG) < LONG


@pytest.mark.parametrize("remove", [shutil.rmtree, lambda root: root.rename(root.with_name("away"))])
def test_a_new_folder_in_the_place_of_the_root_is_watched(root, watcher, remove):
    remove(root)
    write(root, {"src/a.py": ""})
    eventually(lambda: seconds_waited(watcher, 0.3) >= 0.3)
    write(root, {"src/a.py": "x = 1"})
    assert seconds_waited(watcher, LONG) < LONG and watcher.mode.startswith("file events")


def test_after_a_failure_it_polls_and_then_watches_again(root, watcher, monkeypatch):
    monkeypatch.setattr(recursive, "_RETRY_SECONDS", 0.1)
    os.mkdir(os.fsencode(root) + b"/\xff")  # watchfiles raises an error for a name that is not UTF-8.
    watcher.wait(LONG)
    assert watcher.mode == "polling every 20 ms (file events have failed)"
    os.rmdir(os.fsencode(root) + b"/\xff")
    eventually(lambda: watcher.wait(LONG) or watcher.mode.startswith("file events"))


def test_one_watch_serves_every_update(root, repo, monkeypatch):
    watched, sizes, watch = [], [], watchfiles.watch
    monkeypatch.setattr(platforms, "HAS_INOTIFY", False)
    monkeypatch.setattr(
        watchfiles, "watch", lambda *paths, **how: watched.append(paths) or watch(*paths, **how)
    )
    monkeypatch.setattr("lodemap.index.sync.live.SWEEP_SECONDS", 3600)
    with repo.watch(lambda report: sizes.append(report.files)):
        for count, path in enumerate(["a.py", "new/deep/b.py", "new/deep/c.py"], 1):
            write(root, {path: "x = 1"})
            eventually(lambda count=count: sizes[-1:] == [count])
        (root / "new").rename(root / "moved")
        write(root, {"moved/deep/d.py": "x = 1"})
        eventually(lambda: sizes[-1] == 4)
    assert watched == [(root,)]


def test_it_polls_if_watchfiles_does_not_load(root):
    script = """if True:
        import queue, sys, lodemap
        from lodemap.workspace import platforms
        platforms.HAS_INOTIFY, sys.modules["watchfiles._rust_notify"] = False, None
        sizes = queue.SimpleQueue()
        with lodemap.Lodemap(sys.argv[1]) as repo, repo.watch(lambda report: sizes.put(report.files)):
            print(sizes.get(timeout=20))
            (repo.root / "a.py").write_text("x = 1")
            while not (size := sizes.get(timeout=20)):
                pass
            print(size, repo.status().freshness)
    """
    output = subprocess.check_output([sys.executable, "-c", script, root], text=True)
    assert output.startswith("0\n1 polling every 500 ms (watchfiles does not load: ")
