"""Tests of links, written as one string of files with the answers in comments.

    --- app.py
    from tax import rate    # imports tax.py
    rate()                  # calls tax.py:rate
    print()                 # calls nothing

`calls` lists every resolved call of its line, and `imports` every file that its line imports. Each link is
also checked from its other end.
"""

import re
import textwrap

from lodemap import Lodemap
from tests.trees import write

_MARKER = re.compile(r"(?:#|//|--) (calls|imports) (.*)")


def files_of(text):
    parts = re.split(r"^--- (.+)\n", textwrap.dedent(text), flags=re.M)
    return {path: content.encode() for path, content in zip(parts[1::2], parts[2::2], strict=True)}


def repository(root, text):
    return Lodemap(write(root, files_of(text)))


def check(root, text):
    markers = [
        (path, number, marker[1], set(marker[2].split()) - {"nothing"})
        for path, content in files_of(text).items()
        for number, line in enumerate(content.decode().split("\n"), 1)
        if (marker := _MARKER.search(line))
    ]
    assert markers
    with repository(root, text) as repo:
        for path, line, verb, expected in markers:
            (_check_calls if verb == "calls" else _check_imports)(repo, path, line, expected)


def _resolved(references, path, line):
    return {
        each.target
        for each in references
        if (each.path, each.line, each.confidence) == (path, line, "resolved")
    }


def _check_calls(repo, path, line, expected):
    assert _resolved(repo.callees(path), path, line) == expected, f"{path}:{line}"
    for target in expected:
        assert _resolved(repo.callers(target), path, line), f"callers of {target} lack {path}:{line}"


def _check_imports(repo, path, line, expected):
    found = {file for each in repo.imports(path) if each.line == line for file in each.paths}
    assert found == expected, f"{path}:{line}"
    for file in expected:
        assert path in repo.dependencies(file, reverse=True), f"importers of {file} lack {path}"
