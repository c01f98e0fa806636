"""The queries. Each method brings the index up to date, then runs one query on a snapshot of it.

The modules that answer queries are loaded on first use, so that a command pays only for its own.
"""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from lodemap import lazy
from lodemap.errors import UsageError
from lodemap.facade.workspace import PathLike, Several, Workspace, as_strings
from lodemap.records import (
    BadTarget,
    FileGraph,
    FileOutline,
    GrepHit,
    History,
    Impact,
    Import,
    Pack,
    Reference,
    RepoMap,
    Results,
    SearchHit,
    Snippet,
    Symbol,
    Trace,
)
from lodemap.workspace.path_filter import Scope

if TYPE_CHECKING:
    from lodemap.context_builder import build as pack_builder
    from lodemap.context_builder import repo_map, snippets
    from lodemap.context_builder import search as ranked_search
    from lodemap.context_builder.query import hints as hint_parser
    from lodemap.context_builder.query import request as pack_request
    from lodemap.context_builder.review import pack as review_pack
    from lodemap.context_builder.trace import report as tracing
    from lodemap.index.graph import file_graph
    from lodemap.index.graph import imports as import_graph
    from lodemap.index.graph import references as symbol_links
    from lodemap.index.history.lineage import report as lineage
    from lodemap.index.impact import impact as impact_analysis
    from lodemap.index.search import grep as text_search
    from lodemap.index.search import language_names, targets
    from lodemap.index.search import outline as outlines
    from lodemap.index.search import symbols as symbol_search
    from lodemap.index.sync import clues
    from lodemap.workspace import config
else:
    pack_builder = lazy.module("lodemap.context_builder.build")
    hint_parser = lazy.module("lodemap.context_builder.query.hints")
    pack_request = lazy.module("lodemap.context_builder.query.request")
    repo_map = lazy.module("lodemap.context_builder.repo_map")
    snippets = lazy.module("lodemap.context_builder.snippets")
    review_pack = lazy.module("lodemap.context_builder.review.pack")
    tracing = lazy.module("lodemap.context_builder.trace.report")
    lineage = lazy.module("lodemap.index.history.lineage.report")
    ranked_search = lazy.module("lodemap.context_builder.search")
    file_graph = lazy.module("lodemap.index.graph.file_graph")
    import_graph = lazy.module("lodemap.index.graph.imports")
    symbol_links = lazy.module("lodemap.index.graph.references")
    impact_analysis = lazy.module("lodemap.index.impact.impact")
    text_search = lazy.module("lodemap.index.search.grep")
    language_names = lazy.module("lodemap.index.search.language_names")
    outlines = lazy.module("lodemap.index.search.outline")
    symbol_search = lazy.module("lodemap.index.search.symbols")
    targets = lazy.module("lodemap.index.search.targets")
    clues = lazy.module("lodemap.index.sync.clues")
    config = lazy.module("lodemap.workspace.config")

_LEAST_BYTES = 200
_NO_TASK = "-"
"""A review needs no task, and this one has no words."""


class Lodemap(Workspace):
    """One workspace. An instance is safe to share between threads, and any query brings the index up to date.

    `root` is exactly that folder; without it, the enclosing git work tree, else the current folder.
    `count_tokens` replaces the built-in estimate, and `progress` is called during long work.
    Searches take `paths`, `exclude` and `languages` to narrow their scope; a `limit` of 0 means all.
    """

    def build_context(
        self,
        task: str = "",
        *,
        diff: str | None = None,
        hints: str | Iterable[str] = (),
        max_tokens: int | None = None,
        max_bytes: int | None = None,
        max_files: int | None = None,
        max_results: int | None = None,
        focus: Several = (),
        known: str | Iterable[str] = (),
        semantic: bool | None = None,
        explain: bool = False,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> Pack:
        """The code that matters for `task`, within every limit given or configured, or else 8,000 bytes.

        `hints` are guesses at names, words and paths near the code. Each is also an exact search.
        `focus` names files being worked in. `known` has what need not be shown again: the ids of earlier
        packs, and targets (`path:10-40`). With `diff`, a git revision, the pack is for reviewing all that has
        changed since, and a task only says what to put first.
        `semantic` is on by default if an embedder was passed.
        """
        scope = self._scope(paths, exclude, languages)
        max_tokens, max_bytes = config.pack_budget(self.root, max_tokens, max_bytes)
        request = pack_request.Request(
            task=task if diff is None else task.strip() or _NO_TASK,
            hints=hint_parser.split_hints(hints),
            max_tokens=max_tokens,
            max_bytes=max_bytes,
            max_files=max_files,
            max_results=max_results,
            focus=as_strings(focus),
            known=as_strings(known),
            explain=explain,
            scope=scope,
            count_tokens=self._count_tokens,
        )
        if diff is not None:
            return self._read(
                lambda snapshot: review_pack.review(
                    snapshot, self._parser, request, diff or "HEAD", self._history(), self._index.folder
                )
            )
        by_meaning = self._embedder is not None if semantic is None else semantic
        return self._rank(
            task,
            scope,
            by_meaning,
            lambda snapshot, history, similar: pack_builder.build_context(
                snapshot, request, history, similar, self._index.folder
            ),
            lambda: clues.Clues([*request.focus, *request.hints], task, scope=scope),
        )

    def search(
        self,
        text: str,
        *,
        limit: int = 20,
        semantic: bool = False,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> Results[SearchHit]:
        """The chunks that `build_context` would rank for `text`, best first, without their source."""
        scope = self._scope(paths, exclude, languages)
        return self._rank(
            text,
            scope,
            semantic,
            lambda snapshot, history, similar: ranked_search.search(
                snapshot, text, scope, _count(limit), history, similar
            ),
            lambda: clues.Clues(task=text, scope=scope),
        )

    def search_semantic(
        self,
        text: str,
        *,
        limit: int = 20,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> Results[SearchHit]:
        """`search`, by meaning as well as by words."""
        return self.search(
            text, limit=limit, semantic=True, paths=paths, exclude=exclude, languages=languages
        )

    def search_symbols(
        self,
        query: str,
        *,
        kind: str | None = None,
        limit: int = 20,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> Results[Symbol]:
        """Symbols by exact, partial, qualified or misspelt name."""
        scope = self._scope(paths, exclude, languages)
        return self._read(
            lambda snapshot: symbol_search.search_names(
                snapshot, query, kind=kind, scope=scope, limit=_count(limit)
            ),
            lambda: (
                clues.Clues(task=query, scope=scope)
                if query.split()[1:]
                else clues.Clues([query], scope=scope)
            ),
        )

    def grep(
        self,
        pattern: str,
        *,
        literal: bool = False,
        ignore_case: bool = False,
        context: int = 0,
        limit: int = 100,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> Results[GrepHit]:
        """The lines that match an RE2 pattern, each with its enclosing symbol."""
        scope = self._scope(paths, exclude, languages)
        return self._read(
            lambda snapshot: text_search.grep(
                snapshot,
                pattern,
                literal=literal,
                ignore_case=ignore_case,
                context=_count(context, "context"),
                scope=scope,
                limit=_count(limit),
            ),
            lambda: clues.of_pattern(pattern, literal, ignore_case, scope),
        )

    def outline(self, path: PathLike, *, limit: int = 0) -> Results[Symbol]:
        """A file's symbols, in source order."""
        found = self._read(
            lambda snapshot: outlines.outline(snapshot, path),
            lambda: clues.Clues(as_strings(path), is_exact=True),
        )
        return _cut(found, limit)

    def tree(self, folder: PathLike = ".", *, nested: bool = False, limit: int = 0) -> Results[FileOutline]:
        """The files below a folder, each with its top-level symbols or, with `nested`, all of them."""
        return self._read(
            lambda snapshot: outlines.tree(snapshot, folder, _count(limit), nested=nested),
            lambda: clues.Clues(folder=os.fspath(folder), is_exact=True),
        )

    def show(self, target: str) -> Snippet:
        """The source of a name, a qualified name, `path:name`, `path:line`, `path:10-40` or a path.

        The target may also be a route, a key of the configuration, or a name from an installed package.
        """
        return self._read(
            lambda snapshot: snippets.show(snapshot, self._parser, target), lambda: clues.Clues([target])
        )

    def show_many(self, targets: Several, *, max_bytes: int = 24_000) -> list[Snippet | BadTarget]:
        """`show` for each target, within one budget. A bad target does not fail the others."""
        named, room = as_strings(targets), _count(max_bytes, "max_bytes", _LEAST_BYTES)
        return self._read(
            lambda snapshot: snippets.show_many(snapshot, self._parser, named, room - len(snapshot.caveat)),
            lambda: clues.Clues(named),
        )

    def imports(self, path: PathLike, *, limit: int = 0) -> Results[Import]:
        """What a file imports, and the files that each import names."""
        return _cut(
            self._read(
                lambda snapshot: import_graph.explained_imports(snapshot, targets.find_file(snapshot, path))
            ),
            limit,
        )

    def dependencies(
        self, path: PathLike, *, reverse: bool = False, depth: int = 1, limit: int = 0
    ) -> Results[str]:
        """The files that a file imports or, with `reverse`, that import it; nearest first."""
        hops = _count(depth, "depth", least=1)
        found = self._read(
            lambda snapshot: import_graph.dependencies(
                snapshot, targets.find_file(snapshot, path), reverse=reverse, depth=hops
            )
        )
        return _cut(found, limit)

    def references(self, target: str, *, limit: int = 0) -> Results[Reference]:
        """Every use of a symbol, a key or a library's name: resolved ones, then guesses, then mentions."""
        return self._links("references", target, limit)

    def callers(self, target: str, *, limit: int = 0) -> Results[Reference]:
        """The calls of a function or, if none is known, the mentions of its name in code."""
        return self._links("callers", target, limit)

    def callees(self, target: str, *, limit: int = 0) -> Results[Reference]:
        """The calls that a function makes."""
        return self._links("callees", target, limit)

    def trace(self, source: str, to: str | None = None, *, max_bytes: int = 4000) -> Trace:
        """The chains of calls from one target to another or, without `to`, the main ones from it."""
        room = _count(max_bytes, "max_bytes", _LEAST_BYTES)
        return self._read(lambda snapshot: tracing.trace(snapshot, source, to, room))

    def history(self, target: str, *, limit: int = 20) -> History:
        """The commits that shaped a symbol, some lines or a file, through moves; and what changes with it."""
        return self._read(
            lambda snapshot: lineage.history_of(
                snapshot,
                self._parser,
                snippets.find_place(snapshot, target, lineage.deleted_file),
                _count(limit),
            )
        )

    def impact(self, target: str, *, depth: int = 2) -> Impact:
        """What a change to a symbol or a file can reach, and the tests to run."""
        return self._read(
            lambda snapshot: impact_analysis.impact(
                snapshot,
                targets.find_target(snapshot, target),
                _count(depth, "depth", least=1),
                self._history(),
            )
        )

    def impact_of_diff(self, revision: str = "HEAD", *, depth: int = 2) -> Impact:
        """`impact` of all that differs between a git revision and the disk."""
        return self._read(
            lambda snapshot: impact_analysis.impact_of_diff(
                snapshot, self._parser, revision, _count(depth, "depth", least=1), self._history()
            )
        )

    def map(
        self,
        *,
        max_tokens: int = 2000,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> RepoMap:
        """What the project is and how to build and test it, then its most used code."""
        scope, budget = self._scope(paths, exclude, languages), _count(max_tokens, "max_tokens", 1)
        return self._read(lambda snapshot: repo_map.repo_map(snapshot, budget, self._count_tokens, scope))

    def graph(
        self,
        *,
        by: Literal["file", "folder"] = "file",
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> FileGraph:
        """The import graph, with its cycles."""
        scope = self._scope(paths, exclude, languages)
        return self._read(lambda snapshot: file_graph.file_graph(snapshot, by=by, scope=scope))

    def _links(self, kind: str, target: str, limit: int) -> Results[Reference]:
        found = self._read(
            lambda snapshot: getattr(symbol_links, kind)(snapshot, target),
            lambda: None if kind == "callees" else clues.of_uses(self.root, target),
        )
        return _cut(found, limit)

    def _scope(self, paths: Several, exclude: Several, languages: str | Iterable[str]) -> Scope:
        meant = [name for one in as_strings(languages) for name in language_names.languages_meant(one)]
        return Scope(self.root, as_strings(paths), as_strings(exclude), meant)


def _count(value: int, name: str = "limit", least: int = 0) -> int:
    if not isinstance(value, int) or value < least:
        raise UsageError(f"{name} must be a whole number, {least} or more")
    return min(value, 1 << 31)


def _cut[T](items: Sequence[T], limit: int) -> Results[T]:
    whole = items if isinstance(items, Results) else Results(items)
    return Results(whole[: _count(limit) or None], len(whole), whole.note, whole.unlisted)
