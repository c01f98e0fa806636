import re
from collections.abc import Iterator

from lodemap.parsers.language import ImportClause
from lodemap.parsers.languages.java import JVM
from lodemap.parsers.literals import C_COMMENTS

_NOISE = r"^import|//.*|/\*[\s\S]*?\*/|`|\b_root_\."
_CLAUSE = r"([^\s,{][^,{]*+)(?:\{([^}]*+))?"


def _split_import(statement: str) -> Iterator[ImportClause]:
    """Read `import a.{B, C => D, _}, e.*` in the syntax of Scala 2 or 3."""
    for path, selectors in re.findall(_CLAUSE, re.sub(_NOISE, "", statement).replace("}", "},")):
        prefix, _, last = path.rpartition(".")
        for selector in (selectors or last).split(",") if prefix else ():
            name, *alias = re.split(r"\s*=>\s*|\s+as\s+", selector.strip())
            if name in ("_", "*") or name.partition(" ")[0] == "given":
                yield ImportClause(prefix, "*")
            elif name and alias != ["_"]:
                yield ImportClause(f"{prefix}.{name}", "", "".join(alias))


LANGUAGES = (
    JVM._replace(
        name="scala",
        extensions=(".scala", ".sc", ".sbt", ".mill"),
        literals=C_COMMENTS,
        grammar=("tree_sitter_scala", "language"),
        queries=("scala/scala.scm",),
        split_import=_split_import,
        constructors=("apply",),
        new_skips_constructors=True,
        functions_apart=False,
        # A class and its companion object then count as parts of one type.
        open_types=True,
        hides_inherited=True,
        variadic_mark="*",
        extension_blocks=True,
        chained_packages=True,
        untyped=("Any", "AnyRef"),
        element_callbacks=("foreach", "map", "flatMap", "filter", "filterNot", "exists", "forall", "find"),
        transparent_calls=("copy", "filter", "filterNot", "toList", "toSeq"),
    ),
)
