"""Tests of links, written as one string of files with the answers in comments.

    --- app.py
    from tax import rate    # imports tax.py
    rate()                  # calls tax.py:rate
    print()                 # calls nothing

`calls` lists every resolved call of its line, `uses` every other definition that it names, `fields` only
the fields among those, and `imports` every file that it imports.
Calls and imports are also checked from their other end.
"""

import re
import textwrap
from functools import partial

from lodemap import Lodemap
from tests.trees import write

_MARKER = re.compile(r"(?:#|//|--) (calls|fields|uses|imports) (.*)")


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
            _CHECKS[verb](repo, path, line, expected)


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


def _check_uses(repo, path, line, expected, kinds=None):
    symbols = [each for file in repo.tree() for each in repo.outline(file.path)]
    targets = {f"{each.path}:{each.qualified_name}" for each in symbols if not kinds or each.kind in kinds}
    uses = (each for target in targets for each in repo.references(target) if each.kind == "use")
    assert _resolved(uses, path, line) == expected, f"{path}:{line}"


_CHECKS = {
    "calls": _check_calls,
    "uses": _check_uses,
    "fields": partial(_check_uses, kinds=("field", "property")),
    "imports": _check_imports,
}
