"""Fit the ranking's weights, and show what they score on repos that the fit has not seen.

The later rounds' signals depend on the earlier rounds' weights, so after `--write` run it once more, with
a fresh cache.
"""

import re
from pathlib import Path

from bench.ranking import tasks
from bench.ranking.examples import examples
from bench.ranking.softmax import fit, fit_without_each_repo
from lodemap.context_builder.ranking import weights as shipped

SET_BY_HAND = ["role", "remote", "focus", "kin", "named", "meaning", "file_meaning"]
FITTED = [name for name in shipped.WEIGHTS if name not in SET_BY_HAND]


def parser(description):
    arguments = tasks.parser(description)
    arguments.add_argument("--cache", type=Path, help="keep the candidates' signals in this file")
    return arguments


def scores_by_group(found, weights_of):
    groups = {example.task.group: {} for example in found}
    for example in found:
        groups[example.task.group][example.task] = example.judge(weights_of(example.task.repo))
    return {group: tasks.summary(scores) for group, scores in groups.items()}


def write(weights):
    source = Path(shipped.__file__)
    table = "".join(f'    "{name}": ({one:.2f}, {other:.2f}),\n' for name, (one, other) in weights.items())
    source.write_text(re.sub(r"(?s)(?<= = \{\n).*(?=\})", table, source.read_text()))


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--write", action="store_true", help="replace the weights that lodemap ships")
    options = arguments.parse_args()
    found = examples(tasks.load(options.data), options.corpora, options.cache)
    weights = fit(found, shipped.WEIGHTS, FITTED)
    unseen = scores_by_group(found, fit_without_each_repo(found, weights, FITTED).get)
    for group, fitted in scores_by_group(found, lambda _: weights).items():
        rows = unseen[group] | {f"{name}, fitted on all": fitted[name] for name in ("repo-mean", "all")}
        skipped = 2 if "questions" in group else 0  # A question has no edited lines to show.
        rows = {name: row[skipped:] for name, row in rows.items()}
        tasks.print_table(f"{group}, repo left out", tasks.COLUMNS[skipped:], rows)
    if options.write:
        write(weights)


if __name__ == "__main__":
    main()
