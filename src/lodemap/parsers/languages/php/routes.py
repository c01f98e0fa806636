"""The routes of Laravel, and Symfony's attributes."""

import re
from collections.abc import Iterator

from lodemap.parsers.routing.framework import (
    ANY,
    Action,
    Declaration,
    Endpoint,
    Framework,
    Group,
    Mount,
    verbs,
)
from lodemap.parsers.routing.inflection import singular
from lodemap.parsers.routing.syntax import Code, Expression, Syntax

SYNTAX = Syntax(
    calls={
        "function_call_expression",
        "member_call_expression",
        "scoped_call_expression",
        "object_creation_expression",
        "attribute",
    },
    arguments={"arguments"},
    strings={"string", "encapsed_string"},
    members={"class_constant_access_expression", "member_access_expression"},
    holes={"variable_name", "member_access_expression"},
    joins={"binary_expression"},
    lists={"array_creation_expression"},
    pairs={"argument", "array_element_initializer"},
    functions={"anonymous_function", "arrow_function", "function_definition", "method_declaration"},
    wrappers={"parenthesized_expression"},
    annotations={"attribute"},
    includes={"require_expression", "require_once_expression", "include_expression"},
    loops={"foreach_statement"},
    index_first=True,
)

_VERBS = verbs() | {"any": ANY, "match": "", "view": "GET", "redirect": ANY, "permanentRedirect": ANY}
_PAGES = (Action("create", "GET", "create"), Action("edit", "GET", "{id}/edit"))
_API = (
    Action("index", "GET", ""),
    Action("store", "POST", ""),
    Action("show", "GET", "{id}"),
    Action("update", "PUT", "{id}"),
    Action("update", "PATCH", "{id}"),
    Action("destroy", "DELETE", "{id}"),
)
_RESOURCES = {
    "resource": _API + _PAGES,
    "apiResource": _API,
    "resources": _API + _PAGES,
    "apiResources": _API,
}
_FACADE = r"\\?(?:\w+\\)*Route|\$router"


def _laravel_routes(code: Code) -> Iterator[Declaration]:
    for call in code.calls({*_VERBS, *_RESOURCES}):
        if not re.fullmatch(_FACADE, list(call.receivers())[-1].text) or not call.items:
            continue
        if call.name in _VERBS:
            yield from _single(call)
        elif call.items[0].is_list:
            for name, controller in call.items[0].pairs:
                yield from _resource(call, name.literal, controller)
        elif len(call.items) > 1:
            yield from _resource(call, call.items[0].literal, call.items[1])


def _single(call: Expression) -> Iterator[Declaration]:
    first = int(call.name == "match")
    if path := call.argument((first,)):
        methods = (call.items[0] if first else _VERBS[call.name],)
        action = None if call.name.endswith(("view", "edirect")) else call.argument(("uses", first + 1))
        name = "".join(call.literals((".name", "as")))
        yield Declaration(call, methods, path, *_handler(call, action), name=_named(call, name))


def _handler(call: Expression, action: Expression | None) -> tuple[Expression | str, str]:
    """The class and method of `[A::class, 'b']`, `'A@b'`, `A::class`, or `'b'` in a controller's group."""
    if not action or action.is_function:
        return action or "", ""
    if action.is_list and len(action.items) == 2:
        return _class(action.items[0]), action.items[1].literal
    if "@" in action.literal:
        owner, _, member = action.literal.replace("\\", ".").partition("@")
        return owner, member
    controllers = [each.items[0] for each in _settings(call, "controller") if each.items]
    if action.is_string and controllers:
        return _class(controllers[0]), action.literal
    return action.receiver or _class(action), "__invoke"


def _class(named: Expression) -> Expression | str:
    return named.literal.replace("\\", ".") if named.is_string else named.receiver or named


def _settings(call: Expression, name: str) -> list[Expression]:
    """The calls of a name in the chains of the groups around a route, innermost first."""
    groups = (each for each in call.around() if each.is_call and each.name == "group")
    return [each for group in groups for each in group.receivers() if each.is_call and each.name == name]


def _named(call: Expression, name: str) -> str:
    starts = [start for each in reversed(_settings(call, "name")) for start in each.literals((0,))]
    return "".join([*starts, name]) if name else ""


def _resource(call: Expression, name: str, controller: Expression) -> Iterator[Declaration]:
    """`albums.songs` nests songs below one album, and `admin/albums` has a prefix."""
    folder, _, name = name.rpartition("/")
    *parents, own = name.split(".")
    only, left_out = call.literals((".only", "only")), call.literals((".except", "except"))
    is_shallow = any(each.name == "shallow" for each in call.chained())
    for action in _RESOURCES[call.name]:
        if action.member in (only or [action.member]) and action.member not in left_out:
            above = [] if is_shallow and "{id}" in action.path else parents
            path = "/".join([folder, *(f"{each}/{_parameter(each)}" for each in above), own, action.path])
            yield Declaration(
                call,
                (action.method,),
                path.replace("{id}", _parameter(own)),
                _class(controller),
                action.member,
                _named(call, ".".join([*above, own, action.member])),
            )


def _parameter(resource: str) -> str:
    return f"{{{singular(resource).replace('-', '_')}}}"


_LARAVEL = Framework(
    "Laravel",
    markers=("Route",),
    sign=r"Route::|\$router->",
    groups=(Group("prefix", (0,)), Group("group", ("prefix",))),
    mounts=(
        Mount(
            ("group", "require", "require_once", "include"), (-1,), child_text=r"[^{]*\.php", names_file=True
        ),
    ),
    read=_laravel_routes,
    words=("Route", "$router", "router"),
    facade=_FACADE,
    file_prefixes={"routes/api.php": "api"},
    controllers=r"Controllers?\b",
    named_links=r"""(?<![\w>])(?:to_|redirect\(\)->)?route\(\s*["']([\w.-]+)["']""",
)


def _imported_folders(text: str) -> Iterator[tuple[str, str]]:
    """The entries of Symfony's YAML that import a folder of controllers."""
    for entry in re.split(r"(?m)^(?=\S)", text):
        folder = re.search(r"""(?m)^\s+resource:\s*(?:path:\s*)?["']?(\.[^\s"'*{]*)""", entry)
        prefix = re.search(r"""(?m)^\s+prefix:[ \t]*["']?([^\s"']*)""", entry)
        if folder:
            yield folder[1], prefix[1] if prefix else ""


_SYMFONY = Framework(
    "Symfony",
    markers=("Route",),
    sign=r"#\[Route\(",
    endpoints=(
        Endpoint({"Route": ANY}, (0, "path"), methods=("methods",), name=("name",), is_annotation=True),
    ),
    groups=(Group("Route", (0, "path")),),
    settings=("routes.yaml", "routing.yml", "attributes.yaml", "annotations.yaml"),
    read_settings=_imported_folders,
    keeps_slash=True,
    named_links=r"""\b(?:path|url|generateUrl|redirectToRoute)\(\s*["']([\w.-]+)["']""",
)

FRAMEWORKS = (_LARAVEL, _SYMFONY)
