"""Lodemap: a task in, the code that matters out. This is the whole public surface."""

from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.errors import (
    AmbiguousError,
    CancelledError,
    ConfigError,
    EmbedderError,
    IncompleteIndexError,
    LodemapError,
    NotFoundError,
    RootError,
    StorageError,
    UsageError,
)

if TYPE_CHECKING:
    from lodemap.facade import Lodemap
    from lodemap.index.semantic import Embedder, HttpEmbedder, LocalEmbedder
    from lodemap.records import (
        BadTarget,
        BuildReport,
        Commit,
        FileGraph,
        FileOutline,
        GrepHit,
        History,
        Impact,
        Import,
        Lead,
        Pack,
        PackFile,
        Progress,
        Reference,
        RepoMap,
        Results,
        SearchHit,
        Skipped,
        Snippet,
        Span,
        Status,
        Step,
        Symbol,
        Trace,
    )

__all__ = [
    "AmbiguousError",
    "BadTarget",
    "BuildReport",
    "CancelledError",
    "Commit",
    "ConfigError",
    "Embedder",
    "EmbedderError",
    "FileGraph",
    "FileOutline",
    "GrepHit",
    "History",
    "HttpEmbedder",
    "Impact",
    "Import",
    "IncompleteIndexError",
    "Lead",
    "LocalEmbedder",
    "Lodemap",
    "LodemapError",
    "NotFoundError",
    "Pack",
    "PackFile",
    "Progress",
    "Reference",
    "RepoMap",
    "Results",
    "RootError",
    "SearchHit",
    "Skipped",
    "Snippet",
    "Span",
    "Status",
    "Step",
    "StorageError",
    "Symbol",
    "Trace",
    "UsageError",
]

# Names load on first use, since parser processes import this package too and need none of them.
__getattr__ = lazy.exports(
    __name__,
    {name: "lodemap.records" for name in __all__ if name not in globals()}
    | {"Lodemap": "lodemap.facade"}
    | dict.fromkeys(("Embedder", "HttpEmbedder", "LocalEmbedder"), "lodemap.index.semantic"),
)
