"""Fit the ranking model, and write it where lodemap loads it from.

uv run --group fit python -m bench.ranking.fit MINED... --scored TASKS... --scratch DIR --clones DIR

MINED are tasks made from commits. Those of `--scored` are fitted on too, and each of their projects gets a
model that has not seen it, for `evaluate --left-out`. The steps keep their results in the scratch folder:
delete `examples` there after a change to a signal. The later stages' signals come from the shipped model.
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench.ranking import examples, tasks
from bench.ranking.evaluate import FOLDS_FILE
from bench.ranking.training import fit_network
from bench.ranking.vocabulary import count_repository, fit_vocabulary
from lodemap.context_builder.model.scorer import DATA_FILE, Model, shipped_model
from lodemap.context_builder.model.vocabulary import Vocabulary

_FOLDS = 3
_SCARCE_WEIGHT, _USUAL_PROJECT = 1.5, 60
"""An issue or a question counts for more than a commit, but less in a project with many examples."""


def vocabulary_of(mined, trees, file):
    if not file.exists():
        counts = tasks.for_each_tree(partial(_count, trees), tasks.by_tree(mined))
        file.write_text(json.dumps(fit_vocabulary(counts)))
    return Vocabulary(**json.loads(file.read_bytes()))


def _count(trees, own):
    return count_repository(trees.clone(own[0].tree), own)


def fit_model(vocabulary, mined, scarce):
    sizes = Counter(example.task.project for example in scarce)
    weights = [1] * len(mined)
    weights += [
        _SCARCE_WEIGHT * min(1, _USUAL_PROJECT / sizes[example.task.project]) ** 0.5 for example in scarce
    ]
    files, chunks = ([getattr(each, stage) for each in (*mined, *scarce)] for stage in ("files", "chunks"))
    signals = chunks[0].names
    first_of_last_stage = next(position for position, name in enumerate(signals) if name.startswith("then_"))
    return Model(
        vocabulary,
        fit_network(files, weights, files[0].names, widths=(48, 16), epochs=4),
        fit_network(chunks, weights, signals[:first_of_last_stage], widths=(48, 16), epochs=4),
        fit_network(chunks, weights, signals, widths=(128, 32), epochs=8),
    )


def folds_of(scarce):
    """The projects in sets with about as many examples each."""
    folds = [Counter() for _ in range(_FOLDS)]
    for project, size in Counter(example.task.project for example in scarce).most_common():
        min(folds, key=Counter.total)[project] = size
    return folds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    tasks.add_arguments(parser)
    parser.add_argument(
        "--scored", nargs="*", type=Path, default=[], help="task files of issues and questions"
    )
    options = parser.parse_args()
    trees, scratch = tasks.trees_of(options), options.scratch.resolve()
    scratch.mkdir(parents=True, exist_ok=True)
    mined, scored = (tasks.load_all(paths, options) for paths in (options.tasks, options.scored))
    scored_projects = {task.project for task in scored}
    mined = [task for task in mined if task.project not in scored_projects]  # Or it could not be left out.
    vocabulary = vocabulary_of(mined, trees, scratch / "vocabulary.json")
    found = []
    for name, own in (("mined", mined), ("scored", scored)):
        model, folder = replace(shipped_model(), vocabulary=vocabulary), scratch / "examples" / name
        examples.collect(tasks.by_tree(own), trees, model, folder, is_scarce=own is scored)
        found.append(examples.load(folder))
    plentiful, scarce = found
    projects = {example.task.id: example.task.project for example in (*plentiful, *scarce)}
    print(f"fitting on {len(projects):,} tasks of {len(set(projects.values()))} projects")
    fit_model(vocabulary, plentiful, scarce).save(DATA_FILE)
    models = {}
    for number, fold in enumerate(filter(None, folds_of(scarce))):
        file = str(scratch / f"fold{number}.npz")
        fit_model(vocabulary, plentiful, [each for each in scarce if each.task.project not in fold]).save(
            file
        )
        models |= dict.fromkeys(fold, file)
    (scratch / FOLDS_FILE).write_text(json.dumps(models))


if __name__ == "__main__":
    main()
