"""Commands that look for code."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from lodemap import lazy
from lodemap.cli import output
from lodemap.cli.options import Embedder, Exclude, Json, Languages, Limit, Paths, Semantic
from lodemap.cli.session import located, located_target, opened, scope
from lodemap.errors import UsageError
from lodemap.tools import render
from lodemap.workspace.text import decode

if TYPE_CHECKING:
    import json
else:
    json = lazy.module("json")

MAX_STDIN_BYTES = 16 << 20


def context(
    ctx: Context,
    task: Annotated[
        list[str] | None, Argument(metavar="TASK", help="A bug report, a question or a name; - reads stdin.")
    ] = None,
    diff: Annotated[
        str | None, Option(metavar="[REV]", help="Review all that differs from a revision, HEAD by default.")
    ] = None,
    hints: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="Your guesses at names, words and paths; each is an exact search too."),
    ] = None,
    max_tokens: Annotated[
        int | None, Option(min=1, metavar="N", help="The budget. [default: 8000 bytes, unless configured]")
    ] = None,
    max_bytes: Annotated[int | None, Option(min=1, metavar="N", help="A budget in UTF-8 bytes.")] = None,
    max_files: Annotated[int | None, Option(min=1, metavar="N", help="Show at most N files.")] = None,
    max_results: Annotated[int | None, Option(min=1, metavar="N", help="Start from at most N hits.")] = None,
    focus: Annotated[
        list[str] | None, Option(metavar="PATH", help="A file that you are working in; repeatable.")
    ] = None,
    known: Annotated[
        list[str] | None,
        Option(metavar="ID", help="Leave out an earlier pack's code, or a target; repeatable."),
    ] = None,
    semantic: Semantic = False,
    embedder: Embedder = None,
    explain: Annotated[bool, Option("--explain", help="Show each ranking signal's share.")] = False,
    paths: Paths = None,
    exclude: Exclude = None,
    languages: Languages = None,
    as_json: Json = False,
) -> None:
    """Print the code that matters for a task, within a token budget.

    \b
    Examples:
      lodemap context "bulk_create ignores update_fields on SQLite"
      lodemap context "show a badge on archived repos" --hints "isArchived RepoCard badge.css"
      pytest 2>&1 | lodemap context - --max-tokens 4000
      lodemap context "add a retry" --focus src/client.py --lang python
      lodemap context "and where is it cached?" --known p123456789
      lodemap context --diff main...
    """
    text = _words(task or [])
    with opened(ctx, embedder=embedder) as repo:
        pack = repo.build_context(
            text,
            diff=diff,
            hints=hints or (),
            max_tokens=max_tokens,
            max_bytes=max_bytes,
            max_files=max_files,
            max_results=max_results,
            focus=[located(ctx, repo, path) for path in focus or ()],
            known=[located_target(ctx, repo, target) for target in known or ()],
            semantic=semantic or bool(embedder),
            explain=explain,
            **scope(ctx, repo, paths, exclude, languages),
        )
    if as_json:
        output.print_json(pack)
    else:
        output.write(output.style().pack(pack))


def symbols(
    ctx: Context,
    query: Annotated[list[str], Argument(metavar="QUERY", help="A name: whole, partial or misspelt.")],
    kind: Annotated[
        str | None, Option("--kind", metavar="KIND", help="Only this kind: function, method, class, ...")
    ] = None,
    limit: Limit = 20,
    paths: Paths = None,
    exclude: Exclude = None,
    languages: Languages = None,
    as_json: Json = False,
) -> None:
    """Find definitions by name.

    \b
    Examples:
      lodemap symbols QuerySet.bulk_create
      lodemap symbols "get user" --kind function --path src/auth
    """
    with opened(ctx) as repo:
        part = scope(ctx, repo, paths, exclude, languages)
        found = repo.search_symbols(" ".join(query), kind=kind, limit=limit, **part)
    output.print_list(found, render.symbols, as_json=as_json, empty="no symbol matches; try search or grep")


def search(
    ctx: Context,
    text: Annotated[list[str], Argument(metavar="TEXT", help="Words or a question; - reads stdin.")],
    semantic: Semantic = False,
    embedder: Embedder = None,
    limit: Limit = 20,
    paths: Paths = None,
    exclude: Exclude = None,
    languages: Languages = None,
    as_json: Json = False,
) -> None:
    """List the places that match some text, best first.

    \b
    Examples:
      lodemap search "session expiry"
      lodemap search "where are passwords hashed" --semantic --exclude tests
    """
    words = _words(text)
    with opened(ctx, embedder=embedder) as repo:
        part = scope(ctx, repo, paths, exclude, languages)
        hits = repo.search(words, limit=limit, semantic=semantic or bool(embedder), **part)
    output.print_list(hits, render.search_hits, as_json=as_json, empty="nothing matches")


def grep(
    ctx: Context,
    pattern: Annotated[str, Argument(metavar="PATTERN", help="A regular expression, in RE2's syntax.")],
    places: Annotated[list[str] | None, Argument(metavar="[PATH]...", help="As with --path.")] = None,
    literal: Annotated[bool, Option("--literal", "-F", help="Take the pattern as plain text.")] = False,
    ignore_case: Annotated[bool, Option("--ignore-case", "-i", help="Match either case.")] = False,
    around: Annotated[
        int, Option("--context", "-C", min=0, metavar="N", help="Show N lines around each match.")
    ] = 0,
    limit: Limit = 100,
    paths: Paths = None,
    exclude: Exclude = None,
    languages: Languages = None,
    as_json: Json = False,
) -> None:
    """List the lines that match a pattern, each with its enclosing symbol.

    \b
    Examples:
      lodemap grep "raise \\w+Error" --path "src/**/*.py"
      lodemap grep -F "timeout=(" src --context 2
    """
    with opened(ctx) as repo:
        part = scope(ctx, repo, [*(places or ()), *(paths or ())], exclude, languages)
        hits = repo.grep(
            pattern, literal=literal, ignore_case=ignore_case, context=around, limit=limit, **part
        )
    output.print_list(hits, render.grep_hits, as_json=as_json, empty="no line matches")


def _words(given: list[str]) -> str:
    if given != ["-"]:
        return " ".join(given)
    data = sys.stdin.buffer.read(MAX_STDIN_BYTES + 1) if sys.stdin else b""
    if len(data) > MAX_STDIN_BYTES:
        raise UsageError(f"stdin holds more than {MAX_STDIN_BYTES >> 20} MB: send the part that matters")
    # UTF-8, or the UTF-16 of a log that PowerShell saved. A wider guess would cost 100 ms.
    return decode(data, json.detect_encoding(data))
