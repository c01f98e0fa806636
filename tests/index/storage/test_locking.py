"""Waiting for another process's update."""

import contextlib
import signal
import subprocess
import sys
import time

import pytest

from lodemap import Lodemap, StorageError
from lodemap.index.storage import locking
from tests.trees import names, write

# It stays in the middle of an update until its input ends.
WRITER = """
import sys, lodemap
from lodemap.index.storage import locking
locking.HEARTBEAT_SECONDS = 0.01
def pause(step):
    if step.stage == "indexing" and not step.done:
        print(flush=True)
        sys.stdin.read()
lodemap.Lodemap(sys.argv[1]).build(progress=pause)
"""


@contextlib.contextmanager
def updating(root):
    write(root, {"a.py": "def a(): ..."})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, root], **pipes) as writer:
        writer.stdout.readline()
        try:
            yield writer
        finally:
            writer.send_signal(signal.SIGCONT)


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(locking, "PATIENCE_SECONDS", 1)
    monkeypatch.setattr(locking, "HEARTBEAT_SECONDS", 0.01)


def test_a_suspended_writer_is_named_and_given_up_on(root):
    steps = []
    with Lodemap(root, progress=steps.append) as repo:
        with updating(root) as writer:
            writer.send_signal(signal.SIGSTOP)
            with pytest.raises(StorageError, match=f"gave up waiting for .*pid {writer.pid}.*resume it"):
                repo.build()
            assert f"pid {writer.pid}" in steps[0].stage
        assert names(repo) == ["a.py:a"]


def test_a_running_writer_is_waited_for_however_long_it_takes(root, repo):
    with updating(root) as writer:
        end = time.monotonic() + 1.5 * locking.PATIENCE_SECONDS
        report = repo.build(progress=lambda _: time.monotonic() > end and writer.stdin.close())
    assert (report.files, report.parsed) == (1, 0)
