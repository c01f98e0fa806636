"""Check `refs` against ripgrep's word search, on a seeded sample of the names in each checkout.

python -m bench.completeness CHECKOUT... [--names 100] [--seed 0] [--show 0]

A name is complete if the lines that `rg -wF` finds in the indexed files are each either listed or counted in
`unlisted`, or are masked. Most names are symbols; a fifth are any words of the text. `--show N`
prints N of the lines that were only counted. A checkout is only read. The exit status is 1 if a name is
incomplete, or if `callers` says nothing at all of a name that has mentions in code.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import time
from bisect import bisect
from collections import Counter, defaultdict
from functools import cache

from lodemap import AmbiguousError, Lodemap, NotFoundError, Results
from lodemap.tools import Toolbox
from lodemap.workspace.mask_text import MASK

_FILES_PER_SEARCH = 500


def word_search(root, paths, word):
    """The text of each line that holds a word, by path and line number."""
    found = {}
    for start in range(0, len(paths), _FILES_PER_SEARCH):
        command = [
            "rg",
            "--no-config",
            "--json",
            "-wF",
            "--",
            word,
            *paths[start : start + _FILES_PER_SEARCH],
        ]
        output = subprocess.run(command, cwd=root, capture_output=True).stdout
        for event in map(json.loads, output.splitlines()):
            if event["type"] == "match":
                match = event["data"]
                path = match["path"]["text"]
                for each in match["submatches"]:
                    breaks = bisect(lone_returns(root / path), match["absolute_offset"] + each["start"])
                    found[path, match["line_number"] + breaks] = match["lines"].get("text", "")
    return found


@cache
def lone_returns(file):
    """The offsets of the carriage returns that end a line for lodemap, but not for ripgrep."""
    return [each.start() for each in re.finditer(rb"\r(?!\n)", file.read_bytes())]


def is_masked(repo, path, line, word):
    """Whether the word was part of a secret, and so is not in the index's text of its line."""
    text = repo.show(f"{path}:{line}-{line}").content
    return word not in text and MASK in text


def sampled_targets(repo, files, count, rng):
    """Pairs of a target and the word that it must account for."""
    by_name = defaultdict(list)
    for symbol in (symbol for file in files for symbol in file.symbols if symbol.kind != "section"):
        by_name[symbol.name].append(symbol)
    names = [name for name in sorted(by_name) if re.fullmatch(r"\w+", name)]
    for name in rng.sample(names, min(count - count // 5, len(names))):
        symbol = rng.choice(by_name[name])
        yield f"{symbol.path}:{symbol.qualified_name}", name
    for file in rng.sample(files, min(count // 5, len(files))):
        words = set(re.findall(r"\b[^\W\d]\w{3,40}\b", (repo.root / file.path).read_text(errors="replace")))
        if free := sorted(word for word in words - by_name.keys() if not (repo.root / word).exists()):
            word = rng.choice(free)
            yield word, word


def check(repo, *, names=100, seed=0, show=0):
    """Print one checkout's figures, and return its faults."""
    rng, files, tools = random.Random(seed), repo.tree(nested=True), Toolbox(repo)
    paths, counts, faults = [file.path for file in files], Counter(), []
    seconds, sizes, counted_lines = [], [], []
    for target, word in sampled_targets(repo, files, names, rng):
        started = time.thread_time()
        try:
            found = repo.references(target)
        except AmbiguousError:  # The word is the title of several sections.
            continue
        except NotFoundError:
            found = Results()
        seconds.append(time.thread_time() - started)
        sizes.append(len(tools.call("references", {"target": target}).text.encode()))
        lines = word_search(repo.root, paths, word)
        kinds = {(each.path, each.line): each.where or each.confidence for each in reversed(found)}
        kinds |= {line: "masked" for line in lines.keys() - kinds.keys() if is_masked(repo, *line, word)}
        rest = sorted(lines.keys() - kinds.keys())
        counts.update(kinds.get(line, "counted") for line in lines)
        counted_lines += [
            f"{target}  {path}:{line}  {lines[path, line].strip()[:160]}" for path, line in rest
        ]
        if len(rest) != found.unlisted:
            faults.append(
                f"{target}: {found.unlisted} lines are counted, but these are not listed: {rest[:9]}"
            )
        if {"code", "text", "string"}.intersection(kinds.values()):
            calls = repo.callers(target)
            faults += [] if calls or calls.note else [f"{target}: callers says nothing"]
    print(
        f"{repo.root.name}: {len(paths):,} files, {len(sizes)} names, {len(faults)} faults;"
        f" {counts.total():,} lines: {', '.join(f'{n:,} {kind}' for kind, n in counts.most_common())};"
        f" median {statistics.median(sizes):,.0f} bytes and {statistics.median(seconds) * 1000:.0f} ms"
    )
    for entry in (*faults, *rng.sample(counted_lines, min(show, len(counted_lines)))):
        print(f"  {entry}", flush=True)
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", nargs="+")
    for name, default in check.__kwdefaults__.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = vars(parser.parse_args())
    faults = []
    for checkout in options.pop("checkouts"):
        with Lodemap(checkout) as repo, repo.watch():
            faults += check(repo, **options)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
