from lodemap.parsers.language import Language

LANGUAGES = (
    Language(
        "dart",
        extensions=(".dart",),
        grammar=("tree_sitter_dart", "language"),
        queries=("dart/dart.scm",),
    ),
)
