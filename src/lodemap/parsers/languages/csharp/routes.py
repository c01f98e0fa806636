"""The routes of ASP.NET Core: attributes on controllers, and minimal APIs."""

from lodemap.parsers.routing.framework import ANY, Endpoint, Framework, Group, verbs
from lodemap.parsers.routing.syntax import Syntax

SYNTAX = Syntax(
    calls={"invocation_expression", "object_creation_expression", "attribute"},
    arguments={"argument_list", "attribute_argument_list"},
    strings={"string_literal", "verbatim_string_literal", "interpolated_string_expression"},
    members={"member_access_expression", "qualified_name"},
    holes={"interpolation"},
    joins={"binary_expression"},
    lists={"initializer_expression", "collection_expression"},
    pairs={"argument", "attribute_argument"},
    functions={"lambda_expression", "method_declaration", "local_function_statement"},
    wrappers={
        "parenthesized_expression",
        "await_expression",
        "implicit_array_creation_expression",
        "array_creation_expression",
        "collection_element",
        "expression_element",
    },
    annotations={"attribute"},
)


def _tokens(owner: str, member: str) -> dict[str, str]:
    """The standard notation has already rewritten `[controller]` and `[action]` as parameters."""
    return {"{controller}": owner.removesuffix("Controller"), "{action}": member.removesuffix("Async")}


_ATTRIBUTES = verbs(lambda method: f"Http{method.capitalize()}") | {"Route": ANY}
_MAPS = verbs(lambda method: f"Map{method.capitalize()}")

_CONTROLLERS = Framework(
    "ASP.NET's controllers",
    markers=tuple(_ATTRIBUTES),
    sign=r"[\[,]\s*(?:Http[A-Z]|Route\()",
    endpoints=(Endpoint(_ATTRIBUTES, (0, "template"), is_annotation=True),),
    groups=(Group("Route|RoutePrefix", (0, "template")),),
    absolute=("/", "~/"),
    needs_path=True,
    tokens=_tokens,
)

_MINIMAL_APIS = Framework(
    "ASP.NET's minimal APIs",
    markers=(*_MAPS, "MapMethods"),
    sign=r"\.Map[A-Z]",
    endpoints=(Endpoint(_MAPS, (0, "pattern")), Endpoint({"MapMethods": ""}, methods=(1,))),
    groups=(Group("MapGroup", (0, "prefix")),),
)

FRAMEWORKS = (_CONTROLLERS, _MINIMAL_APIS)
