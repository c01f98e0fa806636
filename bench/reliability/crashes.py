"""Kill builds, damage the index and fill the disk; then check every answer against a clean build.

python -m bench.reliability.crashes [--kills 200] [--damages 60] [--small-disk FOLDER]
"""

import argparse
import contextlib
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.reliability.project import answers, clean_answers, concurrent_readers, rewrite
from lodemap import Lodemap


def index_command(root):
    return [sys.executable, "-m", "lodemap", "-C", str(root), "index"]


def is_right(root, expected=None):
    with Lodemap(root) as repo:
        return answers(repo) == (expected or clean_answers(root))


def wait_at_most(process, seconds):
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(seconds)


def kill_builds(root, cache, kills, modules, rng):
    """How many answers were wrong after `kills` processes died in mid-run."""
    rewrite(root, rng, modules, modules, functions=10)
    longest, wrong = 1.0, 0
    while kills:
        if rng.random() < 0.4:
            shutil.rmtree(cache, ignore_errors=True)
        rewrite(root, rng, modules, rng.choice([1, modules // 10, modules]), functions=10)
        command = index_command(root)
        with Lodemap(root) as repo, subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            moment = rng.uniform(0.15, 1) * longest
            wait_at_most(process, 0.8 * moment)
            # The readers join late, so that it is seldom they who do the update.
            with concurrent_readers(repo):
                wait_at_most(process, 0.2 * moment)
                process.kill()
                process.wait()
                found = answers(repo) if process.returncode == -9 else None
        # The moments stretch until one run in five ends first, so that they cover a run to its very end.
        longest *= 1.025 if process.returncode == -9 else 0.9
        if process.returncode == -9:
            kills -= 1
            wrong += found != (expected := clean_answers(root)) or not is_right(root, expected)
    return wrong


def damage(file, rng):
    size = file.stat().st_size
    with open(file, "r+b") as stream:
        if (kind := rng.choice(["empty", "truncate", "replace", "patch", "zero"])) in ("empty", "truncate"):
            stream.truncate(rng.randrange(size) if kind == "truncate" else 0)
        elif kind == "replace":
            stream.write(rng.randbytes(size))
        else:
            stream.seek(start := rng.randrange(size))
            length = min(size - start, rng.choice([16, 500, 4096, 50_000]))
            stream.write(rng.randbytes(length) if kind == "patch" else bytes(length))


def damage_files(root, cache, rounds, modules, rng):
    """How many answers were wrong after the index, and at times the fact cache, was damaged."""
    rewrite(root, rng, modules, modules)
    expected = clean_answers(root)
    wrong = not is_right(root, expected)
    for _ in range(rounds):
        for file in cache.glob(rng.choice(["indexes/*/data.db", "**/data.db"])):
            damage(file, rng)
        wrong += not is_right(root, expected)
    return wrong


def fill_disk(root, cache, modules, rng):
    """The builds that failed on a full disk, and the wrong answers or unclear errors that came of it."""
    failed = wrong = 0
    filler = cache.parent / "filler"
    for room in (0, 20_000, 100_000, 300_000, 1_000_000) * 2:
        if rng.random() < 0.5:
            shutil.rmtree(cache, ignore_errors=True)
        rewrite(root, rng, modules, modules, functions=10)
        with contextlib.suppress(OSError):
            filler.write_bytes(bytes(max(0, shutil.disk_usage(cache.parent).free - room)))
        done = subprocess.run(index_command(root), capture_output=True, text=True)
        filler.unlink()
        failed += bool(done.returncode)
        wrong += bool(done.returncode) and (done.returncode != 1 or done.stderr.count("\n") != 1)
        wrong += not is_right(root)
    return failed, wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--damages", type=int, default=60)
    parser.add_argument("--small-disk", type=Path, help="an empty file system of some 20 MB, to be filled")
    options, rng = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        root, cache = Path(scratch, "project"), Path(scratch, "cache")
        os.environ["LODEMAP_CACHE_DIR"] = str(cache)
        wrong = [kill_builds(root, cache, options.kills, 120, rng)]
        print(f"{options.kills} kills: {wrong[-1]} wrong", flush=True)
        wrong.append(damage_files(root, cache, options.damages, 150, rng))
        print(f"{options.damages} damaged files: {wrong[-1]} wrong", flush=True)
        if options.small_disk:
            os.environ["LODEMAP_CACHE_DIR"] = str(cache := options.small_disk / "cache")
            failed, bad = fill_disk(root, cache, 150, rng)
            wrong.append(bad)
            print(f"{failed} builds on a full disk: {bad} wrong")
    sys.exit(any(wrong))


if __name__ == "__main__":
    main()
