from lodemap.parsers.language import Language
from lodemap.parsers.literals import C_COMMENTS

LANGUAGES = (
    Language(
        "dart",
        extensions=(".dart",),
        literals=C_COMMENTS,
        grammar=("tree_sitter_dart", "language"),
        queries=("dart/dart.scm",),
    ),
)
