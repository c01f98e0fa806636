from lodemap.parsers.language import Language

LANGUAGES = (
    Language(
        "hcl",
        extensions=(".tf", ".hcl", ".tfvars", ".tofu", ".nomad"),
        grammar=("tree_sitter_hcl", "language"),
        queries=("hcl/hcl.scm",),
        line_comment="#",
    ),
)
