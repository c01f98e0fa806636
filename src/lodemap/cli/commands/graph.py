"""Commands that follow imports and references."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Context, Option

from lodemap import lazy
from lodemap.cli import output
from lodemap.cli.options import Depth, Exclude, File, Json, Languages, Limit, OptionalLimit, Paths, Target
from lodemap.cli.session import located, located_target, opened, scope
from lodemap.errors import UsageError
from lodemap.facade import Lodemap
from lodemap.records import Reference, Results
from lodemap.tools import render

if TYPE_CHECKING:
    from lodemap.cli.graph_formats import page, text
else:
    page = lazy.module("lodemap.cli.graph_formats.page")
    text = lazy.module("lodemap.cli.graph_formats.text")

_USES = 200
_ROWS_OF_IMPACT = 50


def imports(ctx: Context, path: File, limit: Limit = 0, as_json: Json = False) -> None:
    """List a file's imports, and the files that each one names.

    \b
    Example:
      lodemap imports src/auth/service.go
    """
    with opened(ctx) as repo:
        found = repo.imports(located(ctx, repo, path), limit=limit)
    output.print_list(found, render.imports, as_json=as_json, empty="the file imports nothing")


def deps(
    ctx: Context,
    path: File,
    reverse: Annotated[bool, Option("--reverse", "-r", help="List the files that import it.")] = False,
    depth: Depth = 1,
    limit: Limit = 0,
    as_json: Json = False,
) -> None:
    """List the files that a file depends on, or that depend on it.

    \b
    Examples:
      lodemap deps src/cart.py --depth 2
      lodemap deps src/cart.py --reverse
    """
    with opened(ctx) as repo:
        found = repo.dependencies(located(ctx, repo, path), reverse=reverse, depth=depth, limit=limit)
    empty = "no file imports it" if reverse else "it imports no file of this project"
    output.print_list(found, render.paths, as_json=as_json, empty=empty)


def refs(ctx: Context, target: Target, limit: OptionalLimit = None, as_json: Json = False) -> None:
    """List every use of a symbol, a key or a library's name, and every other mention of it.

    \b
    Examples:
      lodemap refs django/forms/fields.py:Field
      lodemap refs DATABASE_URL
      lodemap refs fastapi.HTTPException
    """
    _print_links(ctx, Lodemap.references, target, limit, as_json, "no use found")


def callers(ctx: Context, target: Target, limit: OptionalLimit = None, as_json: Json = False) -> None:
    """List the calls of a function.

    \b
    Example:
      lodemap callers Cart.total
    """
    _print_links(ctx, Lodemap.callers, target, limit, as_json, "no caller found")


def callees(ctx: Context, target: Target, limit: OptionalLimit = None, as_json: Json = False) -> None:
    """List what a function calls.

    \b
    Example:
      lodemap callees Cart.total
    """
    _print_links(ctx, Lodemap.callees, target, limit, as_json, "it calls nothing in this project")


def trace(
    ctx: Context,
    source: Annotated[str, Argument(metavar="FROM", help="A function, a route or any other target.")],
    to: Annotated[str | None, Argument(metavar="[TO]", help="Where the chains end.")] = None,
    max_bytes: Annotated[int, Option(min=1, metavar="N", help="The budget.")] = 4000,
    as_json: Json = False,
) -> None:
    """Show the chains of calls from one target to another, or the main ones from it.

    \b
    Examples:
      lodemap trace "POST /api/orders"
      lodemap trace checkout tax_rate
    """
    with opened(ctx) as repo:
        goal = to and located_target(ctx, repo, to)
        found = repo.trace(located_target(ctx, repo, source), goal, max_bytes=max_bytes)
    if as_json:
        output.print_json(found)
    else:
        output.write(found.text)


def impact(
    ctx: Context,
    target: Annotated[
        str | None, Argument(metavar="[TARGET]", help="A symbol or a file; with --diff, a git revision.")
    ] = None,
    diff: Annotated[
        bool, Option("--diff", help="Start from all that differs from a revision, HEAD by default.")
    ] = False,
    depth: Depth = 2,
    limit: OptionalLimit = None,
    as_json: Json = False,
) -> None:
    """Show what a change can reach, and the tests to run.

    \b
    Examples:
      lodemap impact Cart.total
      lodemap impact --diff main
    """
    with opened(ctx) as repo:
        if diff:
            reach = repo.impact_of_diff(target or "HEAD", depth=depth)
        elif target:
            reach = repo.impact(located_target(ctx, repo, target), depth=depth)
        else:
            raise UsageError("name a symbol or a file, or pass --diff")
    window = output.window(limit, default=0 if as_json else _ROWS_OF_IMPACT)
    if as_json:
        output.print_json(
            replace(
                reach, symbols=reach.symbols[window], files=reach.files[window], tests=reach.tests[window]
            )
        )
    else:
        output.print_lines(render.impact(reach, window, output.style()))
    for name, rows in (("symbols", reach.symbols), ("files", reach.files), ("tests", reach.tests)):
        output.note_cut(len(rows[window]), len(rows), name)


def graph(
    ctx: Context,
    notation: Annotated[
        Literal["json", "mermaid", "dot", "html"],
        Option("--format", help="html is one page, for offline use."),
    ] = "json",
    by: Annotated[Literal["file", "folder"], Option(help="What a node stands for.")] = "file",
    paths: Paths = None,
    exclude: Exclude = None,
    languages: Languages = None,
    as_json: Json = False,
) -> None:
    """Print the import graph, with its cycles.

    \b
    Examples:
      lodemap graph --format html > graph.html
      lodemap graph --format mermaid --by folder --path src
    """
    notation = "json" if as_json else notation
    if notation == "html" and output.is_terminal(sys.stdout):
        raise UsageError("send the page to a file: lodemap graph --format html > graph.html")
    with opened(ctx) as repo:
        part = scope(ctx, repo, paths, exclude, languages)
        # The page folds files into folders by itself.
        found = repo.graph(by="file" if notation == "html" else by, **part)
        symbols = {file.path: file.symbols for file in repo.tree(nested=True)} if notation == "html" else {}
    if notation == "json":
        output.print_json(found)
    elif notation == "html":
        output.write(page.html(found, repo.root.name, symbols))
    else:
        output.write(text.mermaid(found) if notation == "mermaid" else text.dot(found))


def _print_links(
    ctx: Context,
    ask: Callable[..., Results[Reference]],
    target: str,
    limit: int | None,
    as_json: bool,
    empty: str,
) -> None:
    """Without a limit, text sums up the mentions that get no row."""
    with opened(ctx) as repo:
        found = ask(repo, located_target(ctx, repo, target))
    is_grouped = limit is None and not as_json
    rows = min(render.rows_before_grouping(found), _USES) if is_grouped else _USES
    shown = Results(found[output.window(limit, default=rows)], found.total, found.note)
    groups = render.mention_groups(found[len(shown) :], output.style()) if is_grouped else []
    output.print_list(
        shown, lambda part, style: render.references(part, style) + groups, as_json=as_json, empty=empty
    )
