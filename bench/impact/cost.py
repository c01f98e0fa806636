"""Time `lodemap impact` as a whole process, on the symbols that should cost most.

    python -m bench.impact.cost ROOT [TARGET...] [--names 20] [--random 0] [--runs 1]

Beside each TARGET, it takes the names of functions and classes that occur in most source files, and asks
about the definition of each that has the shortest path outside tests. `--random` adds a seeded sample of
the handlers of routes, and one of all symbols. Times are of the CPU, user and system.
On a busy machine even those vary, so each symbol gets the least time of `--runs` runs.
"""

import argparse
import json
import random
import re
import resource
import subprocess
import sys
from collections import Counter
from operator import itemgetter
from pathlib import Path
from statistics import median

from lodemap import Lodemap
from lodemap.index.routes.lookup import place_of, target_text
from lodemap.index.routes.table import table_of
from lodemap.parsers.uses import FUNCTION_KINDS, TYPE_KINDS
from lodemap.workspace.file_roles import Role


def widely_named(snapshot, count):
    files = [file for file in snapshot.files().values() if file.role is Role.SOURCE]
    words, targets = Counter(), {}
    for _, text in snapshot.texts(files):
        words.update(sorted(set(re.findall(r"\w+", text.decode()))))
    for file in sorted(files, key=lambda file: len(file.path)):
        for each in snapshot.definitions(file.path):
            if each.kind in FUNCTION_KINDS | TYPE_KINDS:
                targets.setdefault(each.name, f"{file.path}:{each.qualified_name}")
    return [targets[word] for word, _ in words.most_common() if word in targets][:count]


def sampled(snapshot, count):
    handlers = {target_text(snapshot, place_of(each)) for each in table_of(snapshot).routes}
    paths = (file.path for file in snapshot.files().values() if file.role is Role.SOURCE)
    symbols = {f"{path}:{each.qualified_name}" for path in paths for each in snapshot.definitions(path)}
    samples = (random.Random(0).sample(sorted(each), min(count, len(each))) for each in (handlers, symbols))
    return [target for sample in samples for target in sample]


def timed(root, target):
    command = [sys.executable, "-m", "lodemap", "-C", root, "impact", target, "--json"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, json.loads(printed)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--names", type=int, default=20)
    parser.add_argument("--random", type=int, default=0)
    parser.add_argument("--runs", type=int, default=1)
    options = parser.parse_args()
    with Lodemap(options.root) as repo:
        targets = options.targets + repo._read(lambda snapshot: widely_named(snapshot, options.names))
        targets += repo._read(lambda snapshot: sampled(snapshot, options.random))
        repo.impact(targets[0])  # The first query reads the history from git.
    times = []
    for target in targets:
        seconds, answer = min((timed(options.root, target) for _ in range(options.runs)), key=itemgetter(0))
        times.append(seconds)
        cut = ", cut short" if "cut short" in answer["note"] else ""
        print(
            f"{seconds:.2f} s  {target}: {len(answer['symbols'])} symbols, {len(answer['tests'])} tests{cut}"
        )
    print(f"{len(times)} symbols: median {median(times):.2f} s, slowest {max(times):.2f} s")


if __name__ == "__main__":
    main()
