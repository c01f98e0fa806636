"""What semantic search adds to a search, in CPU time, in a live process and as a whole command.

    python bench/semantic.py ROOT

It works on a copy of ROOT. Vectors that the cache lacks are made first, which can take minutes.
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lodemap import Lodemap
from lodemap.index.semantic import LocalEmbedder
from lodemap.index.storage.cleanup import clean

QUESTIONS = [
    "where are expired sessions removed",
    "retry a request after a timeout",
    "how configuration is loaded at start",
    "escape text before it goes into a page",
    "compare two dates across time zones",
]


def cpu_seconds():
    """Of this process, and of the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def report(label, work, rounds):
    times = []
    for n in range(rounds + 1):
        started = cpu_seconds()
        work(QUESTIONS[n % len(QUESTIONS)])
        times.append((cpu_seconds() - started) * 1000)
    median, slow = statistics.median(times[1:]), statistics.quantiles(times[1:], n=20, method="inclusive")[-1]
    print(f"| {label} | {median:.1f} | {slow:.1f} |", flush=True)


def complete(results):
    if results.note:
        sys.exit(results.note)


def live(repo, rounds):
    embedder, edited = LocalEmbedder(), repo.root / "edited.py"

    def edit(question):
        edited.write_text(f"def edited():\n    return {time.time_ns()}\n")
        return question

    with repo.watch():
        report("live: embedding the question alone", embedder.embed_query, rounds)
        report("live: `search`", repo.search, rounds)
        report("live: `search_semantic`", lambda text: complete(repo.search_semantic(text)), rounds)
        report("live: an edit, then `search`", lambda text: repo.search(edit(text)), rounds)
        report(
            "live: an edit, then `search_semantic`",
            lambda text: complete(repo.search_semantic(edit(text))),
            rounds,
        )


def one_shot(root, rounds):
    def python(*arguments):
        return lambda text: subprocess.run(
            [sys.executable, *arguments, text], check=True, capture_output=True
        )

    search = ("-m", "lodemap", "-C", root, "search")
    embed = "import sys; from lodemap.index.semantic import LocalEmbedder as E; E().embed_query(sys.argv[1])"
    report("process: embedding the question alone", python("-c", embed), rounds)
    report("process: `lodemap search`", python(*search), rounds)
    report("process: `lodemap search --semantic`", python(*search, "--semantic"), rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--rounds", type=int, default=10, help="of each command; five times as many, live")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = shutil.copytree(arguments.root, Path(folder).resolve() / "copy", symlinks=True)
        with Lodemap(root, embedder="local") as repo:
            steps = []
            repo.build()
            started = cpu_seconds()
            repo.build(semantic=True, progress=steps.append)
            print(f"{steps[-1].total:,} chunks got their vectors in {cpu_seconds() - started:.1f} s\n")
            print("| work | median, ms | 95th percentile, ms |\n|---|---|---|")
            live(repo, arguments.rounds * 5)
        one_shot(root, arguments.rounds)
    clean(root)


if __name__ == "__main__":
    main()
