from lodemap.parsers.language import Language
from lodemap.parsers.literals import C_COMMENTS

LANGUAGES = (
    Language(
        "scala",
        extensions=(".scala", ".sc", ".sbt", ".mill"),
        literals=C_COMMENTS,
        grammar=("tree_sitter_scala", "language"),
        queries=("scala/scala.scm",),
        self_names=("this",),
        super_names=("super",),
        bare_members="always",
        overloads=True,
    ),
)
