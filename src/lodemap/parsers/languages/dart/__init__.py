import re
from collections.abc import Iterator

from lodemap.parsers.language import ImportClause, Language
from lodemap.parsers.literals import C_COMMENTS

_URI = r"""(?<!== )(['"])([^'"\n]*)\1"""


def _split_import(statement: str) -> Iterator[ImportClause]:
    """Read an `import`, `export` or `part`. A conditional one names a file for each platform."""
    rest = re.sub(_URI, "", statement)
    alias = re.search(r"\bas\s+([\w$]+)", rest)
    shown = re.search(r"\bshow\s+([\w$]+(?:\s*,\s*[\w$]+)*)", rest)
    members = [""] if alias else re.findall(r"[\w$]+", shown[1]) if shown else ["*"]
    for _, uri in re.findall(_URI, statement):
        yield from (ImportClause(uri, member, alias[1] if alias else "") for member in members)


LANGUAGES = (
    Language(
        "dart",
        extensions=(".dart",),
        literals=C_COMMENTS,
        grammar=("tree_sitter_dart", "language"),
        queries=("dart/dart.scm",),
        split_import=_split_import,
        rules="dart",
        self_names=("this",),
        super_names=("super",),
        bare_members="always",
        extension_blocks=True,
        injectors=("read", "watch", "get", "getIt", "find"),
        untyped=("dynamic", "Object"),
        element_calls=("firstWhere", "lastWhere", "singleWhere", "elementAt", "removeAt", "removeLast"),
        element_callbacks=("map", "where", "any", "every", "firstWhere", "firstWhereOrNull", "removeWhere"),
        transparent_types=("Future", "FutureOr"),
        transparent_calls=("where", "toList", "toSet", "reversed", "values"),
        test_files=r".*_test\.dart",
    ),
)
