"""Results go to stdout, and all else to stderr."""

import contextlib
import dataclasses
import os
import sys
from collections.abc import Callable, Iterable
from typing import IO, TYPE_CHECKING, Any

from lodemap import lazy
from lodemap.records import Results
from lodemap.tools.render import PLAIN, Style

if TYPE_CHECKING:
    import json

    from lodemap.cli import colour
else:
    json = lazy.module("json")
    colour = lazy.module("lodemap.cli.colour")


class ReaderGoneError(Exception):
    """The reader of stdout closed the pipe, as `head` does."""


def is_terminal(stream: IO[str] | None) -> bool:
    return stream is not None and stream.isatty()


def style() -> Style:
    if not is_terminal(sys.stdout) or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return PLAIN
    return colour.Colour()


def write(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        raise ReaderGoneError from None


def print_lines(lines: Iterable[str]) -> None:
    write("".join(f"{line}\n" for line in lines))


def print_json(value: object) -> None:
    write(json.dumps(value, default=_fields, indent=2 if is_terminal(sys.stdout) else None) + "\n")


def print_list[T](
    found: Results[T], rows: Callable[[Results[T], Style], Iterable[str]], *, as_json: bool, empty: str
) -> None:
    """Print a list. Notes on what it leaves out go to stderr, so that the JSON stays a plain list."""
    if as_json:
        print_json(found)
    elif found:
        print_lines(rows(found, style()))
    elif not found.note:
        note(empty)
    note_cut(len(found), found.total, "results")
    if found.note:
        note(found.note)


def window(limit: int | None, *, default: int) -> slice:
    return slice((default if limit is None else limit) or None)


def note_cut(shown: int, total: int, noun: str) -> None:
    if shown < total:
        note(f"showing {shown:,} of {total:,} {noun}; --limit 0 lists all")


def note(message: str) -> None:
    """Print a message on stderr as one line, with control characters escaped."""
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
    if sys.stderr:
        with contextlib.suppress(OSError):
            print(f"lodemap: {line}", file=sys.stderr, flush=True)


def _fields(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
