"""Formats that are recognised and searched as text, but have no parser."""

from lodemap.parsers.language import Language

PLAIN_FORMATS = (
    Language("cmake", (".cmake",), ("CMakeLists.txt",)),
    Language("css", (".css", ".scss", ".sass", ".less"), may_be_minified=True),
    Language("csv", (".csv", ".tsv")),
    Language("dockerfile", (".dockerfile",), ("Dockerfile", "Containerfile")),
    Language("gettext", (".po", ".pot")),
    Language(
        "html",
        (".html", ".htm", ".xhtml", ".jinja", ".jinja2", ".j2", ".hbs"),
        variants=("angular", "ejs", "erb"),
        may_be_minified=True,
    ),
    Language("ini", (".ini", ".cfg", ".conf", ".properties"), (".editorconfig",), key_layout="sectioned"),
    Language(
        "json",
        (".json", ".jsonc", ".json5", ".jsonl", ".geojson"),
        may_be_minified=True,
        key_layout="bracketed",
    ),
    Language("make", (".mk",), ("Makefile", "GNUmakefile")),
    Language("rst", (".rst",)),
    # Qt's translations are XML, with TypeScript's extension.
    Language("linguist", (".ts",), claims=lambda head: head.lstrip().startswith((b"<?xml", b"<!DOCTYPE TS"))),
    Language("toml", (".toml",), key_layout="sectioned"),
    Language(
        "xml",
        (".xml", ".xsd", ".xsl", ".svg", ".plist", ".csproj"),
        variants=("mybatis",),
        may_be_minified=True,
    ),
    Language("yaml", (".yaml", ".yml"), key_layout="indented"),
)
