"""Keep a value in a file of the cache. Losing one only costs the work of making it again."""

import contextlib
import os
import threading
from pathlib import Path
from typing import Any

from lodemap.index.base.codec import DamagedError, pack, unpack


def load_file(file: Path) -> Any:
    """None if the file is missing or damaged."""
    try:
        return unpack(file.read_bytes())
    except OSError, DamagedError:
        return None


def save_file(file: Path, value: Any) -> None:
    """Replace the file in one step, or leave it as it is."""
    scratch = file.with_suffix(f".{os.getpid()}.{threading.get_ident()}")
    with contextlib.suppress(OSError):
        try:
            scratch.write_bytes(pack(value))
            scratch.replace(file)
        finally:
            scratch.unlink(missing_ok=True)
