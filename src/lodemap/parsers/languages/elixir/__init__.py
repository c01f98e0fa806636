from lodemap.parsers.language import Language

LANGUAGES = (
    Language(
        "elixir",
        extensions=(".ex", ".exs"),
        grammar=("tree_sitter_elixir", "language"),
        queries=("elixir/elixir.scm",),
        line_comment="#",
        indented_blocks=True,
        interpreters=("elixir",),
        has_clauses=True,
    ),
)
