"""Print the calls of a crate as rust-analyzer resolves them, in the form that `harness.py` describes.

    python bench/oracles/rust_oracle.py ROOT --library RUST_SRC/library --registry FOLDER_OF_CRATES

It needs no network: dependencies come from a folder of unpacked crates, such as Debian's
/usr/share/cargo/registry. Code that `cfg` switches off has no answer. Recall counts functions.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote, urlparse

from lodemap.workspace import toml

_CALLED = re.compile(r"\b\w+(?=\s*(?:::<.*>)?[({]|!|::<)")
_FUNCTION = re.compile(r"\bfn\s+$")


def project(root, library, registry):
    """The crate with all of its features, its integration tests, and the dependencies in `registry`."""
    manifest = toml.loads((root / "Cargo.toml").read_text())
    tables = [manifest, *manifest.get("target", {}).values()]
    names = sorted({name for table in tables for name in table.get("dependencies", {})})
    crates, dependencies = [], []

    def add(folder, file, member):
        features = toml.loads((folder / "Cargo.toml").read_text()).get("features", {})
        flags = [f'feature="{name}"' for name in (*features, *names)] + ["test"] * member
        edition = manifest["package"].get("edition", "2015") if member else "2018"
        crate = {"root_module": str(file), "edition": edition, "cfg": flags, "is_workspace_member": member}
        crates.append(crate | {"display_name": folder.name, "deps": list(dependencies) if member else []})

    def offer(name):
        dependencies.append({"crate": len(crates) - 1, "name": name.replace("-", "_")})

    for name in names:
        for folder in sorted(registry.glob(f"{name}-[0-9]*"))[-1:]:
            add(folder, folder / "src/lib.rs", False)
            offer(name)
    add(root, root / "src/lib.rs", True)
    offer(manifest["package"]["name"])
    for test in sorted(root.glob("tests/*.rs")):
        add(root, test, True)
    return {"sysroot_src": str(library), "crates": crates}


class Dump:
    """An LSIF dump. A place is a path and a range's row, first column and end column."""

    def __init__(self, entries):
        documents, ranges, self._edges, self._items, self._ids = {}, {}, {}, defaultdict(list), {}
        for entry in entries:
            match entry["label"]:
                case "document":
                    documents[entry["id"]] = Path(unquote(urlparse(entry["uri"]).path))
                case "range":
                    start, end = entry["start"], entry["end"]
                    ranges[entry["id"]] = (start["line"], start["character"], end["character"])
                case "contains":
                    self._ids.update(
                        {(documents[entry["outV"]], *ranges[each]): each for each in entry["inVs"]}
                    )
                case "next" | "textDocument/definition":
                    self._edges[entry["outV"]] = entry["inV"]
                case "item":
                    document = documents[entry["document"]]
                    self._items[entry["outV"]] += [(document, *ranges[each]) for each in entry["inVs"]]
        self.lines = {path: path.read_text().split("\n") for path in documents.values()}

    def definitions(self, place):
        """None where rust-analyzer does not know the name."""
        symbol = self._edges.get(self._ids.get(place))
        return None if symbol is None else self._items.get(self._edges.get(symbol), [])


def calls_in(dump, root, path):
    for row, text in enumerate(dump.lines[path]):
        for name in _CALLED.finditer(text):
            if _FUNCTION.search(text, 0, name.start()):
                continue
            definitions = dump.definitions((path, row, *name.span()))
            inside = [each for each in definitions or () if each[0].is_relative_to(root)]
            targets = [
                {
                    "path": file.relative_to(root).as_posix(),
                    "line": at + 1,
                    "name": dump.lines[file][at][start:end],
                }
                for file, at, start, end in inside
            ]
            is_function = any(
                _FUNCTION.search(dump.lines[file][at], 0, start) for file, at, start, _ in inside
            )
            is_called = (
                bool(re.match(r"\s*(?:::<.*>)?\(", text[name.end() :])) and "//" not in text[: name.start()]
            )
            call = {"line": row + 1, "name": name[0], "declared": is_function and is_called}
            if name[0] == "Self" and targets:
                # It leads to the `impl` line, and not on to the type.
                yield call | {"name": targets[0]["name"].partition("<")[0], "targets": None}
            else:
                yield call | {"targets": None if definitions is None else targets}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--library", type=Path, required=True, help="the standard library's source")
    parser.add_argument("--registry", type=Path, required=True)
    options = parser.parse_args()
    root = options.root.resolve()
    with tempfile.TemporaryDirectory() as folder:
        described = project(root, options.library.resolve(), options.registry.resolve())
        Path(folder, "rust-project.json").write_text(json.dumps(described))
        output = subprocess.run(["rust-analyzer", "lsif", folder], stdout=subprocess.PIPE, check=True).stdout
    dump = Dump(map(json.loads, output.splitlines()))
    paths = sorted(path for path in dump.lines if path.is_relative_to(root))
    calls = {path.relative_to(root).as_posix(): list(calls_in(dump, root, path)) for path in paths}
    print(json.dumps({"calls": calls}))


if __name__ == "__main__":
    main()
