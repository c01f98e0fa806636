"""The read-only view of the indexed files that module rules work with."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol


class FileTree(Protocol):
    """The indexed files, by root-relative path with `/`. The root folder is the empty string."""

    @property
    def root(self) -> Path:
        """The folder on disk. Only its name is of use: the root may itself be a package."""

    def is_folder(self, path: str) -> bool:
        """Whether an indexed file lies below `path`."""

    def has(self, path: str) -> bool:
        """Whether `path` is an indexed file."""

    def files_in(self, folder: str) -> Sequence[str]:
        """The sorted paths of the indexed files directly in `folder`."""

    def paths_below(self, folder: str) -> Sequence[str]:
        """The sorted paths of the indexed files at any depth below `folder`."""

    def files_named(self, name: str) -> Sequence[str]:
        """The sorted paths of the indexed files whose last part is `name`."""

    def text(self, path: str) -> str:
        """The decoded text of an indexed file, such as a manifest."""

    def imports(self, path: str) -> Sequence[Any]:
        """The `ImportFact`s of an indexed file, as plain tuples."""

    def uses(self, path: str) -> Any:
        """What the parser recorded of the names in an indexed file; nothing if it was not parsed."""

    def mentioning(self, name: str) -> Sequence[str]:
        """The files that refer to a name or to an `import_key`, and perhaps a few others."""

    def build_records(self) -> Mapping[str, str]:
        """The text of each `compile_commands.json` in the usual places, ignored or not, by its path.

        A look-up of any other path gives the text of that response file, or the empty string.
        """
