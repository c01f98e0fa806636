from lodemap.parsers.language import Language
from lodemap.parsers.literals import C_COMMENTS

JVM = Language(
    "jvm",
    family="jvm",
    self_names=("this",),
    super_names=("super",),
    bare_members="always",
    global_names=True,
    flat_packages=True,
    overloads=True,
    functions_apart=True,
)
"""What Java and Kotlin have in common."""

LANGUAGES = (
    JVM._replace(
        name="java",
        extensions=(".java",),
        literals=C_COMMENTS,
        grammar=("tree_sitter_java", "language"),
        queries=("java/java.scm",),
        lexical_uses=True,
        closed_scope=True,
        inferred_types=("var",),
        element_calls=("get", "getFirst", "getLast", "orElse", "orElseThrow", "peek", "poll", "pop", "next"),
        element_callbacks=("forEach", "ifPresent", "map", "flatMap", "filter", "anyMatch", "removeIf"),
        transparent_calls=("stream", "values", "iterator", "filter", "findFirst", "Companion", "INSTANCE"),
    ),
)
