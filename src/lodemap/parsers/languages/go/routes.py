"""The routes of net/http, gorilla/mux, chi, gin, echo and fiber, which share most of their calls."""

from lodemap.parsers.routing.framework import ANY, Endpoint, Framework, Group, Mount, verbs
from lodemap.parsers.routing.syntax import Syntax

SYNTAX = Syntax(
    calls={"call_expression"},
    arguments={"argument_list"},
    strings={"interpreted_string_literal", "raw_string_literal"},
    members={"selector_expression"},
    joins={"binary_expression"},
    lists={"literal_value"},
    pairs={"keyed_element"},
    functions={"func_literal", "function_declaration", "method_declaration"},
    wrappers={
        "parenthesized_expression",
        "unary_expression",
        "composite_literal",
        "literal_element",
        "expression_list",
    },
    loops={"range_clause"},
    index_first=True,
)

_IMPORTS_ECHO = r'"github\.com/labstack/echo(?:/v\d+)?"'

_ROUTERS = Framework(
    "Go",
    markers=("/http", "/gin", "/chi", "/mux", "/fiber"),
    sign=rf"(?s)\A(?!.*{_IMPORTS_ECHO}).*(?:"
    r"\.(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any|Handle|HandleFunc|HandlerFunc|Mount|Route|MethodFunc|StripPrefix)\("
    r'|\.(?:Get|Post|Put|Patch|Delete|Head|Options|Match|Method|Group)\((?:"/|\[\]|func|[\w.]+\s*[,+]))',
    endpoints=(
        Endpoint(verbs(str.upper) | verbs(str.capitalize) | {"Any": ANY}),
        Endpoint({"Handle": ANY, "HandleFunc": ANY}, (-2,), methods=(".Methods", -3)),
        Endpoint({"Match": "", "Method": "", "MethodFunc": ""}, (1,), methods=(0,)),
        Endpoint({"HandlerFunc": ANY, "Handler": ANY}, (), methods=(".Methods",)),
    ),
    groups=(Group("Group|Route|PathPrefix|Path", (0,)), Group("NewRouter|NewServeMux|NewMux")),
    mounts=(
        Mount(("Mount", "Route", "Group"), (-1,), (0,)),
        Mount(("StripPrefix",), (1,), (0,)),
    ),
    routers=r"(?i)(?:.*\.)?(?:[reg]|app|api|\w*(?:mux|router|routes?|group|engine))",
)

# Echo takes middleware after the handler, where the others take it before.
_ECHO = _ROUTERS._replace(
    name="Echo",
    markers=("/echo",),
    sign=_IMPORTS_ECHO,
    endpoints=(
        Endpoint(verbs(str.upper) | {"Any": ANY}, handler=(1,)),
        Endpoint({"Match": ""}, (1,), (2,), (0,)),
    ),
    mounts=(),
)

FRAMEWORKS = (_ROUTERS, _ECHO)
