"""Ranking keeps its quality, on tasks made from lodemap's own commits, which the model has not seen."""

import subprocess
from itertools import islice
from pathlib import Path
from statistics import mean

import pytest

from bench.ranking.evaluate import score_tree
from bench.ranking.mine import mine
from bench.ranking.tasks import Trees, task_of
from tests.trees import git

PROJECT, LAST_COMMIT = Path(__file__).parents[2], "7287072"
FLOORS = {"": (43, 29, 24), ", no history": (35, 24, 24)}
"""For located at 8 KiB, solved at 32 KiB and file@1. Each is two tasks below what was measured."""


def test_scores_have_not_dropped(tmp_path):
    if subprocess.run(["git", "-C", PROJECT, "cat-file", "-e", LAST_COMMIT], capture_output=True).returncode:
        pytest.skip("this checkout lacks the project's history")
    git(tmp_path, "clone", "-q", "--shared", "--no-checkout", PROJECT, clone := tmp_path / "lodemap")
    git(clone, "update-ref", "--no-deref", "HEAD", LAST_COMMIT)
    tasks = [task_of(row, "") for row in islice(mine(clone, "lodemap"), 40)]
    results = score_tree(tasks, Trees(tmp_path, tmp_path, tmp_path / "trees"), {}, FLOORS)
    for way, floors in FLOORS.items():
        rows = [figures for group, _, figures in results if group == way]
        scores = [
            100 * mean(row[column] for row in rows) for column in ("located 8K", "solved 32K", "file@1")
        ]
        assert all(score >= floor for score, floor in zip(scores, floors, strict=True)), (
            way,
            len(rows),
            scores,
        )
