"""A worker process: it analyses the files that arrive on its standard input, until that closes.

Native parsers can hang or crash, so they run only here. The worker ends itself when a file takes too long.
"""

import gc
import marshal
import os
import sys
from typing import IO, TYPE_CHECKING, Any

from lodemap import lazy
from lodemap.index.base.codec import pack
from lodemap.workspace import platforms

if TYPE_CHECKING:
    from lodemap.index.analysis import file
else:
    file = lazy.module("lodemap.index.analysis.file")

BASE_SECONDS = 5
SECONDS_PER_MEGABYTE = 3
_FAILED = 70
"""Python's own exit status for an exception is 1, which on Windows means that the time ran out."""


def send(pipe: IO[bytes], value: Any) -> None:
    message = marshal.dumps(value)
    pipe.write(len(message).to_bytes(4))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """Raises EOFError when the other side is gone."""
    size = int.from_bytes(pipe.read(4))
    message = pipe.read(size)
    if len(message) < max(size, 1):
        raise EOFError
    return marshal.loads(message)


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gc.disable()
    analyse = file.analyse  # Loads the parsers, which the parent never needs.
    for language in sys.argv[1:]:
        analyse(b"", language, "utf-8")  # Loads its grammar, while the parent is still busy.
    gc.freeze()
    gc.set_threshold(200_000)
    gc.enable()
    send(answers, "ready")
    while True:
        for data, language, encoding, parser_fault in receive(sys.stdin.buffer):
            platforms.exit_after(BASE_SECONDS + SECONDS_PER_MEGABYTE * len(data) / 1e6)
            analysis, text = analyse(data, language, encoding, parser_fault)
            platforms.exit_after(0)
            send(answers, (pack(tuple(analysis)), text))


if __name__ == "__main__":
    try:
        main()
    except EOFError, BrokenPipeError:
        os._exit(0)
    except Exception:
        sys.excepthook(*sys.exc_info())
        os._exit(_FAILED)
