"""The `lodemap` program. Imports take most of a command's time, so each loads only what it needs."""

import contextlib
import gc
import io
import os
import sys
from typing import TYPE_CHECKING, NoReturn

from lodemap import lazy

if TYPE_CHECKING:
    from lodemap.cli import app as _app
else:
    _app = lazy.module("lodemap.cli.app")

INTERRUPTED = 130


def main() -> NoReturn:
    # Lodemap's arrays are too small for BLAS threads, and starting them slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        status = _app.run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with contextlib.suppress(OSError):
            stream.flush()
    # The command has closed all that it opened; a normal interpreter shutdown would only add time.
    os._exit(status)
