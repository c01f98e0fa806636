"""Run a project's tests, and record which functions each test file runs.

    python bench/impact/record.py pytest ROOT -- PYTHON -m pytest --cov=PACKAGE > coverage.json
    python bench/impact/record.py go ROOT > coverage.json
    python bench/impact/record.py node ROOT --tests 'test/**/*.js' -- node > coverage.json

This runs the project's code, so its dependencies must be installed, with pytest-cov for Python. A `node`
command is run once for each test file, whose path is appended. The result is
`{test file: {source file: [line]}}`, with lines of the functions that ran. A failing test counts too.
"""

import argparse
import ast
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import closing
from functools import cache
from pathlib import Path
from urllib.request import url2pathname


def run(command, folder, **environment):
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        print(f"status {done.returncode}: {' '.join(map(str, command))[:200]}", file=sys.stderr)
        print((done.stdout + done.stderr)[-300:], file=sys.stderr)


@cache
def lines_in_functions(file):
    """A `def` line runs on import, so only the bodies count."""
    nodes = ast.walk(ast.parse(file.read_bytes()))
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    return {line for each in functions for line in range(each.body[0].lineno, each.end_lineno + 1)}


def record_pytest(root, options, scratch):
    """coverage.py's contexts. The set-up of a test's fixtures counts as part of the test."""
    data = scratch / "coverage"
    command = [*options.command, "--cov-context=test", "--cov-branch", "--cov-report="]
    run(command, root, COVERAGE_FILE=str(data), COVERAGE_CORE="ctrace")
    select = """
        SELECT DISTINCT substr(context, 1, instr(context, '::') - 1), path, tono FROM arc
        JOIN file ON file.id = file_id JOIN context ON context.id = context_id WHERE context != ''"""
    with closing(sqlite3.connect(data)) as db:
        for test, path, line in db.execute(select):
            if path.endswith(".py") and Path(path).exists() and line in lines_in_functions(Path(path)):
                yield root / test, Path(path), line


def record_go(root, options, scratch):
    """`-coverprofile`, from one run of a package's test binary for each of its test files."""
    module = re.search(r"^module\s+(\S+)", (root / "go.mod").read_text(), re.M)[1]
    binary, profile = scratch / "test", scratch / "profile"
    for folder in sorted({file.parent for file in root.rglob("*_test.go")}):
        binary.unlink(missing_ok=True)
        run(["go", "test", "-c", "-vet=off", f"-coverpkg={module}/...", "-o", binary], folder)
        for test in sorted(folder.glob("*_test.go")) if binary.exists() else ():
            names = re.findall(r"^func ((?:Test|Example|Fuzz)\w*)\(", test.read_text(), re.M)
            if not names:
                continue
            profile.write_text("")
            run([binary, f"-test.run=^({'|'.join(names)})$", f"-test.coverprofile={profile}"], folder)
            for path, line in re.findall(r"^(.+):(\d+)\.\d+,\S+ \d+ [1-9]\d*$", profile.read_text(), re.M):
                yield test, root / path.removeprefix(f"{module}/"), int(line)


def record_node(root, options, scratch):
    """V8's coverage. The sources must run as they are, with no compiler in between."""
    for number, test in enumerate(sorted({file for glob in options.tests for file in root.glob(glob)})):
        reports = scratch / str(number)
        run([*options.command, test], root, NODE_V8_COVERAGE=str(reports))
        for script in (each for file in reports.glob("*") for each in json.loads(file.read_text())["result"]):
            if not script["url"].startswith("file:") or "/node_modules/" in script["url"]:
                continue
            file = Path(url2pathname(script["url"], require_scheme=True))
            text = file.read_bytes().decode().encode("utf-16-le")  # V8 counts UTF-16 code units.
            for function in script["functions"][1:]:  # The first is the module itself.
                if (whole := function["ranges"][0])["count"]:
                    yield test, file, text[: 2 * whole["startOffset"]].decode("utf-16-le").count("\n") + 1


def main():
    recorders = {"pytest": record_pytest, "go": record_go, "node": record_node}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runner", choices=recorders)
    parser.add_argument("root", type=Path)
    parser.add_argument("--tests", action="append", default=[], help="for node: a glob of test files")
    parser.add_argument("command", nargs="*")
    options = parser.parse_args()
    root, lines = options.root.resolve(), defaultdict(lambda: defaultdict(set))
    with tempfile.TemporaryDirectory() as scratch:
        for test, source, line in recorders[options.runner](root, options, Path(scratch)):
            if source.is_relative_to(root):
                lines[test.relative_to(root).as_posix()][source.relative_to(root).as_posix()].add(line)
    if not lines:
        sys.exit("no test ran any function of the project")
    json.dump(lines, sys.stdout, default=sorted, sort_keys=True)


if __name__ == "__main__":
    main()
