"""Outlines of files and folders."""

import os

from lodemap.index.search.targets import find_file, not_indexed
from lodemap.index.storage.caveats import file_caveat
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import FileOutline, Results, Symbol
from lodemap.workspace.paths import relative_path


def outline(snapshot: Snapshot, typed: str | os.PathLike[str]) -> Results[Symbol]:
    path = find_file(snapshot, typed)
    symbols = [snapshot.symbol(path, ordinal) for ordinal in range(len(snapshot.definitions(path)))]
    return Results(symbols, note=file_caveat(snapshot, path) if symbols else "")


def tree(
    snapshot: Snapshot, typed: str | os.PathLike[str], limit: int, *, nested: bool
) -> Results[FileOutline]:
    folder = relative_path(snapshot.root, typed)
    files = [info] if (info := snapshot.file(folder)) else snapshot.files_below(folder)
    if folder and not files:
        raise not_indexed(snapshot, folder)
    # A cut list keeps the files nearest the top, which say most about the whole.
    kept = sorted(files, key=lambda file: (file.role, file.path.count("/")))[: limit or None]
    outlines = [FileOutline(file.path, file.language, _symbols(snapshot, file.path, nested)) for file in kept]
    return Results(sorted(outlines, key=lambda entry: entry.path.split("/")), len(files))


def _symbols(snapshot: Snapshot, path: str, nested: bool) -> tuple[Symbol, ...]:
    definitions = snapshot.definitions(path)
    return tuple(
        snapshot.symbol(path, ordinal)
        for ordinal, definition in enumerate(definitions)
        if nested or definition.parent < 0 or definitions[definition.parent].kind == "module"
    )
