from lodemap.parsers.language import Language
from lodemap.parsers.literals import C_COMMENTS

LANGUAGES = (
    Language(
        "zig",
        extensions=(".zig",),
        literals=(*C_COMMENTS, rb"\\\\.*"),
        grammar=("tree_sitter_zig", "language"),
        queries=("zig/zig.scm",),
    ),
)
