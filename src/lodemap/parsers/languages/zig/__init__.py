from lodemap.parsers.language import Language

LANGUAGES = (
    Language(
        "zig",
        extensions=(".zig",),
        grammar=("tree_sitter_zig", "language"),
        queries=("zig/zig.scm",),
    ),
)
