"""Tasks with known answers, and the trees that they are asked of.

A task file has one JSON object to a line: `{id, query, gold: [{path, kind, edit_lines}]}`, with either
`corpus`, a folder in CORPORA, or `repo` and `commit`, of a git clone at CLONES/OWNER+NAME.

Beside this file are questions that are model-written and model-labelled: source answers those of
`questions.jsonl`, and docs, config or tests those of `asks.jsonl`, where any one of the listed files will do.
`corpora.json` pins their corpora.
"""

import json
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from lodemap import Lodemap


@dataclass(frozen=True)
class Task:
    id: str
    group: str
    """The name of its task file."""
    tree: str
    """Its corpus, or its repository as OWNER+NAME."""
    commit: str
    query: str
    hints: str
    files: frozenset
    sites: tuple
    """Each edited place, imports aside, as a path and its lines. A question's has no lines."""

    @property
    def project(self):
        """A repository and its releases share this name."""
        return (self.tree.partition("+")[2] if self.commit else self.tree.rsplit("-", 1)[0]).lower()


@dataclass(frozen=True)
class Trees:
    clones: Path
    corpora: Path
    scratch: Path

    def clone(self, name):
        return git_folder(self.clones / name)

    def visit(self, tasks):
        """Each of one tree's tasks, with a `Lodemap` on the files that it is asked of."""
        name = tasks[0].tree
        root = self._work_tree(name) if tasks[0].commit else self.corpora / name
        if tasks[0].commit:
            times = _git(root, "rev-list", "--no-walk", "--ignore-missing", *{task.commit for task in tasks})
            order = {commit: position for position, commit in enumerate(reversed(times.split()))}
            tasks = sorted(
                (task for task in tasks if task.commit in order), key=lambda task: order[task.commit]
            )
        with Lodemap(root) as repo:
            for task in tasks:
                if task.commit:
                    _git(root, "checkout", "--detach", "--force", task.commit)
                yield task, repo

    def _work_tree(self, name):
        """It has no branch, so the only history that it names is that below the commit."""
        root = self.scratch / name
        if not root.exists():
            root.mkdir(parents=True)
            _git(root, "init")
            objects = _git(self.clone(name), "rev-parse", "--path-format=absolute", "--git-path", "objects")
            (root / ".git/objects/info/alternates").write_text(objects)
        return root


def git_folder(clone):
    """A clone may be a bare repository in a folder named `repo`."""
    return clone / "repo" if (clone / "repo/HEAD").is_file() else clone


def add_arguments(parser):
    parser.add_argument("tasks", nargs="+", type=Path, help="task files, or folders of them")
    parser.add_argument("--hints", type=Path, action="append", default=[], help="JSON from task ids to hints")
    parser.add_argument("--clones", type=Path, default=Path(), help="the folder of the git clones")
    parser.add_argument("--corpora", type=Path, default=Path(), help="the folder of the corpora")
    parser.add_argument("--scratch", type=Path, required=True, help="a folder for work trees and caches")


def trees_of(options):
    """From here on, indexes are kept in the scratch folder."""
    scratch = options.scratch.resolve()
    os.environ |= {"LODEMAP_CACHE_DIR": str(scratch / "cache"), "OPENBLAS_NUM_THREADS": "1"}
    return Trees(options.clones.resolve(), options.corpora.resolve(), scratch / "trees")


def load_all(paths, options):
    hints = {key: text for file in options.hints for key, text in json.loads(file.read_bytes()).items()}
    return [task for path in paths for task in load(path, hints)]


def for_each_tree(work, groups):
    """`work(tasks)` for each tree's tasks, a process on each core."""
    # The cores are all busy, so each of these processes starts only one parser.
    os.environ["PYTHON_CPU_COUNT"] = "1"
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        return list(pool.map(work, groups))


def load(path, hints):
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
    rows = (json.loads(line) for file in files for line in file.read_bytes().splitlines())
    return [task_of(row, path.stem, hints.get(row["id"], "")) for row in rows]


def task_of(row, group, hints=""):
    sites = [site for site in row["gold"] if site["kind"] != "import"] or row["gold"]
    return Task(
        id=row["id"],
        group=group,
        tree=row.get("corpus") or row["repo"].replace("/", "+"),
        commit="" if "corpus" in row else row["commit"],
        query=row["query"],
        hints=hints,
        files=frozenset(site["path"] for site in row["gold"]),
        sites=tuple((site["path"], tuple(site["edit_lines"])) for site in sites),
    )


def by_tree(tasks):
    return [
        list(own) for _, own in groupby(sorted(tasks, key=lambda task: task.tree), lambda task: task.tree)
    ]


def _git(folder, *arguments):
    """A clone may lack its largest files. Git then complains, and checks out the rest."""
    return subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True).stdout
