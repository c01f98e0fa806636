"""No query fails on a tree whose code, docs, schemas and config all use the same few names."""

import random
import re
from pathlib import Path

import pytest

from bench.sweep import sweep
from tests.trees import commit_all, write

SAMPLES = sorted(Path(__file__).parents[1].glob("fixtures/languages/*.outline"))
NAMES = ["total", "Cart", "save", "Item", "user"]
OTHER_KINDS = {
    "README.md": "# {}\n## {}\nCall `{}`.\n",
    "db/schema.sql": "CREATE TABLE {} ({} INT, {} TEXT);\n",
    "config.yaml": "{}:\n  {}: {}\n",
    "templates/page.html": "<h1 id='{}'>{{{{ {}.{} }}}}</h1>\n",
}


def with_shared_names(outline, rng):
    """A language's sample, with most of the names that it defines replaced by the shared ones."""
    text = outline.with_suffix("").read_text(encoding="utf-8")
    defined = re.findall(r"[A-Za-z]\w*$", outline.read_text(encoding="utf-8"), re.MULTILINE)
    renamed = {name: rng.choice(NAMES) for name in sorted(set(defined)) if rng.random() < 0.8}
    return re.sub(r"\w+", lambda word: renamed.get(word[0], word[0]), text)


def mixed_tree(samples, rng):
    files = {f"src/{each.stem}": with_shared_names(each, rng) for each in samples}
    files |= {path: form.format(*rng.choices(NAMES, k=3)) for path, form in OTHER_KINDS.items()}
    return {path: text.encode() for path, text in files.items()}


@pytest.mark.parametrize("seed", range(3))
def test_every_query_answers(root, repo, seed):
    rng = random.Random(seed)
    samples = SAMPLES[seed::3]
    commit_all(write(root, mixed_tree(samples, rng)))
    files = mixed_tree(samples, rng)
    cut, removed = rng.sample(sorted(files), 2)
    write(root, files | {cut: files[cut][: len(files[cut]) // 2]})
    (root / removed).unlink()
    commit_all(root)
    found = sweep(repo, symbols=60, files=20, seed=seed)
    assert found.calls > 300
    assert (found.errors, found.refusals) == ([], [])
