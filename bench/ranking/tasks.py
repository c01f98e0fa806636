"""Tasks with known answers, and the corpora that they are asked of.

A task file has one JSON object to a line: `{id, corpus, query, gold: [{path, kind, edit_lines}]}`.
Beside this file are more questions, model-written and model-labelled: source answers those of
`questions.jsonl`, and docs, config or tests those of `asks.jsonl`, where any one of the listed files will do.
`corpora.json` pins those of their corpora that the task set does not.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean

from lodemap import Lodemap
from lodemap.workspace.path_filter import Scope

COLUMNS = ("solved 8K", "solved 32K", "file@1", "file@5")


@dataclass(frozen=True)
class Task:
    id: str
    group: str
    """`issues`, `titles` (an issue's first line alone), `questions`, `own questions` or `asks`."""
    corpus: str
    query: str
    files: frozenset
    lines: frozenset
    """The `(path, line)` pairs that the fix edited, imports aside; none for a question."""

    @property
    def repo(self):
        return self.corpus.rsplit("-", 1)[0]


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder of dev.jsonl and questions-dev.jsonl")
    arguments.add_argument("corpora", type=Path, help="the folder that holds each corpus under its id")
    return arguments


def load(data):
    issues = _read(data / "dev.jsonl", "issues")
    titles = [replace(task, group="titles", query=task.query.partition("\n")[0]) for task in issues]
    own = _read(Path(__file__).with_name("questions.jsonl"), "own questions")
    asks = _read(Path(__file__).with_name("asks.jsonl"), "asks")
    return [*issues, *titles, *_read(data / "questions-dev.jsonl", "questions"), *own, *asks]


def _read(path, group):
    tasks = []
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        sites = [site for site in row["gold"] if site["kind"] != "import"] or row["gold"]
        lines = frozenset((site["path"], line) for site in sites for line in site["edit_lines"])
        files = frozenset(site["path"] for site in row["gold"])
        tasks.append(Task(row["id"], group, row["corpus"], row["query"], files, lines))
    return tasks


def ask_each(tasks, corpora, question, semantic=False):
    """`question(snapshot, task, similarity)` for each task, opening each corpus once."""
    answers = {}
    for corpus in sorted({task.corpus for task in tasks}):
        with Lodemap(corpora / corpus) as repo, repo.watch():
            repo.build(semantic=semantic)
            for task in (task for task in tasks if task.corpus == corpus):
                answers[task] = repo._rank(
                    task.query,
                    Scope(repo.root),
                    semantic,
                    lambda snapshot, near, task=task: question(snapshot, task, near),
                )
    return answers


def summary(scores):
    """The mean of each column for each repo, then over the repos, then over the tasks."""
    by_repo = defaultdict(list)
    for task, row in scores.items():
        by_repo[task.repo].append(row)
    means = {repo: _means(rows) for repo, rows in sorted(by_repo.items())}
    several = [row for task, row in scores.items() if len(task.files) > 1]
    totals = {"multi-file": several, "repo-mean": list(means.values()), "all": list(scores.values())}
    return means | {name: _means(rows) for name, rows in totals.items() if rows}


def print_table(title, columns, rows):
    print(f"{title:<28}" + "".join(f"{column:>12}" for column in columns))
    for name, row in rows.items():
        print(f"  {name:<26}" + "".join(f"{value:12.1f}" for value in row), flush=True)


def _means(rows):
    return [mean(column) for column in zip(*rows, strict=True)]
