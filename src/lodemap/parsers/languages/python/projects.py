"""Where a project's importable code is, as its build backend and its tools are told."""

import ast
import configparser
import posixpath
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from lodemap.parsers.manifests import Table, list_at, table_at, text_at, texts_at
from lodemap.parsers.modules import join
from lodemap.parsers.tree import FileTree
from lodemap.workspace import toml

type Mount = tuple[str, str]
"""A dotted name and its folder or file. The empty name makes the folder part of the search path."""

# The keys under `tool` that name folders of the search path.
_FOLDER_SETTINGS = (
    "setuptools packages find where",
    "pdm build package-dir",
    "pdm package-dir",
    "uv build-backend module-root",
    "maturin python-source",
    "hatch build dev-mode-dirs",
    "hatch build targets wheel dev-mode-dirs",
    "pytest pythonpath",
    "pytest ini_options pythonpath",
    "mypy mypy_path",
    "pyright extraPaths",
    "basedpyright extraPaths",
    "ty environment root",
    "ty environment extra-paths",
)
_INI_FILES = ("setup.cfg", "pytest.ini", ".pytest.ini", "tox.ini", "mypy.ini", ".mypy.ini")
_INI_FOLDER_SETTINGS = (
    ("options.packages.find", "where"),
    ("pytest", "pythonpath"),
    ("tool:pytest", "pythonpath"),
    ("mypy", "mypy_path"),
)
_REQUIREMENT = re.compile(r"[\w.-]+")
_MAX_SCRIPT_LENGTH = 200_000


class Project(NamedTuple):
    name: str
    """The name of its distribution, normalised."""
    folders: list[str]
    """What it adds to the search path, besides its own folder."""
    mounts: dict[str, str]
    """The packages and modules that the project maps explicitly: paths without a suffix, by dotted name."""
    requires: frozenset[str]
    """The normalised names of its dependencies."""


def read_project(tree: FileTree, folder: str) -> Project:
    def text(name: str) -> str:
        return tree.text(join(folder, name)) if tree.has(join(folder, name)) else ""

    settings, script = _toml(text("pyproject.toml")), setup_arguments(text("setup.py"))
    inis = {name: read_ini(text(name)) for name in _INI_FILES}
    name = _normalised(
        text_at(settings, "project", "name")
        or text_at(settings, "tool", "poetry", "name")
        or text_at(script, "name")
        or text_at(inis["setup.cfg"], "metadata", "name")
    )
    stated = [
        *_pyproject_mounts(table_at(settings, "tool")),
        *_pyproject_mounts(_toml(text("pytest.toml")) | {"hatch": _toml(text("hatch.toml"))}),
        *_setuptools_mounts(table_at(script, "package_dir"), texts_at(script, "py_modules")),
        *(("", each) for each in texts_at(script, "where")),
        *(mount for ini in inis.values() for mount in _ini_mounts(ini)),
        ("", "src"),
        # Every backend that finds code by itself takes a module with the name of the project.
        *([(name, name)] if name and tree.has(join(folder, f"{name}.py")) else ()),
    ]
    placed = [(dotted, join(folder, path.replace("\\", "/")).removesuffix(".py")) for dotted, path in stated]
    folders = dict.fromkeys(
        path for dotted, path in placed if not dotted and (not path or tree.is_folder(path))
    )
    mounts = {dotted: path for dotted, path in reversed(placed) if dotted}
    return Project(name, list(folders), mounts, frozenset(map(_normalised, _requirements(settings))))


def _pyproject_mounts(tool: Table) -> Iterator[Mount]:
    setuptools = table_at(tool, "setuptools")
    yield from _setuptools_mounts(table_at(setuptools, "package-dir"), texts_at(setuptools, "py-modules"))
    for keys in _FOLDER_SETTINGS:
        yield from (("", each) for value in texts_at(tool, *keys.split()) for each in _folder_list(value))
    hatch = table_at(tool, "hatch", "build")
    yield from _hatch_mounts(hatch | table_at(hatch, "targets", "wheel"))
    for package in list_at(tool, "poetry", "packages"):
        origin, included = text_at(package, "from"), text_at(package, "include").partition("*")[0].strip("/")
        if not text_at(package, "to"):
            yield "", origin
        if included:
            yield _dotted(join(text_at(package, "to"), included)), join(origin, included)
    for name in (*texts_at(tool, "flit", "module", "name"), *texts_at(tool, "flit", "metadata", "module")):
        yield name, name.replace(".", "/")
    yield from (
        (posixpath.basename(each), each) for each in texts_at(tool, "scikit-build", "wheel", "packages")
    )
    if "scikit-build" in tool:
        yield "", "python"


def _setuptools_mounts(package_dir: Table, modules: list[str]) -> Iterator[Mount]:
    yield from ((name, folder) for name, folder in package_dir.items() if isinstance(folder, str))
    yield from ((name, join(text_at(package_dir, ""), name.replace(".", "/"))) for name in modules)


def _hatch_mounts(target: Table) -> Iterator[Mount]:
    """`sources` rewrites the start of a path, and each of `packages` loses all but its last part."""
    yield from (("", each) for each in texts_at(target, "sources"))
    for key in ("sources", "force-include"):
        moves = table_at(target, key)
        yield from ((_dotted(text_at(moves, origin)), origin.lstrip("/")) for origin in moves)
    packages = (each.strip("/") for each in texts_at(target, "packages"))
    yield from ((_dotted(posixpath.basename(each)), each) for each in packages)
    modules = (*texts_at(target, "only-include"), *texts_at(target, "include"))
    yield from ((_dotted(each), each.lstrip("/")) for each in modules if each.endswith(".py"))


def _ini_mounts(ini: Table) -> Iterator[Mount]:
    entries = (each.rpartition("=") for each in re.split(r"[\n,]", text_at(ini, "options", "package_dir")))
    package_dir = {name.strip(): folder.strip() for name, _, folder in entries if folder.strip()}
    yield from _setuptools_mounts(package_dir, _folder_list(text_at(ini, "options", "py_modules")))
    yield from (("", each) for keys in _INI_FOLDER_SETTINGS for each in _folder_list(text_at(ini, *keys)))


def _requirements(settings: Table) -> Iterator[str]:
    groups = (table_at(settings, "project", "optional-dependencies"), table_at(settings, "dependency-groups"))
    listed = [each for group in groups for key in group for each in texts_at(group, key)]
    for requirement in (*texts_at(settings, "project", "dependencies"), *listed):
        yield from _REQUIREMENT.findall(requirement)[:1]
    yield from table_at(settings, "tool", "poetry", "dependencies")
    yield from table_at(settings, "tool", "uv", "sources")


def setup_arguments(text: str) -> Table:
    """The literal arguments of `setup` in a script, with the folder of `find_packages` under `where`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(text if len(text) <= _MAX_SCRIPT_LENGTH else "")))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return {}
    assignments = (node for node in nodes if isinstance(node, ast.Assign))
    constants = {to.id: node.value for node in assignments for to in node.targets if isinstance(to, ast.Name)}

    def literal(node: ast.expr | None, depth: int = 3) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if depth:
                return literal(constants.get(name), depth - 1)
            case ast.List(items) | ast.Tuple(items) if depth:
                return [literal(item, depth - 1) for item in items]
            case ast.Dict(keys, values) if depth:
                pairs = ((literal(key, 0), value) for key, value in zip(keys, values, strict=True))
                return {key: literal(value, depth - 1) for key, value in pairs if isinstance(key, str)}
            case ast.Call(ast.Name("dict"), _, keywords) if depth:
                return {each.arg: literal(each.value, depth - 1) for each in keywords if each.arg}
        return None

    found: Table = {}
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        function = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        if function in ("find_packages", "find_namespace_packages") and call.args:
            found["where"] = literal(call.args[0])
        if function in ("setup", "find_packages", "find_namespace_packages"):
            for each in call.keywords:
                found |= {each.arg: literal(each.value)} if each.arg else table_at(literal(each.value, 4))
    return found


def _toml(text: str) -> Table:
    try:
        return toml.loads(text)
    except toml.TomlError:
        return {}


def read_ini(text: str) -> Table:
    if not text:
        return {}
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    try:
        parser.read_string(text)
    except configparser.Error:
        return {}
    return {name: {key.replace("-", "_"): value for key, value in parser[name].items()} for name in parser}


def _folder_list(value: str) -> list[str]:
    return re.findall(r"[^\s,:]+", value.replace("$MYPY_CONFIG_FILE_DIR", "."))


def _dotted(path: str) -> str:
    return join("", path.strip("/")).removesuffix(".py").replace("/", ".")


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()
