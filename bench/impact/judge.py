"""Score the tests that `impact` lists against the tests that really run a function.

    python -m bench.impact.judge ROOT COVERAGE.json [--functions 150] [--seed 0] [--show N]

ROOT is a checkout, and `record.py` writes its COVERAGE.json. The judge asks about a seeded sample of the
functions outside tests that some test runs. The baseline is a search of the test files for the function's
name as a whole word, most matches first. Files that the recording did not run are left out of both lists.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from lodemap import Lodemap
from lodemap.errors import NotFoundError
from lodemap.parsers.uses import FUNCTION_KINDS
from lodemap.workspace.file_roles import Role, role_of

COLUMNS = ("first covers", "one of the first 3 covers", "recall", "share of the suite", "empty")


def covering_tests(repo, coverage):
    """For each function that ran, the test files that ran it."""
    by_source = defaultdict(dict)
    for test, sources in coverage.items():
        for source, lines in sources.items():
            by_source[source][test] = lines
    found = defaultdict(set)
    for source, tests in sorted(by_source.items()):
        if role_of(source, is_code=True, says_generated=False) is not Role.SOURCE:
            continue
        try:
            functions = [each for each in repo.outline(source) if each.kind in FUNCTION_KINDS]
        except NotFoundError:
            continue
        # An outline has outer functions first, so a line goes to the innermost.
        owners = {line: each for each in functions for line in range(each.start_line, each.end_line + 1)}
        for test, lines in tests.items():
            for function in filter(None, map(owners.get, lines)):
                found[function].add(test)
    return found


def sample(functions, size, seed):
    ordered = sorted(functions, key=lambda each: (each.path, each.start_line, each.name))
    return random.Random(seed).sample(ordered, min(size, len(ordered)))


def target_of(function):
    """Lines, as a diff gives them. A name may have several definitions in a file."""
    return f"{function.path}:{function.start_line}-{function.end_line}"


def scores(listed, covering, suite):
    """A value for each of `COLUMNS`."""
    ran = [test for test in listed if test in suite]
    hits = [test in covering for test in ran]
    return any(hits[:1]), any(hits[:3]), sum(hits) / len(covering), len(ran) / len(suite), not ran


def word_search(words, name):
    return sorted((test for test in words if words[test][name]), key=lambda test: (-words[test][name], test))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("coverage", type=Path)
    parser.add_argument("--functions", type=int, default=150)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", type=int, default=0, help="list this many misses of the first three")
    options = parser.parse_args()
    coverage = json.loads(options.coverage.read_text())
    texts = {test: (options.root / test).read_text(errors="replace") for test in coverage}
    words = {test: Counter(re.findall(r"[\w$]+", text)) for test, text in texts.items()}
    rows, misses = defaultdict(list), []
    with Lodemap(options.root) as repo:
        covering = covering_tests(repo, coverage)
        functions = sample(covering, options.functions, options.seed)
        for function in functions:
            listed, truth = repo.impact(target_of(function)).tests, covering[function]
            rows["impact"].append(scores(listed, truth, coverage))
            rows["word search"].append(scores(word_search(words, function.name), truth, coverage))
            if not rows["impact"][-1][1]:
                misses.append(f"{target_of(function)} {function.name}: {listed[:3]}, not {sorted(truth)[:3]}")
    share = fmean(len(covering[each]) / len(coverage) for each in functions)
    print(
        f"{len(functions)} of {len(covering)} functions; {len(coverage)} test files, {share:.1%} cover each"
    )
    for method, values in rows.items():
        means = map(fmean, zip(*values, strict=True))
        print(
            f"{method}:", ", ".join(f"{name} {mean:.1%}" for name, mean in zip(COLUMNS, means, strict=True))
        )
    for miss in misses[: options.show]:
        print(f"  {miss}")


if __name__ == "__main__":
    main()
