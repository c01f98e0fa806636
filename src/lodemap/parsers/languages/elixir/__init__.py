from lodemap.parsers.language import Language
from lodemap.parsers.literals import BACKTICK_STRING, HASH_COMMENT, HEREDOC, PERCENT_STRING

LANGUAGES = (
    Language(
        "elixir",
        extensions=(".ex", ".exs"),
        literals=(HASH_COMMENT, HEREDOC, BACKTICK_STRING, PERCENT_STRING),
        grammar=("tree_sitter_elixir", "language"),
        queries=("elixir/elixir.scm",),
        line_comment="#",
        indented_blocks=True,
        interpreters=("elixir",),
        has_clauses=True,
    ),
)
