from lodemap.parsers.language import Language
from lodemap.parsers.literals import BLOCK_COMMENT, DASH_COMMENT

LANGUAGES = (
    Language(
        "haskell",
        extensions=(".hs",),
        literals=(DASH_COMMENT, BLOCK_COMMENT),
        grammar=("tree_sitter_haskell", "language"),
        queries=("haskell/haskell.scm",),
        line_comment="--",
        indented_blocks=True,
        has_clauses=True,
    ),
)
