from lodemap.parsers.language import Language
from lodemap.parsers.literals import C_COMMENTS, HASH_COMMENT, HEREDOC

LANGUAGES = (
    Language(
        "hcl",
        extensions=(".tf", ".hcl", ".tfvars", ".tofu", ".nomad"),
        literals=(*C_COMMENTS, HASH_COMMENT, HEREDOC),
        grammar=("tree_sitter_hcl", "language"),
        queries=("hcl/hcl.scm",),
        line_comment="#",
    ),
)
