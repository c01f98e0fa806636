import re

from lodemap.parsers.language import Accessor, Language
from lodemap.parsers.literals import C_COMMENTS

_RECORD_PATTERN = rb"(?:case|instanceof)\s++[A-Za-z][\w.]*+\s*+\([\w\s.,<>?()\[\]]{0,400}"
_QUALIFIER_DOT = rb"\.(?=(?:\w++\.)*+[A-Z]\w*+\s*+\()"
_GETTER = Accessor(
    "get*", "*", ("field", "constant"), r"@(?:lombok\.)?(?:Data|Getter|Value(?!\(\"))\b", "value"
)
_SETTER = Accessor("set*", "*", ("field",), r"@(?:lombok\.)?(?:Data|Setter)\b", "owner")
# A builder is taken for the type that it builds, and so each of its steps returns that type.
_BUILDER = Accessor("*", "*", ("field", "property"), r"@(?:lombok\.)?(?:Super)?Builder\b", "owner")
_LOMBOK = (
    _GETTER,
    _GETTER._replace(name="is*"),
    _GETTER._replace(name="is*", source="is*"),
    _SETTER,
    _SETTER._replace(source="is*"),
    Accessor("with*", "*", ("field", "property"), r"@(?:lombok\.)?With\b", "owner"),
    _BUILDER,
    *(
        Accessor(name, "", ("class", "record"), _BUILDER.marker, "owner")
        for name in ("builder", "toBuilder", "build")
    ),
)


def _join_pattern_names(source: bytes) -> bytes:
    """Makes one word of the name in `case Outer.Record(...)`, which the grammar would read as a call."""
    return re.sub(_RECORD_PATTERN, lambda pattern: re.sub(_QUALIFIER_DOT, b"_", pattern[0]), source)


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
    injectors=("getBean", "getInstance", "get", "mock", "mockk", "spy"),
)
"""What Java and Kotlin have in common."""

LANGUAGES = (
    JVM._replace(
        name="java",
        extensions=(".java",),
        literals=C_COMMENTS,
        grammar=("tree_sitter_java", "language"),
        queries=("java/java.scm",),
        prepare=_join_pattern_names,
        lexical_uses=True,
        accessors=_LOMBOK,
        closed_scope=True,
        inferred_types=("var",),
        element_calls=("get", "getFirst", "getLast", "orElse", "orElseThrow", "peek", "poll", "pop", "next"),
        element_callbacks=("forEach", "ifPresent", "map", "flatMap", "filter", "anyMatch", "removeIf"),
        transparent_calls=("stream", "values", "iterator", "filter", "findFirst", "Companion", "INSTANCE"),
    ),
)
