"""A worker process: it analyses the files that arrive on its standard input, until that closes.

Native parsers can hang or crash, so they run only here. The worker ends itself when a file takes too long.
"""

import faulthandler
import gc
import marshal
import os
import signal
import sys
from typing import IO, Any

BASE_SECONDS = 5
SECONDS_PER_MEGABYTE = 3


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


def _end_after(seconds: float) -> None:
    """Processor time where it can be had, so that a busy machine is not taken for a hung parser."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gc.disable()
    from lodemap.index.analysis.file import analyse
    from lodemap.index.base.codec import pack

    for language in sys.argv[1:]:
        analyse(b"", language, "utf-8")  # Loads its grammar, while the parent is still busy.
    gc.freeze()
    gc.set_threshold(200_000)
    gc.enable()
    send(answers, "ready")
    while True:
        for data, language, encoding, parser_fault in receive(sys.stdin.buffer):
            _end_after(BASE_SECONDS + SECONDS_PER_MEGABYTE * len(data) / 1e6)
            analysis, text = analyse(data, language, encoding, parser_fault)
            _end_after(0)
            send(answers, (pack(tuple(analysis)), text))


if __name__ == "__main__":
    try:
        main()
    except EOFError, BrokenPipeError:
        os._exit(0)
