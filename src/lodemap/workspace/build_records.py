"""What a build system wrote about the sources. Module rules need it even though git ignores it."""

from pathlib import Path

from lodemap.workspace.text import decode, read_file

MAX_RECORD_BYTES = 200 << 20
MAX_RESPONSE_BYTES = 1 << 20
_FOLDERS = ("", "build/", "builddir/", "out/", "cmake-build-debug/")
BUILD_RECORDS = tuple(f"{folder}compile_commands.json" for folder in _FOLDERS)


class BuildRecords(dict[str, str]):
    """The text of each record by its path. The response files that the records name are read on demand."""

    def __init__(self, root: Path) -> None:
        super().__init__(
            {path: text for path in BUILD_RECORDS if (text := _read(root, path, MAX_RECORD_BYTES))}
        )
        self._root = root

    def __missing__(self, path: str) -> str:
        return _read(self._root, path, MAX_RESPONSE_BYTES)


def read_build_records(root: Path) -> BuildRecords:
    return BuildRecords(root)


def _read(root: Path, path: str, limit: int) -> str:
    """The text of a file inside the root, or the empty string."""
    try:
        real = (root / path).resolve()
        return decode(read_file(real, limit)) if real.is_relative_to(root) else ""
    except OSError, RuntimeError, ValueError:
        return ""
