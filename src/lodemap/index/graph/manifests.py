"""Name the manifests that do not parse. Module rules read such a file as empty, and imports go unresolved."""

import json
from collections.abc import Callable, Iterator

from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.modules import join
from lodemap.parsers.registry import declarations
from lodemap.workspace import toml
from lodemap.workspace.paths import ancestors, printable

_READERS: dict[str, Callable[[str], object]] = {".toml": toml.loads, ".json": json.loads}


def manifest_note(snapshot: Snapshot, path: str) -> str:
    """A note on the manifests in the folders above a file; empty if they all parse."""
    return "; ".join(_faults(snapshot, path))


def _faults(snapshot: Snapshot, path: str) -> Iterator[str]:
    names = sorted({name for language in declarations().values() for name in language.manifests})
    readers = {name: read for suffix, read in _READERS.items() for name in names if name.endswith(suffix)}
    for folder in ancestors(path):
        for name, read in readers.items():
            if snapshot.has(manifest := join(folder, name)):
                try:
                    read(snapshot.text(manifest))
                except (ValueError, RecursionError) as error:
                    yield f"{printable(manifest)} does not parse, so some imports may be unresolved: {error}"
