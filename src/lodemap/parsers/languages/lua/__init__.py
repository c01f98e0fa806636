from lodemap.parsers.language import Language
from lodemap.parsers.literals import DASH_COMMENT

LANGUAGES = (
    Language(
        "lua",
        extensions=(".lua", ".rockspec"),
        literals=(rb"(?:--)?\[=*+\[[\s\S]*?(?:\]=?\]|\Z)", DASH_COMMENT),
        grammar=("tree_sitter_lua", "language"),
        queries=("lua/lua.scm",),
        line_comment="--",
        indented_blocks=True,
        interpreters=("lua", "luajit"),
        capitals_are_constants=True,
        self_names=("self",),
    ),
)
