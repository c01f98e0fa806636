"""Quick, seeded runs of the scripts in bench/reliability, and their kin."""

import asyncio
import json
import random
import resource
import signal
import subprocess

import pytest

from bench.reliability import crashes, sharing, staleness
from bench.reliability.project import answers, clean_answers, rewrite
from tests.trees import write
from tests.waiting import eventually, has_ended, workers_of


def test_no_stale_answer_through_a_live_server(root):
    assert asyncio.run(staleness.count_stale(root, 150))[0] == 0


def test_kill_9_at_random_moments(root, private_home):
    assert crashes.kill_builds(root, private_home / "cache", 4, 110, random.Random(0)) == 0


def test_truncated_and_overwritten_files(root, private_home):
    assert crashes.damage_files(root, private_home / "cache", 20, 110, random.Random(0)) == 0


def test_damage_under_a_live_process(root, repo, private_home):
    rng = random.Random(0)
    rewrite(root, rng, 20, 20)
    with repo.watch():
        for _ in range(6):
            repo.build()
            for file in private_home.glob("cache/indexes/*/data.db"):
                crashes.damage(file, rng)
            rewrite(root, rng, 20, 2)
            assert answers(repo) == clean_answers(root)


@pytest.mark.parametrize("room", [0, 150_000])
def test_a_full_disk_gives_one_line_and_does_no_lasting_harm(root, room):
    rewrite(root, random.Random(0), 110, 110)
    done = subprocess.run(
        crashes.index_command(root),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "free some space" in line
    assert crashes.is_right(root)


def test_processes_query_while_another_writes(root):
    _, results = sharing.share(root, 3, 3)
    assert [errors for _, errors, _ in results] == [[], [], []]


def test_cold_starts_at_once_do_the_work_once(root):
    rewrite(root, random.Random(0), 200, 200)
    command = [*crashes.index_command(root), "--json"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    reports = [json.loads(process.communicate()[0]) for process in processes]
    assert sorted((report["files"], report["parsed"]) for report in reports) == [
        (200, 0),
        (200, 0),
        (200, 200),
    ]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_workers_end_with_their_parent(root, ending):
    write(root, {f"m{n}.py": f"def f{n}(x): return x\n" * 4000 for n in range(100)})
    with subprocess.Popen(crashes.index_command(root), stderr=subprocess.PIPE) as process:
        workers = eventually(lambda: workers_of(process.pid))
        process.send_signal(ending)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    eventually(lambda: all(map(has_ended, workers)))
