from types import SimpleNamespace

from lodemap.index.base import progress


def test_the_time_left_follows_the_work_and_not_the_count(monkeypatch):
    steps, clock = [], SimpleNamespace()
    monkeypatch.setattr(progress, "time", clock)
    job = progress.JobControl(steps.append)
    for now, done, work_left in [(50, 0, 1000), (51, 1, 990), (60, 9, 750), (90, 10, 0)]:
        clock.monotonic = lambda now=now: now
        job.advance("indexing", done, 10, work_left)
    assert [step.seconds_left for step in steps] == [None, None, 30, None]
