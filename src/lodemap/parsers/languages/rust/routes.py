"""The routes of axum and of actix-web."""

from lodemap.parsers.routing.framework import Endpoint, Framework, Group, Mount, verbs
from lodemap.parsers.routing.syntax import Syntax

SYNTAX = Syntax(
    calls={"call_expression", "attribute"},
    arguments={"arguments", "token_tree"},
    strings={"string_literal", "raw_string_literal"},
    members={"field_expression", "scoped_identifier"},
    lists={"array_expression"},
    functions={"function_item", "closure_expression"},
    wrappers={
        "parenthesized_expression",
        "reference_expression",
        "await_expression",
        "try_expression",
        "generic_function",
    },
    annotations={"attribute"},
    returns={"return_expression"},
    returns_last=True,
)

_AXUM_AND_ACTIX = Framework(
    "axum or actix-web",
    markers=("/axum", "/actix", "axum", "actix_web"),
    sign=r"\.(?:route|nest|merge|service|configure)\(|#\[(?:get|post|put|patch|delete)\(",
    endpoints=(Endpoint({"route": ""}, handler_verbs=(0, ".to")), Endpoint(verbs(), is_annotation=True)),
    groups=(Group("scope|resource", (0,)),),
    mounts=(
        Mount(("nest", "nest_service"), (1,), (0,)),
        Mount(("merge", "service", "configure"), (0,)),
    ),
)

FRAMEWORKS = (_AXUM_AND_ACTIX,)
