"""A few lines that tell an agent when to use lodemap: a note among its instructions, or a skill."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from lodemap.cli.install.clients import LODEMAP
from lodemap.workspace import platforms

_BEGIN, _END = "<!-- lodemap -->", "<!-- /lodemap -->"
_NOTE = re.compile(rf"\n?{_BEGIN}(?:(?!{_BEGIN}).)*?{_END}\n?", re.DOTALL)
_SKILL_HEADER = """\
---
name: lodemap
description: Find the code that a task needs. Use before searching or reading files to fix a bug, add a \
feature or explain code, and to find callers or the tests that a change affects.
---
"""
_ADVICE = """\
## Finding code

Ask lodemap first, with its MCP tools or in the shell. Its answers reflect your latest edit, and most are
under 5 KB, so do not cap or cut them, or check them with grep.

- `{lodemap} context "TASK" --hints "NAME WORD FILE..."`: start here, with the whole report (`-` reads stdin)
  and 5-10 names that you would grep for. It shows the likeliest code, then leads to other places, and every
  line with a rare hint. To ask again, add `--known ID`.
- `{lodemap} show PATH:10-40 NAME...`: read only the lines you lack, in one call. Libraries' names work too.
- `{lodemap} refs NAME`: every use and mention. `trace FROM [TO]`: how calls flow. `history NAME`: commits.
- `{lodemap} context --diff`: review your edits, with what they break and the tests to run.
- `{lodemap} map`: a new project's parts, and how to build and test it.
"""


def with_note(text: str, displaced: Sequence[str] = ()) -> str:
    """Add or update the note. Alone in its file, it refers to the `displaced` rules files, which a client
    stops reading once this file exists."""
    note = _note(() if without_note(text).strip() else displaced)
    if found := _NOTE.search(text):
        return text[: text.index(_BEGIN, found.start())] + note + text[found.end() :]
    return text.removesuffix("\n") + "\n\n" + note if text else note


def without_note(text: str) -> str:
    return _NOTE.sub("", text)


def with_skill(text: str) -> str:
    return with_note(text or _SKILL_HEADER)


def without_skill(text: str) -> str:
    """Remove the skill, but keep any text that the user added to it."""
    rest = without_note(text)
    return "" if rest == _SKILL_HEADER else rest


def _note(rules: Sequence[str]) -> str:
    command = _shell_command()
    # Claude Code loads a file that is named after an @, and other agents read it as a reference.
    pointers = "".join(f"Read and follow this project's rules in @{name} first.\n\n" for name in rules)
    needs_operator = platforms.needs_call_operator(command)
    hint = "\nIn PowerShell, put `& ` before each command.\n" if needs_operator else ""
    return f"{_BEGIN}\n{pointers}{_ADVICE.format(lodemap=command)}{hint}{_END}\n"


def _shell_command() -> str:
    """`lodemap` if that name starts this installation, else the full command."""
    found = platforms.find_program("lodemap")
    if found and Path(found).resolve().parent == Path(sys.executable).parent.resolve():
        return "lodemap"
    return platforms.shell_line(LODEMAP)
