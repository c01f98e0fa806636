"""The files that declare routes, found with far less work than the routes themselves."""

import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.index.base.rows import FileInfo
from lodemap.index.routes.frameworks import frameworks_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.registry import declaration_of
from lodemap.parsers.routing.framework import Framework
from lodemap.parsers.routing.reading import words_of
from lodemap.workspace.file_roles import Role

if TYPE_CHECKING:
    from lodemap.index.routes import declared, table
else:
    declared = lazy.module("lodemap.index.routes.declared")
    table = lazy.module("lodemap.index.routes.table")

_ANNOTATION = r"(?m)^[ \t]*+(?:@[\w.]*?|#?\[[^\n]{{0,200}}?)\b{name}\b"
_CALL = r"""{name}\((?<!\w{name}\()\s*+(?:\w?["']|&?[\w.]++[=,])"""


def route_files(snapshot: Snapshot, files: Collection[FileInfo]) -> list[str]:
    """The paths of those of `files` that declare routes, sorted."""
    by_language: dict[str, set[str]] = {}
    for info in files:
        if info.role is Role.SOURCE:
            by_language.setdefault(info.language, set()).add(info.path)
    return sorted(
        {
            path
            for language, paths in by_language.items()
            for framework in frameworks_of(language)
            if not framework.markers or any(map(snapshot.mentioning, framework.markers))
            for path in _declaring(snapshot, framework, paths)
        }
    )


def _declaring(snapshot: Snapshot, framework: Framework, paths: set[str]) -> Iterator[str]:
    if words := words_of(framework):
        paths = paths.intersection(path for word in words for path in snapshot.mentioning(word))
    named = filter(re.compile(framework.paths).search, paths)
    if not framework.routers and not framework.read:
        return (path for path in named if _has_endpoint(snapshot, framework, path))
    # No pattern tells these declarations from other code, such as a client's requests.
    return (path for path in named if _exact(snapshot, framework).routes_in(path))


def _exact(snapshot: Snapshot, framework: Framework) -> declared.Declared:
    sources = table.table_of(snapshot).sources
    return snapshot.memoised((_exact, framework.name), lambda: declared.Declared(sources, framework))


def _has_endpoint(snapshot: Snapshot, framework: Framework, path: str) -> bool:
    """Whether a file has one of the framework's annotations, or a call with a string or a name first."""
    text = snapshot.text(path)
    # A pattern that starts with plain text is searched for far sooner than one with alternatives.
    patterns = (
        (_ANNOTATION if rule.is_annotation else _CALL).format(name=name)
        for rule in framework.endpoints
        for name in rule.names
        if name in text
    )
    first = next(filter(None, (re.search(pattern, text) for pattern in patterns)), None)
    if not first or not re.search(framework.sign, text):
        return False
    if tests := declaration_of(snapshot.files()[path].language).inline_test_module:
        line = text.count("\n", 0, first.start()) + 1
        return not any(each.name == tests and each.start_line <= line for each in snapshot.definitions(path))
    return True
