"""Any sequence of updates leaves the same answers as a clean build."""

import contextlib
import os
import random
import shutil

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from bench.reliability.project import answers, clean_answers, concurrent_readers, module, rewrite
from lodemap import Lodemap
from lodemap.index.storage import postings
from tests.trees import commit_all, git, write

FOLDERS = st.sampled_from(["pkg", "pkg/sub", "gen", "build"])
PATHS = st.builds("{}/{}.py".format, FOLDERS, st.sampled_from(["m0", "m1", "m2", "__init__", "test_m0"]))
RULES = st.lists(
    st.sampled_from(["gen/", "m1.py", "!m1.py", "sub", "/pkg/*", "!/pkg/m0.py", "*"]), max_size=3
)


@pytest.mark.timeout(0 if "LODEMAP_HISTORIES" in os.environ else 180)
def test_any_history(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(postings, "MAX_DELTA_FILES", 2)

    class History(RuleBasedStateMachine):
        @initialize(watch=st.booleans())
        def start(self, watch):
            self.root = tmp_path_factory.mktemp("history")
            rewrite(self.root, random.Random(0), 3, 3)
            git(commit_all(self.root), "branch", "other")
            self.resources = contextlib.ExitStack()
            self.repo = self.resources.enter_context(Lodemap(self.root))
            if watch:
                self.resources.enter_context(self.repo.watch())

        @rule(path=PATHS, seed=st.integers(0, 9))
        def edit(self, path, seed):
            with concurrent_readers(self.repo):
                write(self.root, {path: module(random.Random(seed), 3)})
                self.repo.build()

        @rule(path=PATHS | FOLDERS)
        def delete(self, path):
            shutil.rmtree(self.root / path, ignore_errors=True)
            (self.root / path).unlink(missing_ok=True)
            self.repo.update(path)

        @rule(move=st.tuples(PATHS, PATHS) | st.tuples(FOLDERS, FOLDERS))
        def rename(self, move):
            with contextlib.suppress(OSError):
                os.rename(*(self.root / path for path in move))

        @rule(place=st.sampled_from([".gitignore", "pkg/.gitignore", ".lodemapignore"]), lines=RULES)
        def ignore(self, place, lines):
            write(self.root, {place: "\n".join(lines)})
            self.repo.build()

        @rule(branch=st.sampled_from(["main", "other"]))
        def switch(self, branch):
            with concurrent_readers(self.repo):
                git(commit_all(self.root), "checkout", "-qf", branch)
            self.compare()

        def compare(self):
            with concurrent_readers(self.repo):
                found = answers(self.repo)
            assert found == clean_answers(self.root)

        def teardown(self):
            if hasattr(self, "resources"):
                with self.resources:
                    self.compare()

    run_state_machine_as_test(
        History,
        settings=settings(
            max_examples=int(os.environ.get("LODEMAP_HISTORIES", 8)),
            stateful_step_count=15,
            deadline=None,
            derandomize=True,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
