"""Commands that show code."""

import os
from typing import Annotated

from typer import Argument, Context, Option

from lodemap.cli import output
from lodemap.cli.options import Exclude, Json, Languages, OptionalLimit, Paths, Target
from lodemap.cli.session import located, located_target, opened, scope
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


def show(ctx: Context, target: Target, as_json: Json = False) -> None:
    """Print the source of a symbol, a range of lines or a file.

    \b
    Examples:
      lodemap show QuerySet.bulk_create
      lodemap show src/cart.py:10-40
    """
    with opened(ctx) as repo:
        snippet = repo.show(located_target(ctx, repo, target))
    if as_json:
        output.print_json(snippet)
    else:
        style = output.style()
        heading = render.lines_of(snippet.path, snippet.start_line, snippet.end_line, style)
        output.print_lines([heading, *render.numbered(snippet, style)])
        if snippet.note:
            output.note(snippet.note)


def map(
    ctx: Context,
    max_tokens: Annotated[int, Option(min=1, metavar="N", help="The budget.")] = 2000,
    paths: Paths = None,
    exclude: Exclude = None,
    languages: Languages = None,
    as_json: Json = False,
) -> None:
    """Print an overview of the project, the most important code first.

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
