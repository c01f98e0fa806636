"""Outlines and source text."""

import os

from lodemap.index.caveats import file_caveat
from lodemap.index.targets import find_file, find_target, not_indexed
from lodemap.index.view import View
from lodemap.records import FileOutline, Results, Snippet, Symbol
from lodemap.workspace.places import relative_path


def outline(view: View, typed: str | os.PathLike[str]) -> Results[Symbol]:
    path = find_file(view, typed)
    symbols = [view.symbol(path, ordinal) for ordinal in range(len(view.definitions(path)))]
    return Results(symbols, note=file_caveat(view, path) if symbols else "")


def tree(view: View, typed: str | os.PathLike[str], limit: int, *, nested: bool) -> Results[FileOutline]:
    folder = relative_path(view.root, typed)
    files = [info] if (info := view.file(folder)) else view.files_below(folder)
    if folder and not files:
        raise not_indexed(view, folder)
    # A cut list keeps the files nearest the top, which say most about the whole.
    kept = sorted(files, key=lambda file: (file.role, file.path.count("/")))[: limit or None]
    outlines = [FileOutline(file.path, file.language, _symbols(view, file.path, nested)) for file in kept]
    return Results(sorted(outlines, key=lambda entry: entry.path.split("/")), len(files))


def _symbols(view: View, path: str, nested: bool) -> tuple[Symbol, ...]:
    definitions = view.definitions(path)
    return tuple(
        view.symbol(path, ordinal)
        for ordinal, definition in enumerate(definitions)
        if nested or definition.parent < 0 or definitions[definition.parent].kind == "module"
    )


def show(view: View, typed: str) -> Snippet:
    path, _, first, last = find_target(view, typed)
    return Snippet(path, first, last, "\n".join(view.lines(path)[first - 1 : last]), file_caveat(view, path))
