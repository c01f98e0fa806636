"""Run every query on a seeded sample of a checkout, and count what goes wrong.

python -m bench.sweep CHECKOUT... [--symbols 150] [--files 40] [--commits 5] [--seed 0] [--slow 1]

Queries go through the agent tools, so their rendering runs too. A checkout is only read. The exit status is 1
if a query raised an internal error, or refused a symbol or file that the index itself lists.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import traceback
from dataclasses import dataclass, field
from pathlib import Path

from lodemap import Lodemap
from lodemap.tools import Toolbox


@dataclass
class Findings:
    calls: int = 0
    errors: list = field(default_factory=list)
    refusals: list = field(default_factory=list)
    slow: list = field(default_factory=list)
    unparsed: list = field(default_factory=list)


def symbol_calls(symbol):
    target = f"{symbol.path}:{symbol.qualified_name}"
    for relation in ("uses", "callers", "callees"):
        yield "references", {"target": target, "relation": relation}
    yield "read", {"target": target}
    yield "impact", {"target": f"{symbol.path}:{symbol.start_line}"}
    yield "search", {"query": symbol.name}
    yield "context", {"task": f"`{symbol.qualified_name}` is wrong. {symbol.doc[:200]}"}


def file_calls(path):
    for relation in ("uses", "callers", "callees", "imports", "importers"):
        yield "references", {"target": path, "relation": relation}
    yield "outline", {"path": path}
    yield "read", {"target": path}
    yield "impact", {"target": path}
    yield "grep", {"pattern": Path(path).stem, "literal": True}
    yield "search", {"query": re.sub(r"\W+", " ", path), "mode": "text"}
    yield "context", {"task": f"Fix a fault in {path}", "focus": [path]}


def history_calls(root, commits):
    """For each of the last commits, the diff since its parent, and a pack for its subject."""
    command = ["git", "-C", root, "log", "--first-parent", f"-{commits}", "--format=%P%x00%s"]
    for line in subprocess.run(command, capture_output=True, text=True, errors="replace").stdout.splitlines():
        parents, _, subject = line.partition("\0")
        if parents:
            yield "impact", {"revision": parents.split()[0]}
            yield "context", {"task": subject or "no subject"}


def spread_sample(items, count, kind_of, rng):
    """Sample the kinds in rotation, since faults hide in the rare ones."""
    by_kind = {}
    for item in rng.sample(items, len(items)):
        by_kind.setdefault(kind_of(item), []).append(item)
    turns = [(turn, item) for group in by_kind.values() for turn, item in enumerate(group)]
    return [item for _, item in sorted(turns, key=lambda each: each[0])[:count]]


def sweep(repo, *, symbols=150, files=40, commits=5, seed=0, slow=1.0):
    rng, found, tools = random.Random(seed), Findings(), Toolbox(repo)
    outlines = repo.tree(nested=True)
    defined = [(file.language, symbol) for file in outlines for symbol in file.symbols]
    calls = [("overview", {}), ("overview", {"status": True}), ("outline", {})]
    for _, symbol in spread_sample(defined, symbols, lambda each: (each[0], each[1].kind), rng):
        calls += symbol_calls(symbol)
    for file in spread_sample(outlines, files, lambda each: each.language, rng):
        calls += file_calls(file.path)
    calls += history_calls(repo.root, commits)
    for name, arguments in [*calls, ("graph", {"by": "file"}), ("graph", {"by": "folder"})]:
        found.calls += 1
        started = time.thread_time()
        try:
            if name == "graph":
                repo.graph(**arguments)
            elif (reply := tools.call(name, arguments)).is_error:
                found.refusals.append(f"{name} {arguments}: {reply.text[:200]}")
        except Exception:
            found.errors.append(f"{name} {arguments}:\n{traceback.format_exc(-3)}")
        if (seconds := time.thread_time() - started) > slow:
            found.slow.append(f"{name} {arguments}: {seconds:.1f} s")
    found.unparsed = [
        f"{each.path}: {each.reason}"
        for each in repo.status().skipped
        if each.kind in ("partly_parsed", "text_only")
    ]
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", nargs="+")
    for name, default in sweep.__kwdefaults__.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = vars(parser.parse_args())
    has_failed = False
    for checkout in options.pop("checkouts"):
        with tempfile.TemporaryDirectory() as cache:
            os.environ["LODEMAP_CACHE_DIR"] = cache
            with Lodemap(checkout) as repo, repo.watch():
                found, size = sweep(repo, **options), repo.status().files
        print(
            f"{repo.root.name}: {size:,} files, {found.calls:,} calls, {len(found.errors)} internal errors,"
            f" {len(found.refusals)} refusals, {len(found.slow)} slow, {len(found.unparsed)} half parsed"
        )
        for entries in (found.errors, found.refusals, found.slow, found.unparsed):
            print(*(f"  {entry}\n" for entry in entries[:5]), sep="", end="", flush=True)
        has_failed |= bool(found.errors or found.refusals)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
