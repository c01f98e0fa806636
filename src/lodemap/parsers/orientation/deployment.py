"""Read what a Dockerfile or a Procfile starts."""

import json
import re
import shlex
from collections.abc import Iterator

from lodemap.parsers.languages.ecosystems import Fact, Manifest, Topic

_INSTRUCTION = r"(?im)^[ \t]*+(FROM|ENTRYPOINT|CMD)[ \t]++([^\n]*+)"


def read_dockerfile(manifest: Manifest) -> Iterator[Fact]:
    """The command of the last stage. In its shell form, `ENTRYPOINT` takes no arguments from `CMD`."""
    stage: dict[str, str] = {}
    for instruction, value in re.findall(_INSTRUCTION, re.sub(r"\\\n", " ", manifest.text)):
        stage = {} if instruction.upper() == "FROM" else stage | {instruction.upper(): value.strip()}
    entry, arguments = stage.get("ENTRYPOINT", ""), stage.get("CMD", "")
    parts = [entry] if entry and not entry.startswith("[") else [entry, arguments]
    if command := " ".join(filter(None, map(_command_line, parts))):
        yield Fact(Topic.ENTRY, command, weight=0.5)


def read_procfile(manifest: Manifest) -> Iterator[Fact]:
    for process, command in re.findall(r"(?m)^([\w-]++):[ \t]*+(\S[^\n]*+)", manifest.text):
        if process != "release":
            yield Fact(Topic.ENTRY, command, process, weight=0.6 if process == "web" else 0.4)


def _command_line(value: str) -> str:
    """Docker takes a value that is no JSON list of strings for a line of shell."""
    try:
        return shlex.join(json.loads(value)) if value.startswith("[") else value
    except ValueError, TypeError:
        return value
