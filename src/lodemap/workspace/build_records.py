"""What a build system wrote about the sources. Module rules need it even though git ignores it."""

from pathlib import Path

from lodemap.workspace.text import decode, read_file

MAX_RECORD_BYTES = 200 << 20
_FOLDERS = ("", "build/", "builddir/", "out/", "cmake-build-debug/")
BUILD_RECORDS = tuple(f"{folder}compile_commands.json" for folder in _FOLDERS)


def read_build_records(root: Path) -> dict[str, str]:
    """The text of each record that exists inside the root, by path."""
    records = {}
    for path in BUILD_RECORDS:
        try:
            if (real := (root / path).resolve()).is_relative_to(root):
                records[path] = decode(read_file(real, MAX_RECORD_BYTES))
        except OSError, RuntimeError:
            continue
    return records
