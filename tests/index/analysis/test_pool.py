import os

from lodemap.index.analysis import pool
from tests.waiting import eventually, has_ended, workers_of


def test_workers_are_dismissed_as_the_files_grow(root, monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64)
    monkeypatch.setattr(pool, "_POOL_MEMORY", 3 * pool._WORKER_MEMORY)
    monkeypatch.setattr(pool, "_MEMORY_PER_BYTE", pool._WORKER_MEMORY // pool.LARGE_FILE_BYTES)
    before = set(workers_of(os.getpid()))

    def running():
        return sum(not has_ended(worker) for worker in set(workers_of(os.getpid())) - before)

    def analyse(count, size):
        jobs = [pool.Job(b"\n" * size, "text", "utf-8", n) for n in range(count)]
        outcomes = [outcome for job in jobs for outcome in workers.submit(job)]
        assert sorted(outcome.job.ticket for outcome in [*outcomes, *workers.finish()]) == list(range(count))

    spare = []
    workers = pool.WorkerPool(root, spare, lambda: None)
    analyse(5, pool.LARGE_FILE_BYTES // 2)
    assert running() == 3
    analyse(2, pool.LARGE_FILE_BYTES + 1)
    eventually(lambda: running() == 1)
    workers.close()
    assert (running(), spare) == (0, [])
