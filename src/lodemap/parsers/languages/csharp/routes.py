"""The routes of ASP.NET Core: controllers, by attribute and by convention, and minimal APIs."""

import re
from collections.abc import Iterator

from lodemap.parsers.routing.framework import ANY, Declaration, Endpoint, Framework, Group, verbs
from lodemap.parsers.routing.syntax import Code, Syntax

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
    loops={"foreach_statement"},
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

_ATTRIBUTE_LISTS = rb"(?<![\w\]])(?P<attributes>(?:\[[^\n]{0,300}?\]\s*+){0,12}+)"
_CLASS_OR_ACTION = re.compile(
    _ATTRIBUTE_LISTS + rb"(?P<public>public) (?:(?:async|virtual|sealed|partial) )*+"
    rb"(?:class (?P<class>\w+)|[\w<]*Result\b[\w<>?]* (?P<action>\w+)\()"
)


def _conventional_routes(code: Code) -> Iterator[Declaration]:
    """`{controller=Home}/{action=Index}/{id?}`, for the actions that no attribute gives a path."""
    controller = area = ""
    for found in _CLASS_OR_ACTION.finditer(code.source):
        attributes = found["attributes"].decode()
        has_path = re.search(r"""\b(?:Route|Http\w+)\(\s*["$@]|NonAction""", attributes)
        if found["class"]:
            name = found["class"].decode()
            controller = (
                name.removesuffix("Controller") if name.endswith("Controller") and not has_path else ""
            )
            area = "".join(re.findall(r'Area\("(\w+)', attributes)[:1])
        elif controller and not has_path:
            renamed = re.search(r'ActionName\("(\w+)', attributes)
            action = renamed[1] if renamed else found["action"].decode().removesuffix("Async")
            methods = tuple(
                _ATTRIBUTES[each] for each in re.findall(r"\w+", attributes) if each in _ATTRIBUTES
            )
            paths = [f"{controller}/{action}/{{id?}}"]
            paths += [controller, *[""] * (controller == "Home")] if action == "Index" else []
            for path in paths:
                yield Declaration(code.at(*found.span("public")), methods or (ANY,), f"{area}/{path}")


_CONVENTION = Framework(
    "ASP.NET's conventional routes",
    markers=("MapControllerRoute", "MapDefaultControllerRoute", "UseMvcWithDefaultRoute", "MapRoute"),
    sign="Result",
    read=_conventional_routes,
    paths=r"Controller\.cs$",
)

_MINIMAL_APIS = Framework(
    "ASP.NET's minimal APIs",
    markers=(*_MAPS, "MapMethods"),
    sign=r"\.Map[A-Z]",
    endpoints=(Endpoint(_MAPS, (0, "pattern")), Endpoint({"MapMethods": ""}, methods=(1,))),
    groups=(Group("MapGroup", (0, "prefix")),),
)

FRAMEWORKS = (_CONTROLLERS, _CONVENTION, _MINIMAL_APIS)
