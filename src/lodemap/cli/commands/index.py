"""Commands about the index itself."""

import dataclasses
import queue
import signal
import sys
from typing import Annotated

from typer import Context, Option

from lodemap.cli import output
from lodemap.cli.options import Embedder, Json, OptionalLimit
from lodemap.cli.progress_bar import ProgressBar
from lodemap.cli.session import opened
from lodemap.records import BuildReport
from lodemap.tools import render
from lodemap.workspace.paths import printable

_SKIPPED_LISTED = 20


def index(
    ctx: Context,
    semantic: Annotated[bool, Option("--semantic", help="Embed all of it too, and wait for that.")] = False,
    embedder: Embedder = None,
    as_json: Json = False,
) -> None:
    """Bring the index up to date now. Optional: every query does so too.

    \b
    Examples:
      lodemap index
      lodemap index --semantic
    """
    with opened(ctx, embedder=embedder) as repo:
        report = repo.build(semantic=semantic or bool(embedder))
    _print_report(report, as_json)


def status(ctx: Context, limit: OptionalLimit = None, as_json: Json = False) -> None:
    """Show what the index holds, and why files were skipped.

    \b
    Example:
      lodemap status --limit 0
    """
    with opened(ctx) as repo:
        state = repo.status()
    window = output.window(limit, default=0 if as_json else _SKIPPED_LISTED)
    if as_json:
        output.print_json(dataclasses.replace(state, skipped=state.skipped[window]))
    else:
        output.print_lines(render.status(state, window, output.style()))
    output.note_cut(len(state.skipped[window]), len(state.skipped), "skipped files")


def watch(ctx: Context, as_json: Json = False) -> None:
    """Keep the index live until Ctrl-C, printing a line for each update.

    \b
    Example:
      lodemap watch
    """
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    reports: queue.SimpleQueue[BuildReport] = queue.SimpleQueue()
    bar = ProgressBar()
    with opened(ctx, bar=bar) as repo, repo.watch(reports.put):
        output.note(f"watching {printable(str(repo.root))}; Ctrl-C stops")
        repo.status()  # A query raises errors, such as a full disk, that the watcher would swallow.
        while True:
            report = reports.get()
            bar.clear()
            _print_report(report, as_json)


def _print_report(report: BuildReport, as_json: bool) -> None:
    if as_json:
        output.print_json(report)
    else:
        output.print_lines([render.build_report(report)])
