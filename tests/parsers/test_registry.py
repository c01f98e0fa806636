import subprocess
import sys

import pytest

from lodemap.parsers.registry import has_parser, language_of


@pytest.mark.parametrize(
    ("path", "head", "language"),
    [
        ("a/B.PY", b"", "python"),
        ("types.d.ts", b"", "typescript"),
        ("sub/Dockerfile", b"", "dockerfile"),
        ("CMakeLists.txt", b"", "cmake"),
        ("notes.txt", b"", "text"),
        ("go", b"", "text"),
        ("a.py/README", b"", "text"),
        ("bin/tool", b"#!/usr/bin/python3.11 -u\n", "python"),
        ("bin/tool", b"#!/usr/bin/env -S FOO=1 node --flag\n", "javascript"),
        ("tool.ts", b"#!/usr/bin/env node\n", "typescript"),
    ],
)
def test_language_of(path, head, language):
    assert language_of(path, head) == language


def test_plain_formats_have_no_parser():
    assert [has_parser(name) for name in ("go", "json", "text")] == [True, False, False]


def test_finding_a_language_loads_no_grammar_and_no_rules():
    code = (
        "import sys, lodemap.parsers.registry as r; r.has_parser(r.language_of('.py')); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], check=True, capture_output=True, text=True
    ).stdout.split()
    assert [name for name in loaded if name.startswith("tree_sitter") or name.endswith(".rules")] == []


def test_a_qt_translation_is_not_typescript():
    assert language_of("app_de.ts", b'<?xml version="1.0"?>\n<!DOCTYPE TS>\n<TS/>') == "linguist"
    assert language_of("app.ts", b"<Shape>value;") == language_of("app.ts") == "typescript"
