"""The routes of Django with its REST framework, FastAPI and Flask."""

from collections.abc import Iterator

from lodemap.parsers.routing.framework import ANY, Action, Endpoint, Framework, Group, Mount, verbs
from lodemap.parsers.routing.syntax import Code, Expression, Syntax

SYNTAX = Syntax(
    calls={"call"},
    arguments={"argument_list"},
    strings={"string"},
    members={"attribute"},
    holes={"interpolation"},
    joins={"binary_operator", "concatenated_string"},
    lists={"list", "tuple", "set", "dictionary"},
    pairs={"keyword_argument", "pair"},
    functions={"function_definition", "lambda"},
    wrappers={"parenthesized_expression", "await", "list_splat"},
    annotations={"decorator"},
    loops={"for_statement", "for_in_clause"},
)


def _viewset_actions(code: Code) -> Iterator[tuple[Expression, Action]]:
    """The routes of `@action`. `{member}` and an empty name stand for the name of the method."""
    for call in code.calls({"action"}):
        if call.is_annotation and (detail := call.options.get("detail")):
            item = "{id}/" if detail.text == "True" else ""
            path = "".join(call.literals(("url_path",))) or "{member}"
            name = "".join(call.literals(("url_name",)))
            for method in call.literals(("methods", 0)) or ["get"]:
                yield call, Action("", method.upper(), f"{item}{path}/", name)


_INCLUDED = r"(?:\w+\.)*include\(|[\w.]+\.urls$|[\[(]"
_WRITABLE = "ModelViewSet"
_READABLE = "ModelViewSet|ReadOnlyModelViewSet"

_DJANGO = Framework(
    "Django",
    markers=("urlpatterns",),
    words=("urlpatterns", "/urls", "/routers", "router"),
    sign=r"urlpatterns|django\.(?:conf\.)?urls import[^\n]*(?:path|\burl\b|\()|[rR]outer\w*\.register\(",
    endpoints=(
        Endpoint({"path": ANY}, (0, "route"), (1, "view"), name=("name",)),
        Endpoint({"re_path": ANY, "url": ANY}, (0, "route"), (1, "view"), name=("name",), is_regex=True),
        Endpoint(
            {"register": ""},
            (0, "prefix"),
            (1, "viewset"),
            name=(2, "basename"),
            is_regex=True,
            is_resource=True,
        ),
    ),
    mounts=(
        Mount(("path",), (1, "view"), (0, "route"), _INCLUDED),
        Mount(("re_path", "url"), (1, "view"), (0, "route"), _INCLUDED, is_regex=True),
    ),
    groups=(Group(r"\w*Router\w*"),),
    facade=r"(?:django\.)?urls",
    wrappers=("include",),
    file_routes="urlpatterns",
    keeps_slash=True,
    plain_views=r"View|APIView|GenericAPIView|object|\w*Mixin",
    actions=(
        Action("list", "GET", "/", "list", f"{_READABLE}|ListModelMixin"),
        Action("create", "POST", "/", "list", f"{_WRITABLE}|CreateModelMixin"),
        Action("retrieve", "GET", "{id}/", "detail", f"{_READABLE}|RetrieveModelMixin"),
        Action("update", "PUT", "{id}/", "detail", f"{_WRITABLE}|UpdateModelMixin"),
        Action("partial_update", "PATCH", "{id}/", "detail", f"{_WRITABLE}|UpdateModelMixin"),
        Action("destroy", "DELETE", "{id}/", "detail", f"{_WRITABLE}|DestroyModelMixin"),
    ),
    extra_actions=_viewset_actions,
    item_parameter=("lookup_url_kwarg", "lookup_field", "pk"),
    model_field="queryset",
    namespaces=r"""(?:\bapp_name\s*=|\(urlpatterns,)\s*["']([\w-]+)["']""",
    named_links=r"""(?:\b(?:reverse|reverse_lazy|redirect|resolve_url)\(\s*(?:viewname=)?|\{%\s*url\s+)["']([\w:.-]+)["']""",
)

# Flask has `@app.get` too, and a file of handlers need not import either, so they are read as one.
_VERBS = verbs() | {"route": "GET", "api_route": "GET", "websocket": "GET"}
_DECORATORS = Endpoint(
    _VERBS, (0, "path", "rule"), methods=("methods",), name=("name", "endpoint"), is_annotation=True
)

_FLASK_AND_FASTAPI = Framework(
    "Flask or FastAPI",
    markers=("/flask", "/fastapi", "/starlette", "/quart"),
    sign=rf"@[\w.]+\.(?:{'|'.join(_VERBS)})\(|\.(?:include_router|mount|register_blueprint|add_\w+)\(",
    endpoints=(
        _DECORATORS,
        Endpoint(
            {"add_api_route": "GET", "add_route": "GET"},
            (0, "path"),
            (1, "endpoint"),
            ("methods",),
            ("name",),
        ),
        Endpoint({"add_url_rule": "GET"}, (0, "rule"), (2, "view_func"), ("methods",), (1, "endpoint")),
        Endpoint({"add_resource": ANY}, (1,), (0,), name=("endpoint",)),
    ),
    groups=(
        Group(r"\w*Router\w*|FastAPI|Api", ("prefix",)),
        Group(r"\w*Blueprint|Flask|Quart", ("url_prefix",)),
        Group("Namespace", ("path", 0)),
    ),
    mounts=(
        Mount(("include_router",), (0, "router"), ("prefix",)),
        Mount(("mount",), (1, "app"), (0, "path")),
        Mount(("register_blueprint",), (0, "blueprint"), ("url_prefix",), replaces_prefix=True),
        Mount(("add_namespace",), (0,), (1, "path"), replaces_prefix=True),
    ),
    keeps_slash=True,
    plain_views=".*",
    named_links=r"""\burl_(?:path_)?for\(\s*["']\.?([\w.]+)["']""",
    name_separator=".",
    namespaces=r"""Blueprint\(\s*["']([\w-]+)["']""",
    names_handlers=True,
)

FRAMEWORKS = (_DJANGO, _FLASK_AND_FASTAPI)
