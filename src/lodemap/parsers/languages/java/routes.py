"""The routes of Spring and of JAX-RS."""

from lodemap.parsers.routing.framework import ANY, Endpoint, Framework, Group, verbs
from lodemap.parsers.routing.syntax import Syntax

SYNTAX = Syntax(
    calls={"method_invocation", "annotation", "marker_annotation"},
    arguments={"argument_list", "annotation_argument_list"},
    strings={"string_literal"},
    members={"field_access", "scoped_identifier"},
    joins={"binary_expression"},
    lists={"element_value_array_initializer"},
    pairs={"element_value_pair"},
    functions={"lambda_expression", "method_declaration"},
    wrappers={"parenthesized_expression"},
    annotations={"annotation", "marker_annotation"},
)

_PATH = (0, "value", "path")
_MAPPINGS = verbs(lambda method: f"{method.capitalize()}Mapping") | {"RequestMapping": ANY}

_SPRING = Framework(
    "Spring",
    markers=tuple(_MAPPINGS),
    # A Feign client has the same annotations, but calls the routes.
    sign=r"(?s)\A(?!.*@FeignClient).*Mapping\b",
    endpoints=(Endpoint(_MAPPINGS, _PATH, methods=("method",), is_annotation=True),),
    groups=(Group("RequestMapping", _PATH),),
)

_JAX_RS = Framework(
    "JAX-RS",
    markers=("/rs", "Produces"),
    sign=r"\.ws\.rs\.",
    endpoints=(Endpoint(verbs(str.upper) | {"Path": ""}, _PATH, is_annotation=True),),
    groups=(Group("Path", _PATH),),
)

FRAMEWORKS = (_SPRING, _JAX_RS)
