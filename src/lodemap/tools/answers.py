"""The tools. A function's docstring and keyword parameters are what the model reads, so they are brief."""

import contextlib
import os
from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from lodemap.errors import IncompleteIndexError, NotFoundError, UsageError
from lodemap.facade import Lodemap
from lodemap.records import BadTarget, Reference, Results
from lodemap.tools import render
from lodemap.tools.paging import (
    LIST_BYTES,
    PACK_BYTES,
    PACK_TOKENS,
    SOURCE_BYTES,
    Counted,
    Share,
    fitting,
    page,
)
from lodemap.workspace.config import pack_budget

Names = Sequence[str]
Paths = Annotated[Names, "Files, folders or globs"]
Target = Annotated[str, "name, Class.method, path:name, path:line, path or GET /route"]

_MOST_ROWS = 200
_ROWS_PER_SECTION = 30
_MOST_CONTEXT_LINES = 20
_COMMITS, _TRACE_BYTES, _LEAST_BYTES = 20, 4000, 200


def context(
    repo: Lodemap,
    share: Share,
    *,
    task: Annotated[str, "The whole report, stack trace or question, unshortened"] = "",
    hints: Annotated[
        Names, "5-10 names, words and file names you would grep for; wrong guesses are fine"
    ] = (),
    diff: Annotated[str | None, "Review changes since this git revision, e.g. HEAD"] = None,
    max_tokens: Annotated[int | None, "For a longer pack; else at most about 2000"] = None,
    focus: Annotated[Names, "Files you are working in"] = (),
    known: Annotated[Names, "Left out: the id of the last pack, or path:10-40"] = (),
    paths: Paths = (),
    exclude: Names = (),
    languages: Names = (),
    semantic: Annotated[bool | None, "Needs an embedder"] = None,
) -> str:
    """Start here for any bug, feature or question about the code. Always give `hints`. Returns the
    likeliest source, then leads to further places and tests, and every line that holds a rare hint, counted:
    no need to grep for it. In later calls, put its id in `known`."""
    tokens, size = pack_budget(repo.root, max_tokens, None)
    pack = repo.build_context(
        task,
        diff=diff,
        hints=hints,
        max_tokens=share.of_tokens(PACK_TOKENS if tokens is None else min(tokens, PACK_TOKENS)),
        max_bytes=share.of(size or PACK_BYTES),
        focus=focus,
        known=known,
        semantic=semantic,
        paths=paths,
        exclude=exclude,
        languages=languages,
    )
    return Counted(pack.text, pack.tokens)


def search(
    repo: Lodemap,
    share: Share,
    *,
    query: str,
    mode: Literal["symbol", "text", "semantic"] = "symbol",
    kind: Annotated[str | None, "function, method, class, ..."] = None,
    paths: Paths = (),
    exclude: Names = (),
    languages: Names = (),
    limit: int = 20,
    offset: int = 0,
) -> str:
    """Find where something is, without its source. symbol: definitions by exact, partial, qualified or
    misspelt name. text: code and docs ranked by words. semantic: by meaning too; needs an embedder."""
    end = offset + min(limit or _MOST_ROWS, _MOST_ROWS)
    if mode == "symbol":
        # Several words that name no symbol are a question, and a second call would only cost a turn.
        may_be_a_question = not kind and len(query.split()) != 1
        with contextlib.suppress(IncompleteIndexError) if may_be_a_question else contextlib.nullcontext():
            found = repo.search_symbols(
                query, kind=kind, limit=end, paths=paths, exclude=exclude, languages=languages
            )
            if found or not may_be_a_question:
                advice = 'No symbol matches. Try mode="text", or grep.'
                return _listed(found, render.symbols, offset, share, advice)
    hits = repo.search(
        query, semantic=mode == "semantic", limit=end, paths=paths, exclude=exclude, languages=languages
    )
    return _listed(hits, render.search_hits, offset, share, "Nothing matches. Try other words, or grep.")


def grep(
    repo: Lodemap,
    share: Share,
    *,
    pattern: Annotated[str, "RE2 regex, matched line by line"],
    literal: bool = False,
    ignore_case: bool = False,
    context: Annotated[int, "Lines around each match"] = 0,
    paths: Paths = (),
    exclude: Names = (),
    languages: Names = (),
    offset: int = 0,
) -> str:
    """Every line that matches a pattern, each with its enclosing symbol. For exact strings: messages, keys,
    flags."""
    hits = repo.grep(
        pattern,
        literal=literal,
        ignore_case=ignore_case,
        context=min(context, _MOST_CONTEXT_LINES),
        limit=offset + _MOST_ROWS,
        paths=paths,
        exclude=exclude,
        languages=languages,
    )
    return _listed(hits, render.grep_hits, offset, share, "No line matches. Try ignore_case, or search.")


def outline(repo: Lodemap, share: Share, *, path: str = ".", offset: int = 0) -> str:
    """A file's definitions with signatures and line ranges, or a folder's files with their top-level names.
    Far cheaper than reading the file."""
    if os.path.isdir(repo.root / path):
        return _folder_page(repo, path, offset, share)
    found = repo.outline(path)
    rows, empty = render.outline(found), "The file defines no symbol. Try read."
    return page(rows[offset:], offset, len(rows), share, empty=empty, note=found.note)


def read(
    repo: Lodemap,
    share: Share,
    *,
    target: Annotated[str, "name, Class.method, path:name, path:line (its symbol), path:10-40 or path"] = "",
    targets: Annotated[Names, "Several at once"] = (),
) -> str:
    """The source of symbols, ranges or files, with line numbers; also of installed libraries, as in
    fastapi.HTTPException."""
    if not (named := [*filter(None, [target]), *targets]):
        raise UsageError("read needs target or targets")
    if named[1:]:
        entries = repo.show_many(named, max_bytes=max(_LEAST_BYTES, share.of(SOURCE_BYTES)))
        rows = list(render.sources(entries))
        if all(isinstance(entry, BadTarget) for entry in entries):
            raise NotFoundError("\n".join(rows))
        return "\n".join(fitting(rows, share.of(SOURCE_BYTES)))
    snippet = repo.show(named[0])
    shown = fitting(render.numbered(snippet), share.of(SOURCE_BYTES))
    last = snippet.start_line + len(shown) - 1
    rest = []
    if last < snippet.end_line:
        unread = render.lines_of(snippet.path, last + 1, snippet.end_line)
        rest = [f"[{snippet.end_line - last:,} more lines: read {unread}]"]
    if snippet.note:
        rest.append(snippet.note)
    return "\n".join([render.lines_of(snippet.path, snippet.start_line, last), *shown, *rest])


def references(
    repo: Lodemap,
    share: Share,
    *,
    target: Target,
    relation: Literal["uses", "callers", "callees", "imports", "importers", "trace", "history"] = "uses",
    to: Annotated[str | None, "Where a trace ends; optional"] = None,
    depth: Annotated[int, "Of imports and importers"] = 1,
    offset: int = 0,
) -> str:
    """Follow resolved links; a match by name alone is marked (guess).
    Of a symbol: uses (subclasses too, then all other mentions of the name, so no grep is needed), callers,
    callees. Of an env or config key, or a library's name: uses. Of a file: imports, importers. trace: the
    chains of calls from it, through interfaces and routes. history: the commits that shaped it."""
    if relation == "trace" or (to and relation in ("uses", "callees")):
        return repo.trace(target, to, max_bytes=max(_LEAST_BYTES, share.of(_TRACE_BYTES))).text
    if relation == "history":
        return _history_page(repo, target, offset, share)
    if relation == "imports" and depth == 1:
        return _listed(repo.imports(target), render.imports, offset, share, "The file imports nothing.")
    if relation in ("imports", "importers"):
        files = repo.dependencies(target, reverse=relation == "importers", depth=depth)
        return _listed(files, render.paths, offset, share, f"No {relation} in this project.")
    ask = {"uses": repo.references, "callers": repo.callers, "callees": repo.callees}[relation]
    return _references_page(ask(target), offset, share, f"No {relation} found.")


def impact(
    repo: Lodemap,
    share: Share,
    *,
    target: Annotated[str | None, "A symbol or file; omit it for your edits"] = None,
    revision: Annotated[str, "What edits are compared with"] = "HEAD",
    depth: int = 2,
    offset: int = 0,
) -> str:
    """What a change can break, and the tests to run: of a symbol or file before you edit, or of the git
    diff after."""
    reach = repo.impact(target, depth=depth) if target else repo.impact_of_diff(revision, depth=depth)
    window = slice(offset, offset + max(1, _ROWS_PER_SECTION // share.roots))
    longest = max(map(len, (reach.symbols, reach.files, reach.tests)))
    return _sections(list(render.impact(reach, window)), window, longest, share)


def overview(
    repo: Lodemap,
    share: Share,
    *,
    status: Annotated[bool, "The index instead: roots, skipped files, progress"] = False,
    max_tokens: int = 2000,
    paths: Paths = (),
    offset: int = 0,
) -> str:
    """What the project is: packages, entry points, routes, settings, how to build and test it; then its
    main symbols. For a new project or folder."""
    if status:
        state, window = repo.status(), slice(offset, offset + _ROWS_PER_SECTION)
        return _sections(list(render.status(state, window)), window, len(state.skipped), share)
    repo_map = repo.map(max_tokens=share.of_tokens(min(max_tokens, PACK_TOKENS)), paths=paths)
    rows = repo_map.text.splitlines()
    shown = fitting(rows, share.of(PACK_BYTES))
    if len(shown) < len(rows):
        shown.append("[cut: ask about a part, with paths]")
    return Counted("\n".join(shown), repo_map.tokens)


def _listed[T](
    found: Results[T], rows: Callable[[list[T]], list[str]], offset: int, share: Share, empty: str
) -> str:
    part = rows(found[offset : offset + _MOST_ROWS])
    return page(part, offset, found.total, share, empty=empty, note=found.note)


def _references_page(found: Results[Reference], offset: int, share: Share, empty: str) -> str:
    """The first pages sum up the mentions that they have no rows for. A later offset lists those too."""
    ungrouped = render.rows_before_grouping(found)
    if offset >= ungrouped:
        return _listed(found, render.references, offset, share, empty)
    rows = render.references(found[offset : min(ungrouped, offset + _MOST_ROWS)])
    # The summary is at its longest if no row fits.
    share = share.after(*render.mention_groups(found[offset:]), found.note)
    rows = fitting(rows, share.of(LIST_BYTES))
    groups = render.mention_groups(found[offset + len(rows) :])
    return page(
        rows, offset, found.total, share, empty=empty, note="\n".join(filter(None, [*groups, found.note]))
    )


def _history_page(repo: Lodemap, target: str, offset: int, share: Share) -> str:
    """While there are more, a page ends with the oldest commit, which often says most."""
    found = repo.history(target, limit=offset + _COMMITS)
    rows, heading = render.commits(found)[offset:], render.history_heading(found)
    oldest = [f"oldest: {rows.pop()}"] if len(found.commits) < found.total else []
    note = "\n".join(filter(None, [*oldest, found.note]))
    listed = page(rows, offset, found.total, share.after(*heading, note), empty="", note=note)
    return "\n".join([*heading, listed])


def _folder_page(repo: Lodemap, folder: str, offset: int, share: Share) -> str:
    """One page of a folder. `tree` keeps the shallowest files, so a page is what a higher limit adds."""
    earlier = {file.path for file in repo.tree(folder, limit=offset)} if offset else set()
    count = _MOST_ROWS // 2
    while True:
        files = repo.tree(folder, limit=offset + count)
        rows = render.tree(file for file in files if file.path not in earlier)
        if (fit := len(fitting(rows, share.of(LIST_BYTES)))) == len(rows):
            return page(rows, offset, files.total, share, empty="No file is indexed.", note=files.note)
        count = min(fit, count - 1)


def _sections(rows: list[str], window: slice, longest: int, share: Share) -> str:
    shown = fitting(rows, share.of(SOURCE_BYTES))
    if len(shown) < len(rows):
        shown.append(f"[{len(rows) - len(shown)} rows did not fit]")
    if longest > window.stop:
        shown.append(f"[for more, repeat with offset={window.stop}]")
    return "\n".join(shown)
