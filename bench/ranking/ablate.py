"""What each kind of signal adds: the scores on repos left out, once the weights are fitted without it."""

from bench.ranking import fit, tasks
from bench.ranking.examples import examples
from bench.ranking.softmax import fit_without_each_repo
from lodemap.context_builder.ranking.weights import WEIGHTS

KINDS = {
    "nothing": [],
    "the chunk's words": ["words", "density", "repeats", "overlap"],
    "the title": ["title", "file_topic", "file_defines"],
    "names": [
        "name",
        "name_length",
        "named",
        "named_member",
        "qualified",
        "exact",
        "telling_labels",
        "namesakes",
    ],
    "fragments": ["fragments"],
    "the file's path": ["file_name", "folder", "aside", "superseded"],
    "paths and frames": ["path", "frame"],
    "size and kind": ["code_lines", "length", "not_function", "file_functions"],
    "the leaders' text": ["phrase", "in_code", "in_conditions", "spelling"],
    "feedback": ["feedback"],
    "the graph": ["callee", "callee_file", "kin", "adjacent"],
    "tests": ["tested", "test_imports"],
}


def main():
    options = fit.parser(__doc__).parse_args()
    found = examples(tasks.load(options.data), options.corpora, options.cache)
    rows = {}
    for kind, names in KINDS.items():
        start = WEIGHTS | dict.fromkeys(names, (0, 0))
        weights = fit_without_each_repo(found, start, [name for name in fit.FITTED if name not in names])
        scores = fit.scores_by_group(found, weights.get)
        rows[kind] = [
            *scores["issues"]["all"],
            scores["questions"]["all"][2],
            scores["own questions"]["all"][2],
        ]
    tasks.print_table("without", [*tasks.COLUMNS, "questions", "own"], rows)


if __name__ == "__main__":
    main()
