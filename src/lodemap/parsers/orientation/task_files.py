"""Read the tasks of Make, just, Task and mise.

Make and just have no parser that does not also run their files, so their rules are scanned by line.
"""

import re
from collections.abc import Iterator

from lodemap.parsers.languages.ecosystems import Fact, Manifest, task
from lodemap.parsers.manifests import list_at, load_yaml, table_at, text_at, texts_at
from lodemap.parsers.modules import join
from lodemap.workspace import toml

_RULE = r"(?m)^([\w.$][^\n:=#]*+)::?+(?!=)([^\n]*+)((?:\n(?:\t[^\n]*+|#[^\n]*+|(?=\n)))*+)"
_RECIPE = (
    r"(?m)^@?([A-Za-z][\w-]*+)((?:[^\n:'\"]|'[^'\n]*+'|\"[^\"\n]*+\")*+):(?!=)([^\n]*+)"
    r"((?:\n(?:[ \t][^\n]*+|(?=\n)))*+)"
)
_FILE_TARGET = r".*[/$%()].*|.*\.\w{1,3}"
_MAX_INCLUDES = 10


def read_makefile(manifest: Manifest) -> Iterator[Fact]:
    names = re.findall(r"(?m)^-?include ++([\w./-]++)$", manifest.text)[:_MAX_INCLUDES]
    included = filter(manifest.tree.has, (join(manifest.home, name) for name in names))
    bodies: dict[str, list[str]] = {}
    for text in (manifest.text, *map(manifest.tree.text, included)):
        plain = re.sub(r"(?ms)^define .*?(?:^endef|\Z)", "", text.replace("\\\n", " "))
        for targets, rest, recipe in re.findall(_RULE, plain):
            needs, _, inline = rest.partition("#")[0].partition(";")
            if "=" not in needs:  # Such a line sets a variable for the target.
                body = _lines(f"{inline}\n{recipe}") or _prerequisites(needs)
                bodies |= {name: bodies.get(name) or body for name in targets.split()}
    yield from (
        task("make", name, body) for name, body in bodies.items() if not re.fullmatch(_FILE_TARGET, name)
    )


def read_justfile(manifest: Manifest) -> Iterator[Fact]:
    private = set(re.findall(r"(?m)^\[private\]\n@?([\w-]+)", manifest.text))
    for name, parameters, needs, recipe in re.findall(_RECIPE, manifest.text):
        required = re.sub(r"""[*+$]*+[\w-]++=(?:'[^']*+'|"[^"]*+"|\S++)|\*\S++""", "", parameters).strip()
        if not required and name not in private:
            yield task("just", name, _lines(recipe) or _prerequisites(needs))


def read_taskfile(manifest: Manifest) -> Iterator[Fact]:
    tasks = table_at(load_yaml(manifest.text), "tasks")
    for name, entry in tasks.items():
        if text_at(entry, "internal") != "true":
            steps = (
                (list_at(entry, "cmds") or list_at(entry, "cmd")) if table_at(entry) else list_at(tasks, name)
            )
            yield task(
                "task",
                name,
                map(_task_step, steps) if steps else _prerequisites(" ".join(texts_at(entry, "deps")[:5])),
            )


def read_mise(manifest: Manifest) -> Iterator[Fact]:
    tasks = table_at(toml.loads(manifest.text), "tasks")
    for name in tasks:
        yield task("mise run", name, texts_at(tasks, name) or texts_at(tasks, name, "run"))


def _task_step(step: object) -> str:
    if isinstance(step, str):
        return step
    return f"task {called}" if (called := text_at(step, "task")) else text_at(step, "cmd")


def _lines(recipe: str) -> list[str]:
    """The first commands of a recipe, without those that only print."""
    lines = (line.strip().lstrip("@-+") for line in recipe.split("\n", 20)[:20])
    return [line for line in lines if line and not line.startswith(("#", "echo ", "printf "))]


def _prerequisites(needs: str) -> list[str]:
    return [f"after {needs.strip()}"] if needs.strip() else []
