from lodemap.parsers.language import Language

LANGUAGES = (
    Language(
        "haskell",
        extensions=(".hs",),
        grammar=("tree_sitter_haskell", "language"),
        queries=("haskell/haskell.scm",),
        has_clauses=True,
    ),
)
