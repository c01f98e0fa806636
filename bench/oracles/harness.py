"""Compare lodemap's imports and resolved calls with an oracle's.

    python bench/oracles/harness.py ROOT ORACLE.json [--show N]

An oracle script prints one JSON object, with paths relative to ROOT. Either key may be absent.

    "imports": {unit: {"files": [path], "imports": [path]}}
        What some files import from the tree. With "by_folder": true, what is imported is a folder.
    "calls": {path: [{"line", "name", "targets": [{"path", "line", "name"}] or null, "declared"}]}
        Every call in a file, at the line of the called name. `targets` is empty for something outside the
        tree, and null where the oracle does not know. `declared` says that a target is a function, method or
        class, and not a local that holds one: only such calls count towards recall.

No compiler sees the name of a template, so only imports of the kinds of file that the oracle reads count.
"""

import argparse
import json
import posixpath
import random
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lodemap import Lodemap
from lodemap.errors import NotFoundError


@dataclass
class Score:
    agreed: int = 0
    found: int = 0
    wrong: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)

    def report(self, what: str, examples: int) -> None:
        claimed, expected = self.agreed + len(self.wrong), self.found + len(self.missed)
        precision, recall = self.agreed / max(claimed, 1), self.found / max(expected, 1)
        print(f"{what}: precision {precision:.2%} of {claimed:,}, recall {recall:.2%} of {expected:,}")
        for label, cases in (("wrong", self.wrong), ("missed", self.missed)):
            for case in sorted(random.Random(0).sample(cases, min(examples, len(cases)))):
                print(f"  {label}: {case}")


def score_imports(repo: Lodemap, units: dict, by_folder: bool) -> Score:
    score = Score()
    suffixes = {posixpath.splitext(file)[1] for stated in units.values() for file in stated["files"]}
    for unit, stated in units.items():
        ours = {path for file in stated["files"] for path in _dependencies(repo, file)}
        ours = {path for path in ours if path in stated["imports"] or posixpath.splitext(path)[1] in suffixes}
        ours = set(map(posixpath.dirname, ours)) - {unit} if by_folder else ours
        theirs = set(stated["imports"]) - {unit}
        score.agreed += len(ours & theirs)
        score.found += len(ours & theirs)
        score.wrong += [f"{unit} -> {path}" for path in sorted(ours - theirs)]
        score.missed += [f"{unit} -> {path}" for path in sorted(theirs - ours)]
    return score


def score_calls(repo: Lodemap, files: dict) -> Score:
    score, outline = Score(), cache(lambda path: _outline(repo, path))
    for path, calls in files.items():
        ours, texts = _resolved_calls(repo, path), _lines(repo, path)
        theirs, unknown = defaultdict(set), set()
        for call in calls:
            line = call["line"]
            targets = {_symbol(outline(target["path"]), target) for target in call["targets"] or ()}
            theirs[line] |= targets
            if call["targets"] is None:
                unknown.add((line, call["name"]))
            elif call["declared"] and targets & ours[line]:
                score.found += 1
            elif call["declared"] and targets:
                score.missed.append(f"{path}:{line} {min(targets)} | {texts[line - 1].strip()[:110]}")
        for line, target in ((number, each) for number in ours for each in sorted(ours[number])):
            if target in theirs[line]:
                score.agreed += 1
            elif (line, target.rpartition(":")[2].rpartition(".")[2]) not in unknown:
                text = texts[line - 1].strip()[:90]
                score.wrong.append(f"{path}:{line} {target}, not {sorted(theirs[line])[:2]} | {text}")
    return score


def _dependencies(repo: Lodemap, path: str) -> list[str]:
    try:
        return repo.dependencies(path)
    except NotFoundError:
        return []


def _outline(repo: Lodemap, path: str) -> dict:
    by_name = defaultdict(list)
    try:
        for symbol in repo.outline(path):
            by_name[symbol.name].append(symbol)
    except NotFoundError:
        pass
    return by_name


def _lines(repo: Lodemap, path: str) -> list[str]:
    return (Path(repo.root) / path).read_text(errors="replace").split("\n")


def _resolved_calls(repo: Lodemap, path: str) -> dict[int, set[str]]:
    by_line = defaultdict(set)
    try:
        for call in repo.callees(path):
            if call.confidence == "resolved":
                by_line[call.line].add(call.target)
    except NotFoundError:
        pass
    return by_line


def _symbol(outline: dict, target: dict) -> str:
    """The target as lodemap names it: the innermost symbol of its name around its line."""
    around = [
        each for each in outline.get(target["name"], ()) if each.start_line <= target["line"] <= each.end_line
    ]
    name = around[-1].qualified_name if around else f"{target['name']}@{target['line']}"
    return f"{target['path']}:{name}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("root", type=Path)
    parser.add_argument("oracle", type=Path)
    parser.add_argument("--show", type=int, default=0, help="list this many disagreements of each kind")
    parser.add_argument("--every", type=int, default=1, help="compare the calls of only every Nth file")
    arguments = parser.parse_args()
    oracle = json.loads(arguments.oracle.read_text())
    with Lodemap(arguments.root) as repo, repo.watch():
        if "imports" in oracle:
            score_imports(repo, oracle["imports"], oracle.get("by_folder", False)).report(
                "imports", arguments.show
            )
        if "calls" in oracle:
            sample = dict(sorted(oracle["calls"].items())[:: arguments.every])
            score_calls(repo, sample).report("calls", arguments.show)


if __name__ == "__main__":
    main()
