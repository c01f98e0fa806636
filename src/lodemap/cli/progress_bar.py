"""A progress bar on stderr, for work that lasts long enough to need one."""

import time
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.records import Progress
from lodemap.tools.render import time_left

if TYPE_CHECKING:
    from rich import console, progress
else:
    console = lazy.module("rich.console")
    progress = lazy.module("rich.progress")


_DELAY_SECONDS = 0.3


class ProgressBar:
    def __init__(self) -> None:
        self._due = 0.0
        self._bar: progress.Progress | None = None
        self._stage = ""

    def __call__(self, step: Progress) -> None:
        self._due = self._due or time.monotonic() + _DELAY_SECONDS
        if time.monotonic() < self._due:
            return
        bar = self._bar = self._bar or _started_bar()
        if step.stage != self._stage:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(step.stage, total=None, completed=step.done, left="")
            self._stage = step.stage
        bar.update(bar.task_ids[0], completed=step.done, total=step.total or None, left=time_left(step))

    def clear(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._stage, self._due = None, "", 0.0


def _started_bar() -> progress.Progress:
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[left]}"),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.start()
    return bar
