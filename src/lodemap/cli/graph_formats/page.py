"""The graph as one web page that needs no network."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from html import escape
from importlib import resources
from string import Template

from lodemap.records import FileGraph, Symbol
from lodemap.workspace.file_roles import Role, role_of

# The scripts share one scope, and each comes after those that it needs in order to load.
_SCRIPTS = (
    "vendor/cytoscape.min.js",
    "assets/tree.js",
    "assets/search.js",
    "assets/sight.js",
    "assets/links.js",
    "assets/layout.js",
    "assets/canvas.js",
    "assets/camera.js",
    "assets/address.js",
    "assets/panel.js",
    "assets/actions.js",
    "assets/pointer.js",
    "assets/keyboard.js",
    "assets/main.js",
)


def html(graph: FileGraph, title: str, symbols: Mapping[str, Sequence[Symbol]]) -> str:
    """The page for a graph of files; `symbols` holds each file's definitions."""
    scripts = [_asset(name) for name in _SCRIPTS]
    return Template(_asset("assets/page.html")).substitute(
        title=escape(title),
        style=_asset("assets/page.css"),
        data=_data(graph, symbols),
        script_hashes=" ".join(map(_policy_hash, scripts)),
        scripts="\n".join(f"<script>{script}</script>" for script in scripts),
    )


def _data(graph: FileGraph, symbols: Mapping[str, Sequence[Symbol]]) -> str:
    number = {path: position for position, path in enumerate(graph.files)}
    data = {
        "files": graph.files,
        "isSource": [
            role_of(path, is_code=True, says_generated=False) is Role.SOURCE for path in graph.files
        ],
        "edges": [(number[source], number[target]) for source, target in graph.edges],
        "cycles": [[number[path] for path in cycle] for cycle in graph.cycles],
        "symbols": [
            [(symbol.qualified_name, symbol.kind, symbol.start_line) for symbol in symbols.get(path, ())]
            for path in graph.files
        ],
    }
    # With no "<" in it, no name can end the element that holds it.
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def _policy_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
