"""Fit the ranking model, and write it where lodemap loads it from.

uv run --group fit python -m bench.ranking.fit MINED... --scored TASKS... --scratch DIR --clones DIR

MINED are tasks made from commits. Those of `--scored` are fitted on too, and each of their projects gets a
model that has not seen it, for `evaluate --left-out`. The steps keep their results in the scratch folder:
delete `examples` there after a change to a signal. The shipped model chooses the candidates and the leaders.
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from bench.ranking import examples, tasks
from bench.ranking.evaluate import FOLDS_FILE
from bench.ranking.training import averaged, fit_stage
from bench.ranking.vocabulary import count_repository, fit_vocabulary
from lodemap.context_builder.model.scorer import DATA_FILE, Model, shipped_model
from lodemap.context_builder.model.vocabulary import Vocabulary
from lodemap.context_builder.signals.stage import LEAST_CHUNK_PROBABILITY, LEAST_FILE_PROBABILITY

_FOLDS, _MEMBERS = 3, 3
_SCARCE_WEIGHT, _USUAL_PROJECT = 2.2, 60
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
    every = [*mined, *scarce]
    names = every[0].chunks.names
    of_last_stage = names[next(position for position, name in enumerate(names) if name.startswith("then_")) :]

    def signals_of(tables, but=()):
        return [name for name in tables[0].names if name not in but]

    tables = [each.files for each in every]
    files, file_terms = fit_stage(
        tables, weights, signals_of(tables), "file_terms", widths=(48, 16), epochs=3
    )
    tables = [_after_files(each, files, file_terms) for each in every]
    chunks, chunk_terms = fit_stage(
        tables, weights, signals_of(tables, of_last_stage), "chunk_terms", widths=(48, 16), epochs=3
    )
    tables = [
        _after_chunks(table, each.file, chunks, chunk_terms)
        for table, each in zip(tables, every, strict=True)
    ]
    leaders = averaged(
        [
            fit_stage(tables, weights, signals_of(tables), widths=(64, 24), epochs=5, seed=seed)[0]
            for seed in range(_MEMBERS)
        ]
    )
    return Model(vocabulary, files, chunks, leaders, file_terms, chunk_terms)


def _after_files(example, network, weights):
    """The example's chunks, as the new first stage would hand them on."""
    sums, probability = _scored(example.files, network, weights)
    signals = sums | {"file_score": np.log(probability + LEAST_FILE_PROBABILITY)}
    return example.chunks.with_signals({name: column[example.file] for name, column in signals.items()})


def _after_chunks(table, file, network, weights):
    """A file's total is moved as far as that of its sampled chunks is."""
    sums, probability = _scored(table, network, weights)
    old = {name: np.exp(table.signals()[name].astype(float)) for name in ("chunk_score", "file_total")}
    probability += LEAST_CHUNK_PROBABILITY
    total = (
        old["file_total"] * np.bincount(file, probability)[file] / np.bincount(file, old["chunk_score"])[file]
    )
    total = total.clip(LEAST_FILE_PROBABILITY, 1)
    signals = {
        "chunk_score": probability,
        "file_total": total,
        "certainty": np.full(len(file), probability.max()),
    }
    return table.with_signals(sums | {name: np.log(column) for name, column in signals.items()})


def _scored(table, network, weights):
    sums = weights.signals([table.term_matches()])
    scores = network.score(table.signals() | sums, len(table.values)) + table.added
    odds = np.exp(scores - scores.max(), dtype=float)
    return sums, odds / (odds @ table.weight)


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
