"""How costs grow: from one tree to a far larger one, to copies of it side by side, and with one name's uses.

python -m bench.speed.scale --eval FOLDER [--large TREE] [--copies 10] TREE

Files of the large tree are edited in place and put back, since it may be too large to copy.
"""

import argparse
import resource
import statistics
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from bench.speed import harness
from bench.speed.harness import Server, duration, seconds
from lodemap import Lodemap


def cold_build(tree, cache):
    """Wall time, peak memory, and the share of processor time that only the main process can spend."""
    script = "import lodemap, pathlib, sys, time\nwith lodemap.Lodemap('.') as repo: repo.build()\n"
    script += "pathlib.Path(sys.argv[1]).write_text(str(time.process_time()))"
    python = harness.Program([sys.executable, "-P"], tree, {"LODEMAP_CACHE_DIR": str(cache)})
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    memory, wall = harness.peak_megabytes_and_seconds(
        partial(python.run, "-c", script, cache.with_suffix(".cpu"))
    )
    total = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return wall, memory, float(cache.with_suffix(".cpu").read_text()) / total


def edit_seconds(server, file, language):
    original = file.read_bytes()
    try:
        return server.time("search", query=harness.add_function(file, language))
    finally:
        file.write_bytes(original)
        server.call("search", query="main")


def measure(tree, cache, reports):
    median, program = statistics.median, harness.lodemap_in(tree, cache)
    wall, memory, serial = cold_build(tree, cache)
    language, functions = harness.sample_functions(tree, cache, 100)
    with Lodemap(tree) as repo:
        source = (
            sum((tree / path).stat().st_size for path in repo._read(lambda snapshot: list(snapshot.files())))
            / 1e6
        )
    one_shot = median(program.time("symbols", function.name) for function in functions[:7])
    with closing(Server(program, "serve", "--patience", "600")) as server:
        server.call("context", task=reports[0])
        lookup = median(server.time("search", query=function.name) for function in functions)
        context = median(server.time("context", task=report) for report in reports[1:])
        edit = median(edit_seconds(server, tree / function.path, language) for function in functions[:15])
        vouched = median(program.time("symbols", function.name) for function in functions[:7])
    return {
        "text indexed": f"{source:.0f} MB",
        "cold index": duration(wall),
        "cold index, for each MB": duration(wall / source),
        "peak memory": f"{memory:.0f} MB",
        "serial share of the processor time": f"{serial:.0%}",
        "cache on disk": f"{harness.megabytes_on_disk(cache):.0f} MB",
        "live: symbol lookup": duration(lookup),
        "live: edit, then lookup": duration(edit),
        "live: context": duration(context),
        "`symbols`, whole process": duration(one_shot),
        "the same beside a live server": duration(vouched),
    }


def side_by_side(source, target, copies):
    """Each file gains a line of its own, or the fact cache would spare all copies but the first."""
    for number in range(copies):
        for file in harness.copy_tree(source, target / f"copy{number}").rglob("*"):
            if file.is_file() and not file.is_symlink():
                with open(file, "ab") as stream:
                    stream.write(b"\n" * number)
    return target


def one_name(tree, cache, uses):
    tree.mkdir()
    (tree / "core.py").write_text("def helper(): ...\n")
    for number in range(uses // 50):
        calls = "".join(f"def use_{number}_{n}():\n    helper()\n" for n in range(50))
        (tree / f"m{number}.py").write_text(f"from core import helper\n{calls}")
    program = harness.lodemap_in(tree, cache)
    callers = partial(program.run, "callers", "helper", "--limit", "0")
    return [
        uses,
        duration(program.time("index")),
        duration(seconds(callers)),
        f"{harness.peak_megabytes(callers):.0f} MB",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--eval", required=True, help="the folder that holds dev.jsonl")
    parser.add_argument("--large", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    options = parser.parse_args()
    reports = harness.bug_reports(options.eval, 21)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        trees = {options.tree.name: harness.copy_tree(options.tree, scratch / "one")}
        if options.copies > 1:
            trees[f"{options.copies} copies"] = side_by_side(options.tree, scratch / "many", options.copies)
        if options.large:
            trees[options.large.name] = options.large
        columns = [measure(tree, scratch / f"cache{n}", reports) for n, tree in enumerate(trees.values())]
        harness.print_table(["", *trees], [[row, *(column[row] for column in columns)] for row in columns[0]])
        rows = [one_name(scratch / f"uses{n}", scratch / f"uses{n}-cache", n) for n in (5_000, 50_000)]
        harness.print_table(["uses of one name", "cold index", "`callers`, all", "its peak memory"], rows)


if __name__ == "__main__":
    main()
