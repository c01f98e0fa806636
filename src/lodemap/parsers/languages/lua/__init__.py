from lodemap.parsers.language import Language

LANGUAGES = (
    Language(
        "lua",
        extensions=(".lua", ".rockspec"),
        grammar=("tree_sitter_lua", "language"),
        queries=("lua/lua.scm",),
        line_comment="--",
        indented_blocks=True,
        interpreters=("lua", "luajit"),
        capitals_are_constants=True,
        self_names=("self",),
    ),
)
