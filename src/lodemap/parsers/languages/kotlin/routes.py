"""Kotlin has the web frameworks of Java, in its own syntax."""

from lodemap.parsers.languages.java import routes as java
from lodemap.parsers.routing.syntax import Syntax

SYNTAX = Syntax(
    calls={"call_expression", "constructor_invocation", "annotation"},
    arguments={"value_arguments"},
    strings={"string_literal"},
    members={"navigation_expression"},
    holes={"interpolation"},
    joins={"binary_expression"},
    lists={"collection_literal"},
    pairs={"value_argument"},
    functions={"annotated_lambda", "function_declaration"},
    wrappers={"parenthesized_expression"},
    annotations={"annotation"},
)

FRAMEWORKS = java.FRAMEWORKS
