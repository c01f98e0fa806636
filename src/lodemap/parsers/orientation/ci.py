"""Read the commands that continuous integration runs, each with the folder that it runs in."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from lodemap import lazy
from lodemap.parsers.languages.ecosystems import Fact, Manifest
from lodemap.parsers.manifests import MASK_IN_YAML, list_at, load_yaml, table_at, text_at, texts_at
from lodemap.parsers.modules import join
from lodemap.workspace.paths import name_of

if TYPE_CHECKING:
    from tree_sitter import Node

    from lodemap.parsers import grammar
else:
    grammar = lazy.module("lodemap.parsers.grammar")

type Script = tuple[str, str]
"""A folder, and the shell code that starts in it."""

_DELIVERY = r"(?i)release|deploy|publish|nightly|pack|docker|docs|pages|codeql|bench|translat|update"
"""A workflow with such a name runs commands that a contributor seldom needs."""
_MAX_SCRIPTS = 200
_MAX_SCRIPT_LENGTH = 5000


def read_github(manifest: Manifest) -> Iterator[Fact]:
    workflow = load_yaml(manifest.text)
    default = ("defaults", "run", "working-directory")
    scripts = (
        (
            text_at(step, "working-directory") or text_at(job, *default) or text_at(workflow, *default),
            text_at(step, "run"),
        )
        for job in table_at(workflow, "jobs").values()
        for step in list_at(job, "steps")
    )
    return _facts(manifest, scripts)


def read_gitlab(manifest: Manifest) -> Iterator[Fact]:
    """The lines of a job share one shell. A line may itself be a list, taken from an anchor."""
    jobs = islice(load_yaml(manifest.text).values(), _MAX_SCRIPTS)
    lines = ([*list_at(job, "before_script"), *list_at(job, "script")] for job in jobs)
    return _facts(manifest, (("", _script(each)) for each in lines))


def read_circleci(manifest: Manifest) -> Iterator[Fact]:
    scripts = (
        (text_at(step, "run", "working_directory"), text_at(step, "run") or text_at(step, "run", "command"))
        for job in table_at(load_yaml(manifest.text), "jobs").values()
        for step in list_at(job, "steps")
    )
    return _facts(manifest, scripts)


def read_woodpecker(manifest: Manifest) -> Iterator[Fact]:
    """Its steps are a mapping or, as in Drone, a list."""
    pipeline = load_yaml(manifest.text)
    steps = table_at(pipeline, "steps").values() or list_at(pipeline, "steps")
    return _facts(manifest, (("", _script(texts_at(step, "commands"))) for step in steps))


def _script(lines: list[Any]) -> str:
    flat = (line for each in lines for line in (each if isinstance(each, list) else [each]))
    return "\n".join(line[:_MAX_SCRIPT_LENGTH] for line in islice(flat, 100) if isinstance(line, str))


def _facts(manifest: Manifest, scripts: Iterable[Script]) -> Iterator[Fact]:
    if manifest.home:
        return  # Only the files at the top of a repository are run.
    weight = 0.25 if re.search(_DELIVERY, name_of(manifest.path)) else 0.6
    for start, script in dict.fromkeys(islice(scripts, _MAX_SCRIPTS)):
        folder = join("", start)
        for line in _commands(script):
            if folder and not manifest.tree.is_folder(folder):
                break
            program, _, rest = line.partition(" ")
            if program in ("cd", "pushd", "popd"):
                folder = join(folder, rest.strip("\"'") or "~")
            elif not re.search(rf"[$`]|<<|{MASK_IN_YAML}", line):  # It would not run as it stands.
                # A long line is usually fitted to the CI's own machines.
                yield Fact(None, line, weight=weight * min(1, 40 / len(line)), folder=folder)


def _commands(script: str) -> Iterator[str]:
    """The simple commands that a script always runs, in order, each on one line."""
    if not script or len(script) > _MAX_SCRIPT_LENGTH:
        return
    source = re.sub(r"\$\{\{[^\n}]*+\}\}", "$CI", script).encode(errors="replace")
    root = grammar.try_parse("bash", source)
    pending: list[Node] = [root] if root else []
    while pending:
        node = pending.pop()
        if node.type == "command" and not node.has_error:
            text = source[node.start_byte : node.end_byte].decode(errors="replace")
            if line := re.sub(r" *+\\\n\s*+", " ", text).strip():
                yield line
        elif node.type in ("program", "list"):
            pending += reversed(node.named_children)
        elif node.type in ("pipeline", "redirected_statement"):
            pending += node.named_children[:1]
