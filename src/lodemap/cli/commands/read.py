"""Commands that show code, and how it came to be."""

import os
from dataclasses import replace
from typing import Annotated

from typer import Argument, Context, Option

from lodemap.cli import output
from lodemap.cli.options import Exclude, Json, Languages, Limit, OptionalLimit, Paths, Target
from lodemap.cli.session import located, located_target, opened, scope
from lodemap.errors import NotFoundError
from lodemap.records import BadTarget, Snippet
from lodemap.tools import render

_FILES_IN_A_TREE = 200


def outline(
    ctx: Context,
    path: Annotated[str, Argument(metavar="[PATH]", help="A file or a folder. [default: the root]")] = "",
    limit: OptionalLimit = None,
    as_json: Json = False,
) -> None:
    """List a file's symbols, or a folder's files with theirs.

    \b
    Examples:
      lodemap outline src/auth/service.go
      lodemap outline src/auth --limit 0
    """
    with opened(ctx) as repo:
        path = located(ctx, repo, path)
        if is_folder := os.path.isdir(repo.root / path):
            files = repo.tree(path, limit=_FILES_IN_A_TREE if limit is None else limit)
        else:
            found = repo.outline(path, limit=limit or 0)
    if is_folder:
        output.print_list(files, render.tree, as_json=as_json, empty="no file is indexed")
    else:
        output.print_list(found, render.outline, as_json=as_json, empty="the file defines no symbol")


def show(
    ctx: Context,
    targets: Annotated[
        list[str],
        Argument(
            metavar="TARGET...", help="Names, path:name, path:10-40, paths, routes or libraries' names."
        ),
    ],
    max_bytes: Annotated[
        int | None, Option(min=1, metavar="N", help="The budget. [default: 24000 for several targets]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Print the source of symbols, ranges of lines or files, or of an installed library.

    \b
    Examples:
      lodemap show QuerySet.bulk_create
      lodemap show src/cart.py:10-40 Cart.total "POST /api/orders"
      lodemap show fastapi.HTTPException
    """
    with opened(ctx) as repo:
        named = [located_target(ctx, repo, target) for target in targets]
        if max_bytes:
            entries = repo.show_many(named, max_bytes=max_bytes)
        else:
            entries = repo.show_many(named) if named[1:] else [repo.show(named[0])]
    errors = [entry.error for entry in entries if isinstance(entry, BadTarget)]
    if as_json and (named[1:] or not errors):
        output.print_json(entries if named[1:] else entries[0])
    if len(errors) == len(entries):
        raise NotFoundError("; ".join(errors))
    if not as_json and named[1:]:
        output.print_lines(render.sources(entries, output.style()))
    elif not as_json and isinstance(snippet := entries[0], Snippet):
        output.print_lines(render.sources([replace(snippet, note="")], output.style()))
        if snippet.note:
            output.note(snippet.note)


def history(ctx: Context, target: Target, limit: Limit = 20, as_json: Json = False) -> None:
    """List the commits that shaped a symbol or a file, through moves, and what changes with it.

    \b
    Examples:
      lodemap history Cart.total
      lodemap history src/cart.py --limit 0
    """
    with opened(ctx) as repo:
        found = repo.history(located_target(ctx, repo, target), limit=limit)
    if as_json:
        output.print_json(found)
        return
    style = output.style()
    rows = render.commits(found, style)
    if skipped := found.total - len(rows):
        rows.insert(max(1, len(rows) - 1), style.faint(f"[{skipped:,} more: --limit 0 lists all]"))
    output.print_lines([*render.history_heading(found, style), *rows, *filter(None, [found.note])])


def map(
    ctx: Context,
    max_tokens: Annotated[int, Option(min=1, metavar="N", help="The budget.")] = 2000,
    paths: Paths = None,
    exclude: Exclude = None,
    languages: Languages = None,
    as_json: Json = False,
) -> None:
    """Print what the project is and how to build and test it, then its most used code.

    \b
    Examples:
      lodemap map
      lodemap map --path packages/core --max-tokens 4000
    """
    with opened(ctx) as repo:
        overview = repo.map(max_tokens=max_tokens, **scope(ctx, repo, paths, exclude, languages))
    if as_json:
        output.print_json(overview)
    else:
        output.write(overview.text)
