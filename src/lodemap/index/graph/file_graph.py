"""The imports between all files, or between their folders."""

from typing import Literal

from lodemap.errors import UsageError
from lodemap.index.graph.cycles import cycles_in
from lodemap.index.graph.imports import imported_files
from lodemap.index.search.code_files import code_files
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import FileGraph
from lodemap.workspace.path_filter import Scope
from lodemap.workspace.paths import parent_of


def file_graph(
    snapshot: Snapshot, *, by: Literal["file", "folder"] = "file", scope: Scope | None = None
) -> FileGraph:
    """The import graph of the code in `scope`, with its cycles. The root folder is named `.`."""
    if by not in ("file", "folder"):
        raise UsageError(f'a graph is by "file" or by "folder", not by {by!r}')
    node = {
        path: path if by == "file" else parent_of(path) or "."
        for path, info in snapshot.files().items()
        if not scope or scope.admits(path, info.language)
    }
    links: dict[str, set[str]] = {}
    for path in code_files(snapshot):
        if path in node:
            imported = (node[other] for other in imported_files(snapshot, path) if other in node)
            links.setdefault(node[path], set()).update(imported)
    edges = [(source, target) for source in sorted(links) for target in sorted(links[source] - {source})]
    return FileGraph(tuple(sorted(set(links).union(*links.values()))), tuple(edges), tuple(cycles_in(edges)))
