from lodemap.parsers.language import Language

LANGUAGES = (
    Language(
        "haskell",
        extensions=(".hs",),
        grammar=("tree_sitter_haskell", "language"),
        queries=("haskell/haskell.scm",),
        line_comment="--",
        indented_blocks=True,
        has_clauses=True,
    ),
)
