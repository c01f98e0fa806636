"""How each package manager lays out what it installs: from the name of a module to its files."""

import contextlib
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from lodemap.index.search.installed.stores import Stores, listing
from lodemap.parsers.jsonc import read_jsonc
from lodemap.parsers.languages.javascript.projects.manifests import mapped, strings
from lodemap.parsers.manifests import list_at, table_at, text_at


class Module(NamedTuple):
    entry: Path | None
    """The file that an import of it loads, if there is one."""
    folder: Path | None
    """Where else its names may be defined."""
    suffixes: tuple[str, ...]
    package: str
    """Its package's name and, if that is recorded, version."""


type Locate = Callable[[Stores, str, Path | None], Iterator[Module]]
"""Is given the name of a module and, if a file of a package imports it, that file."""

_PYTHON = (".py", ".pyi")
_NODE = (".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx", ".js", ".mjs", ".cjs", ".jsx")
_NODE_CONDITIONS = {"types", "import", "require", "node", "default"}


def _python(stores: Stores, name: str, importer: Path | None) -> Iterator[Module]:
    if not re.fullmatch(r"[\w.]+", name) or (name.startswith(".") and not importer):
        return
    parts, level = name.lstrip(".").split("."), len(name) - len(name.lstrip("."))
    sites = stores.of_kind("site-packages", "dist-packages", "vendor")
    homes = chain(sites, (home for site in sites for home in _editable_homes(stores, site)))
    for home in importer.parents[level - 1 : level] if importer and level else homes:
        base = home.joinpath(*parts)
        files = [*(base / f"__init__{end}" for end in _PYTHON), *(Path(f"{base}{end}") for end in _PYTHON)]
        entry, folder = next(filter(None, map(stores.file, files)), None), stores.folder(base)
        if entry or (folder and any(each.endswith(_PYTHON) for each in listing(folder))):
            yield Module(entry, folder, _PYTHON, "" if level else _distribution(home, parts[0]))


def _editable_homes(stores: Stores, site: Path) -> Iterator[Path]:
    """The folders that editable installs add: in `.pth` files, or in the finders that setuptools writes."""
    for name in listing(site):
        if name.endswith(".pth"):
            lines = stores.text(site / name).splitlines()
            yield from (site / each.rstrip() for each in lines if not re.match(r"#|import\s|\s*$", each))
        elif name.startswith("__editable__"):
            mapping = "".join(re.findall(r"(?m)^MAPPING\b.*", stores.text(site / name)))
            yield from (Path(each).parent for each in re.findall(r"'\w+': '([^']+)'", mapping))


def _distribution(site: Path, top: str) -> str:
    pattern = re.compile(rf"(?i)(?:py(?:thon_)?)?{top}-(\d[^-]*)\.dist-info")
    return next((f"{top} {found[1]}" for found in map(pattern.fullmatch, listing(site)) if found), top)


def _node(stores: Stores, name: str, importer: Path | None) -> Iterator[Module]:
    if name.startswith("."):
        if importer and (entry := _node_file(stores, importer.parent / name)):
            yield Module(entry, None, _NODE, "")
        return
    if not (found := re.fullmatch(r"((?:@[\w.-]+/)?\w[\w.-]*)((?:/[\w.-]+)*)", name.removeprefix("node:"))):
        return
    package, subpath = found.groups()
    nearest = [folder / "node_modules" for folder in (importer.parents if importer else ())]
    for home in (*nearest, *stores.of_kind("node_modules")):
        types = f"@types/{package.removeprefix('@').replace('/', '__')}"
        own = [_node_package(stores, home, each, subpath) for each in (package, types)]
        # Declarations are shorter than built code, and keep their comments.
        yield from sorted(filter(None, own), key=lambda each: not str(each.entry).endswith(_NODE[:5]))


def _node_package(stores: Stores, home: Path, package: str, subpath: str) -> Module | None:
    if not (folder := stores.folder(home / package)):
        return None
    manifest = _json(stores, folder / "package.json")
    exports = manifest.get("exports")
    by_path = exports if any(key.startswith(".") for key in table_at(exports)) else {".": exports}
    exported = list(mapped(table_at(by_path), f".{subpath}", _NODE_CONDITIONS))
    fields = [] if subpath else [text_at(manifest, key) for key in ("types", "typings", "main", "module")]
    entries = [_node_file(stores, folder / each) for each in (*exported, *fields, f".{subpath}") if each]
    entry = min(filter(None, entries), key=lambda each: not each.name.endswith(_NODE[:3]), default=None)
    label = f"{package} {text_at(manifest, 'version')}".strip()
    return Module(entry, folder, _NODE, label) if entry or not subpath else None


def _node_file(stores: Stores, base: Path) -> Path | None:
    stem = re.sub(r"(?:\.d)?\.[cm]?[jt]sx?$", "", str(base))
    files = (Path(f"{start}{end}") for start in (stem, base / "index") for end in _NODE)
    return next(filter(None, map(stores.file, files)), None)


def _go(stores: Stores, name: str, importer: Path | None) -> Iterator[Module]:
    """In `vendor` or, for the version that `go.mod` requires, in a module cache that the user has allowed."""
    if not re.fullmatch(r"\w[\w.-]*\.\w+(?:/\w[\w.~-]*)+", name):
        return
    manifests = "\n".join(map(stores.snapshot.text, stores.snapshot.files_named("go.mod")))
    required = re.findall(r"(?m)^(?:require)?[ \t]*(\S+) (v\d\S*)", manifests)
    module, version = max(
        (each for each in required if f"{name}/".startswith(f"{each[0]}/")), default=("", "")
    )
    cached = (
        re.sub("[A-Z]", lambda letter: f"!{letter[0].lower()}", f"{module}@{version}") + name[len(module) :]
    )
    for home in stores.of_kind("vendor"):
        if folder := stores.folder(home / name) or stores.folder(home / cached):
            yield Module(None, folder, (".go",), f"{module} {version}".strip() or name)


def _composer(stores: Stores, name: str, importer: Path | None) -> Iterator[Module]:
    """By the PSR-4 prefixes that Composer records."""
    name = re.sub(r"[./]", r"\\", name).strip("\\") + "\\"
    for home in stores.of_kind("vendor"):
        for package in list_at(_json(stores, home / "composer/installed.json"), "packages"):
            for prefix, folders in table_at(package, "autoload", "psr-4").items():
                for each in strings(folders) if prefix and name.startswith(prefix) else ():
                    base = home.joinpath(text_at(package, "name"), each, *name[len(prefix) :].split("\\"))
                    if folder := stores.folder(base):
                        label = f"{text_at(package, 'name')} {text_at(package, 'version')}".strip()
                        yield Module(None, folder, (".php",), label)


def _cargo(stores: Stores, name: str, importer: Path | None) -> Iterator[Module]:
    for home in stores.of_kind("vendor") if name.isidentifier() else ():
        for crate in dict.fromkeys((name, name.replace("_", "-"))):
            if entry := stores.file(home / crate / "src/lib.rs"):
                version = re.findall(r'(?m)^version = "(.+)"', stores.text(home / crate / "Cargo.toml"))
                yield Module(entry, entry.parent, (".rs",), " ".join([crate, *version[:1]]))


def _bundler(stores: Stores, name: str, importer: Path | None) -> Iterator[Module]:
    """A gem is named after its module: `ActiveRecord` is in `activerecord`."""
    for home in stores.of_kind("vendor") if name.isidentifier() else ():
        for gems in (home / "bundle/ruby" / each / "gems" for each in listing(home / "bundle/ruby")):
            for gem, _, version in (each.rpartition("-") for each in reversed(listing(gems))):
                is_meant = re.sub("[_-]", "", gem) == name.lower().replace("_", "")
                if is_meant and (folder := stores.folder(gems / f"{gem}-{version}" / "lib")):
                    yield Module(stores.file(folder / f"{gem}.rb"), folder, (".rb",), f"{gem} {version}")


def _json(stores: Stores, path: Path) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        return read_jsonc(stores.text(path))
    return {}


ECOSYSTEMS: tuple[Locate, ...] = (_python, _node, _go, _composer, _cargo, _bundler)
