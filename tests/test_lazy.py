import ast
import graphlib
import importlib
import inspect
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

import lodemap
from lodemap import lazy

SOURCES = sorted(Path(lodemap.__file__).parent.rglob("*.py"))


def imported(statements):
    """The full name behind each name that the statements import."""
    return {
        alias.asname or alias.name: ".".join(filter(None, (getattr(node, "module", ""), alias.name)))
        for node in statements
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }


def deferred_modules(source):
    """For each `name = lazy.module(...)`: the module that is loaded, and the one that type checkers see."""
    for block in ast.parse(source).body:
        is_guard = isinstance(block, ast.If) and ast.unparse(block.test) == "TYPE_CHECKING"
        checked = imported(block.body) if is_guard else {}
        for node in block.orelse if is_guard else [block]:
            match node:
                case ast.Assign([ast.Name(name)], ast.Call(function, [ast.Constant(loaded)])):
                    if ast.unparse(function) == "lazy.module":
                        yield loaded, checked.get(name)


def test_each_deferred_module_is_the_one_that_type_checkers_see():
    found = [(path, *pair) for path in SOURCES for pair in deferred_modules(path.read_bytes())]
    assert len(found) > 50
    assert [(path, loaded, checked) for path, loaded, checked in found if loaded != checked] == []


def test_no_module_is_in_an_import_cycle():
    """import-linter compares siblings, so it would miss a cycle through a package's `__init__.py`."""
    graph = grimp.build_graph("lodemap", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "lodemap.facade" in graphlib.TopologicalSorter(imports).static_order()


@pytest.mark.parametrize("name", ["lodemap", "lodemap.tools"])
def test_every_public_name_loads_and_no_other(name):
    package = importlib.import_module(name)
    assert all(getattr(package, public) for public in package.__all__)
    with pytest.raises(AttributeError, match="has no attribute 'Missing'"):
        _ = package.Missing


def test_a_module_loads_at_its_first_use(tmp_path, monkeypatch):
    (tmp_path / "deferred_example.py").write_text("ANSWER = 42\n")
    monkeypatch.syspath_prepend(tmp_path)
    example = lazy.module("deferred_example")
    assert "deferred_example" not in sys.modules
    assert example.ANSWER == 42
    sys.modules.pop("deferred_example").ANSWER = 43
    assert example.ANSWER == 43


def test_a_missing_library_fails_at_its_first_use():
    absent = lazy.module("no_such_library")
    with pytest.raises(ImportError):
        absent.call()


def test_opening_the_library_loads_no_slow_module():
    script = "import sys; from lodemap import Lodemap; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    slow = {"numpy", "tree_sitter", "re2", "typer", "mcp", "lodemap.context_builder", "lodemap.index.resolve"}
    assert "lodemap.facade" in loaded.stdout.split()
    assert not slow & set(loaded.stdout.split())


@pytest.mark.parametrize("name", [name for name in lodemap.__all__ if not name.endswith("Error")])
def test_the_annotations_of_public_methods_can_be_evaluated(name):
    """`inspect.signature` fails on an annotation that names a type which only type checkers import."""
    for method, function in inspect.getmembers(getattr(lodemap, name), inspect.isfunction):
        if method == "__init__" or not method.startswith("_"):
            assert inspect.signature(function).parameters
