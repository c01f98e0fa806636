"""A generated project to edit at random, and a way to compare its index with a clean build."""

import contextlib
import dataclasses
import os
import random
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from lodemap import CancelledError, Lodemap, NotFoundError

WORDS = ["cart", "tax", "mail", "user", "order", "price", "token", "queue", "cache", "report"]


def module(rng, modules, functions=4):
    """Python source that calls into one of the modules `pkg.m0` and up."""
    other = f"m{rng.randrange(modules)}"
    lines = [f"from pkg import {other}", ""]
    for _ in range(functions):
        name, callee, note = rng.choice(WORDS), rng.choice(WORDS), " ".join(rng.choices(WORDS, k=5))
        lines += [
            f"def {name}(value):",
            f'    """Work out the {note}."""',
            f"    return {other}.{callee}(value)",
            "",
        ]
    return "\n".join(lines)


def rewrite(root, rng, modules, count, functions=4):
    (root / "pkg").mkdir(parents=True, exist_ok=True)
    for number in rng.sample(range(modules), count):
        (root / f"pkg/m{number}.py").write_text(module(rng, modules, functions))


def answers(repo):
    """A broad sample of what a user can ask, ties included."""
    status, files = repo.status(), repo.tree()
    found = {
        "status": dataclasses.replace(status, index="", freshness=""),
        "tree": files,
        "graph": repo.graph(),
    }
    for word in WORDS[:3]:
        symbols = repo.search_symbols(word, limit=0)
        found[word] = symbols, repo.search(f"work out the {word} report"), repo.grep(word, limit=30)
        found[word, "pack"] = repo.build_context(f"The {word} price is wrong", max_tokens=900)
        found[word, "callers"] = [repo.callers(f"{s.path}:{s.start_line}") for s in symbols[:3]]
    for file in files[:6]:
        found[file.path] = repo.show(file.path), repo.dependencies(file.path, reverse=True)
    return found


@contextlib.contextmanager
def concurrent_readers(repo, count=2):
    """Threads that query `repo` until the block ends, which cancels them. Any other error is raised."""
    ended = threading.Event()

    def read(rng):
        with contextlib.suppress(CancelledError), repo.cancel_on(ended):
            while True:
                repo.build_context(" ".join(rng.sample(WORDS, 3)), max_tokens=600)
                for symbol in repo.search_symbols(rng.choice(WORDS), limit=1):
                    with contextlib.suppress(NotFoundError):  # The file may have gone since.
                        repo.impact(symbol.path)

    with ThreadPoolExecutor(count) as pool:
        readers = [pool.submit(read, random.Random(seed)) for seed in range(count)]
        try:
            yield
        finally:
            ended.set()
    for reader in readers:
        reader.result()


def clean_answers(root):
    with (
        tempfile.TemporaryDirectory() as cache,
        mock.patch.dict(os.environ, LODEMAP_CACHE_DIR=cache),
        Lodemap(root) as repo,
    ):
        return answers(repo)
