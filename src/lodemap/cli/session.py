"""The workspace that a command line names."""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import TypedDict

import typer

from lodemap.cli.output import is_terminal
from lodemap.cli.progress_bar import ProgressBar
from lodemap.errors import UsageError
from lodemap.facade import Lodemap


class ScopeArguments(TypedDict):
    paths: list[str]
    exclude: list[str]
    languages: list[str]


def named_roots(ctx: typer.Context) -> list[str]:
    return list(ctx.obj)


def named_root(ctx: typer.Context) -> str | None:
    if len(roots := named_roots(ctx)) > 1:
        raise UsageError("only serve takes -C more than once")
    return roots[0] if roots else None


@contextlib.contextmanager
def opened(
    ctx: typer.Context, *, embedder: str | None = None, bar: ProgressBar | None = None
) -> Iterator[Lodemap]:
    """Open the workspace. Print only after the block ends, since that erases the progress bar."""
    bar = bar or ProgressBar()
    progress = bar if is_terminal(sys.stderr) else None
    try:
        with Lodemap(named_root(ctx), embedder=embedder, progress=progress) as repo:
            yield repo
    finally:
        bar.clear()


def located(ctx: typer.Context, repo: Lodemap, path: str) -> str:
    """Paths start at the root, but one that makes sense only from the current folder is taken from there."""
    if named_roots(ctx) or not os.path.lexists(path):
        return path
    is_explicit = path.partition("/")[0] in (".", "..")
    return os.path.abspath(path) if is_explicit or not os.path.lexists(repo.root / path) else path


def located_target(ctx: typer.Context, repo: Lodemap, target: str) -> str:
    path, colon, rest = target.partition(":")
    is_file = "." in path and os.path.isfile(path)
    return located(ctx, repo, path) + colon + rest if is_file else target


def scope(
    ctx: typer.Context,
    repo: Lodemap,
    paths: list[str] | None,
    exclude: list[str] | None,
    languages: list[str] | None,
) -> ScopeArguments:
    return {
        "paths": [located(ctx, repo, path) for path in paths or ()],
        "exclude": [located(ctx, repo, path) for path in exclude or ()],
        "languages": [name for given in languages or () for name in given.split(",")],
    }
