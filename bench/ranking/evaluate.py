"""Build real packs and score them: does a pack show, or lead to, every line that the change edited?

python -m bench.ranking.evaluate TASKS... --scratch DIR [--clones DIR] [--corpora DIR] [--hints FILE]
python -m bench.ranking.evaluate CLONE --scratch DIR        # on tasks made from the clone's own commits
"""

import argparse
import json
import random
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from statistics import mean

from bench.ranking import tasks
from bench.ranking.mine import mine
from lodemap.context_builder.build import pack
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.model.scorer import Model, shipped_model
from lodemap.context_builder.query.hints import split_hints
from lodemap.context_builder.query.parse import read_task
from lodemap.context_builder.query.request import Request
from lodemap.context_builder.ranking.rank import rank
from lodemap.index.history.digests import Digest
from lodemap.index.history.tables import NO_HISTORY, History
from lodemap.workspace.config import DEFAULT_PACK_BYTES
from lodemap.workspace.path_filter import Scope

SMALL, LARGE = 8192, 32768
FOLDS_FILE = "folds.json"
_MINED = 60
_ONE_COMMIT = History.of([Digest(b"", b"", [("", str(n)) for n in range(100)], None)])
"""What a clone of depth 1 gives: a commit that adds every file."""


def judge(task, history, model, snapshot):
    """Files count in the order of the spans, and then of the leads."""
    hints, scope = split_hints(task.hints), Scope(snapshot.root)
    sources = Sources(snapshot, read_task(task.query), hints, (), scope, history, model.vocabulary)
    ranking = rank(sources, model)
    request = Request(task.query, hints, None, SMALL, None, None, (), (), False, scope, None)
    small, large, default = (
        pack(sources, ranking, replace(request, max_bytes=size), [])
        for size in (SMALL, LARGE, DEFAULT_PACK_BYTES)
    )
    files = list(dict.fromkeys(each.path for each in (*large.files, *large.leads)))
    rows = ranking.rows if ranking else None
    shortlisted = [rows.excerpt(row) for row in range(len(rows))] if rows else []
    return {
        "shortlist": _covers(task, [(path, first, last + 2) for path, first, last in shortlisted]),
        "solved 8K": _covers(task, _shown(small)),
        "located 8K": _covers(task, _named(small)),
        "solved 32K": _covers(task, _shown(large)),
        "file@1": bool(task.files.intersection(files[:1])),
        "file@5": task.files <= set(files[:5]),
        "solved dflt": _covers(task, _shown(default)),
        "located dflt": _covers(task, _named(default)),
        "KB dflt": len(default.text.encode()) / 100_000,
    }


def _shown(made):
    return [(file.path, span.start_line, span.end_line) for file in made.files for span in file.spans]


def _named(made):
    return _shown(made) + [(lead.path, lead.start_line, lead.end_line) for lead in made.leads]


def _covers(task, runs):
    def holds(path, line):
        return any(own == path and (not line or first <= line <= last) for own, first, last in runs)

    return all(holds(path, line) for path, lines in task.sites for line in lines or [0])


def ways_to_ask(task, history, all_hints):
    yield "", replace(task, hints=""), history
    if task.hints:
        others = [hints for hints in all_hints if hints != task.hints] or [""]
        yield ", hints", task, history
        yield ", wrong hints", replace(task, hints=random.Random(task.id).choice(others)), history
    if history:
        yield ", no history", replace(task, hints=""), NO_HISTORY
        yield ", shallow", replace(task, hints=""), _ONE_COMMIT
        no_lines = replace(history, lines=history.lines[:0], line_counts=0 * history.line_counts)
        yield ", blobless", replace(task, hints=""), no_lines


def score_tree(own, trees, models, ways=None):
    """`(group, task, figures)` for each way to ask each task, or for `ways`. `models` is by project."""
    model = _load(models[own[0].project]) if own[0].project in models else shipped_model()
    all_hints = [task.hints for task in own if task.hints]
    return [
        (task.group + way, task, repo._read(partial(judge, variant, history, model)))
        for task, repo in trees.visit(own)
        if repo.build()
        for way, variant, history in ways_to_ask(task, repo._history(), all_hints)
        if ways is None or way in ways
    ]


_load = cache(Model.load)


def report(results, by_project=False):
    groups = defaultdict(list)
    for group, task, figures in results:
        groups[group, task.project if by_project else ""].append(figures)
    columns = list(results[0][2])
    print(f"{'':44}{'tasks':>6}" + "".join(f"{column:>13}" for column in columns))
    for key, rows in sorted(groups.items()):
        means = (100 * mean(row[column] for row in rows) for column in columns)
        print(f"{' '.join(key):44}{len(rows):6}" + "".join(f"{value:13.1f}" for value in means))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    tasks.add_arguments(parser)
    parser.add_argument(
        "--left-out", action="store_true", help="use the models that `fit` made without each project"
    )
    parser.add_argument("--by-project", action="store_true")
    options = parser.parse_args()
    if ((clone := options.tasks[0].resolve()) / ".git").exists():
        options.clones = clone.parent
        asked = [tasks.task_of(row, clone.name) for row in islice(mine(clone, clone.name), _MINED)]
    else:
        asked = tasks.load_all(options.tasks, options)
    if not asked:
        parser.error("there is no task to score")
    models = json.loads(Path(options.scratch, FOLDS_FILE).read_bytes()) if options.left_out else {}
    work = partial(score_tree, trees=tasks.trees_of(options), models=models)
    report(
        [row for rows in tasks.for_each_tree(work, tasks.by_tree(asked)) for row in rows], options.by_project
    )


if __name__ == "__main__":
    main()
