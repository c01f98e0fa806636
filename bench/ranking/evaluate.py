"""Build real packs in this process, and score them: does the pack show the lines that the fix edited?"""

from statistics import median
from time import process_time

from bench.ranking import fit, tasks
from bench.ranking.examples import examples
from bench.ranking.softmax import fit_without_each_repo
from lodemap.context_builder.build import build_context
from lodemap.context_builder.query.request import Request
from lodemap.context_builder.ranking.weights import WEIGHTS
from lodemap.workspace.path_filter import Scope


def pack_of(snapshot, task, similarity=None, weights=WEIGHTS, *, max_tokens, max_bytes=None):
    request = Request(
        task.query, max_tokens, max_bytes, None, None, (), (), False, Scope(snapshot.root), None
    )
    return build_context(snapshot, request, similarity, weights)


def judge(snapshot, task, similarity, weights):
    started = process_time()
    large = pack_of(snapshot, task, similarity, weights, max_tokens=32768, max_bytes=32768)
    milliseconds = 1000 * (process_time() - started)
    small = (
        pack_of(snapshot, task, similarity, weights, max_tokens=8192, max_bytes=8192) if task.lines else large
    )
    files = [file.path for file in large.files]
    found = [
        _solves(small, task),
        _solves(large, task),
        bool(task.files & set(files[:1])),
        task.files <= set(files[:5]),
    ]
    return [*(100.0 * each for each in found), _typical_span(large), len(large.text) / 1000, milliseconds]


def _solves(pack, task):
    shown = {
        (file.path, line)
        for file in pack.files
        for span in file.spans
        for line in range(span.start_line, span.end_line + 1)
    }
    return task.lines <= shown if task.lines else any(path in task.files for path, _ in shown)


def _typical_span(pack):
    lengths = [span.end_line + 1 - span.start_line for file in pack.files for span in file.spans]
    return median([length for length in lengths for _ in range(length)] or [0])


def main():
    arguments = fit.parser(__doc__)
    arguments.add_argument("--groups", nargs="+", default=["issues", "questions", "own questions", "asks"])
    arguments.add_argument("--only", nargs="+", metavar="CORPUS")
    arguments.add_argument("--semantic", action="store_true")
    arguments.add_argument("--left-out", action="store_true", help="give each repo weights fitted without it")
    options = arguments.parse_args()
    everything, weights = tasks.load(options.data), {}
    if options.left_out:
        found = examples(everything, options.corpora, options.cache)
        weights = fit_without_each_repo(found, WEIGHTS, fit.FITTED)
    asked = [t for t in everything if t.group in options.groups and t.corpus in (options.only or [t.corpus])]
    scores = tasks.ask_each(
        asked,
        options.corpora,
        lambda snapshot, task, similarity: judge(snapshot, task, similarity, weights.get(task.repo, WEIGHTS)),
        options.semantic,
    )
    for group in options.groups:
        if own := {task: row for task, row in scores.items() if task.group == group}:
            tasks.print_table(group, [*tasks.COLUMNS, "span", "KB", "CPU ms"], tasks.summary(own))


if __name__ == "__main__":
    main()
