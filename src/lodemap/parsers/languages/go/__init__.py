from lodemap.parsers.language import Language

LANGUAGES = (
    Language(
        "go",
        extensions=(".go",),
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
