import re
from collections.abc import Iterator

from lodemap.parsers.language import Accessor, ImportClause, Language
from lodemap.parsers.literals import C_COMMENTS, HASH_COMMENT, HEREDOC

_LARAVEL = (
    Accessor("*", "scope*", ("method",)),
    *(Accessor(f"dispatch{how}", "handle", ("method",)) for how in ("", "Sync", "If", "Unless")),
)


def _split_import(statement: str) -> Iterator[ImportClause]:
    if statement[:3].lower() == "use":
        yield from _used_names(statement)
    elif path := _included_path(statement):
        yield ImportClause(path, "*")


def _used_names(statement: str) -> Iterator[ImportClause]:
    code = re.sub(r"(?is)^use|\b(?:function|const)\s|/\*.*?(?:\*/|$)|(?://|#)[^\n]*", " ", statement)
    prefix, _, names = code.rpartition("{")
    for name, alias in re.findall(r"(?i)([\w\\]+)(?:\s+as\s+(\w+))?", names):
        yield ImportClause((prefix.strip() + name).lstrip("\\"), alias=alias)


def _included_path(statement: str) -> str:
    """The path in `require 'a.php'` or `require dirname(__DIR__) . '/a.php'`; none if it is computed."""
    match = re.fullmatch(r"""(?s)\w++[\s(]*+([^"'$]*+)["']([^"'$]++)["'][\s)]*+""", statement)
    if not match:
        return ""
    base, path = match.groups()
    if not re.search("__DIR__|__FILE__", base):
        return "" if base else path
    levels = re.search(r",\s*(\d)", base)
    steps = base.count("dirname") - base.count("__FILE__") + (int(levels[1]) - 1 if levels else 0)
    return ("../" * steps or "./") + path.lstrip("/")


LANGUAGES = (
    Language(
        "php",
        extensions=(".php", ".phtml", ".php3", ".php4", ".php5", ".php7", ".php8", ".phps", ".ctp"),
        shared_extensions=(".inc", ".module", ".install", ".theme", ".profile", ".engine", ".test"),
        claims=lambda head: b"<?php" in head,
        variants=("blade",),
        interpreters=("php",),
        literals=(*C_COMMENTS, HASH_COMMENT, HEREDOC),
        key_layout="returned_array",
        grammar=("tree_sitter_php", "language_php"),
        queries=("php/php.scm",),
        split_import=_split_import,
        rules="php",
        manifests=("composer.json",),
        self_names=("$this", "self", "static"),
        super_names=("parent",),
        constructors=("__construct",),
        functions_apart=True,
        accessors=_LARAVEL,
        ignores_case=True,
        locals_outlive_blocks=True,
        injectors=("app", "resolve", "make", "get", "createMock", "createStub", "mock"),
        global_names=True,
    ),
)
