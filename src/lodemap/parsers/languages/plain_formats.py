"""Formats that are recognised and searched as text, but have no parser."""

from lodemap.parsers.language import Language
from lodemap.parsers.literals import (
    C_COMMENTS,
    HASH_COMMENT,
)

PLAIN_FORMATS = (
    Language("cmake", (".cmake",), ("CMakeLists.txt",)),
    Language("css", (".css", ".scss", ".sass", ".less"), may_be_minified=True),
    Language("csv", (".csv", ".tsv")),
    Language("dockerfile", (".dockerfile",), ("Dockerfile", "Containerfile")),
    Language("gettext", (".po", ".pot")),
    Language("graphql", (".graphql", ".gql"), literals=(HASH_COMMENT,)),
    Language(
        "html",
        (".html", ".htm", ".xhtml", ".jinja", ".jinja2", ".j2", ".hbs", ".ejs", ".erb"),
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
    Language("protobuf", (".proto",), literals=C_COMMENTS),
    Language("rst", (".rst",)),
    Language("toml", (".toml",), key_layout="sectioned"),
    Language("xml", (".xml", ".xsd", ".xsl", ".svg", ".plist", ".csproj"), may_be_minified=True),
    Language("yaml", (".yaml", ".yml"), key_layout="indented"),
)
