from lodemap.parsers.language import Language
from lodemap.parsers.literals import C_COMMENTS

LANGUAGES = (
    Language(
        "go",
        extensions=(".go",),
        literals=(*C_COMMENTS, rb"`[^`]*+`?"),
        grammar=("tree_sitter_go", "language"),
        queries=("go/go.scm",),
        lexical_uses=True,
        rules="go",
        capitals_export=True,
        import_group_lines=("import (", ")"),
        test_files=r".*_test\.go",
        open_types=True,
        structural=True,
        comma_ok=True,
        conditional_files=True,
        closed_scope=True,
        casts=("new", "make"),
    ),
)
