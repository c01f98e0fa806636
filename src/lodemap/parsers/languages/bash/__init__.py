from lodemap.parsers.language import Language

LANGUAGES = (
    Language(
        "bash",
        extensions=(".sh", ".bash", ".bats", ".ksh", ".zsh", ".command"),
        grammar=("tree_sitter_bash", "language"),
        queries=("bash/bash.scm",),
        line_comment="#",
        indented_blocks=True,
        file_names=(".bashrc", ".bash_profile", ".profile", ".bash_aliases", ".zshrc"),
        interpreters=("sh", "bash", "dash", "ksh", "zsh", "bats"),
        capitals_are_constants=True,
    ),
)
