from lodemap.parsers.language import Language

LANGUAGES = (
    Language(
        "scala",
        extensions=(".scala", ".sc", ".sbt", ".mill"),
        grammar=("tree_sitter_scala", "language"),
        queries=("scala/scala.scm",),
        self_names=("this",),
        super_names=("super",),
        bare_members="always",
        overloads=True,
    ),
)
