"""Name the manifests that do not parse. Module rules read such a file as empty, and imports go unresolved."""

import json
from collections.abc import Callable, Iterator

from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.modules import join
from lodemap.workspace import toml
from lodemap.workspace.paths import ancestors, printable

_READERS: dict[str, Callable[[str], object]] = {
    "Cargo.toml": toml.loads,
    "pyproject.toml": toml.loads,
    "composer.json": json.loads,
    "package.json": json.loads,
}


def manifest_note(snapshot: Snapshot, path: str) -> str:
    """A note on the manifests in the folders above a file; empty if they all parse."""
    return "; ".join(_faults(snapshot, path))


def _faults(snapshot: Snapshot, path: str) -> Iterator[str]:
    for folder in ancestors(path):
        for name, read in _READERS.items():
            if snapshot.has(manifest := join(folder, name)):
                try:
                    read(snapshot.text(manifest))
                except (ValueError, RecursionError) as error:
                    yield f"{printable(manifest)} does not parse, so some imports may be unresolved: {error}"
