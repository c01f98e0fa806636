"""The routes of Express and the routers that imitate it, of Nest, and of Next."""

import re
from collections.abc import Iterator

from lodemap.parsers.routing.framework import (
    ANY,
    METHODS,
    Declaration,
    Endpoint,
    Framework,
    Group,
    Mount,
    verbs,
)
from lodemap.parsers.routing.syntax import Code, Syntax

SYNTAX = Syntax(
    calls={"call_expression", "new_expression"},
    arguments={"arguments"},
    strings={"string", "template_string", "regex"},
    patterns={"regex"},
    members={"member_expression"},
    holes={"template_substitution"},
    joins={"binary_expression"},
    lists={"array", "object"},
    pairs={"pair"},
    functions={"arrow_function", "function_expression", "function_declaration", "method_definition"},
    wrappers={
        "parenthesized_expression",
        "await_expression",
        "as_expression",
        "satisfies_expression",
        "non_null_expression",
    },
    annotations={"decorator"},
    loops={"for_in_statement"},
)

_EXPRESS = Framework(
    "Express",
    markers=("/express", "/fastify", "/hono", "/koa"),
    sign=r"""\.(?:get|post|put|patch|delete|head|options|all|route)\b(?:<.*>)?\(\s*(?:\[?\s*["'`][/*$]|/\^?\\/|\{|\w[\w.]*\s*[,+])"""
    r"|\.(?:use|register)\(",
    endpoints=(
        Endpoint(verbs() | {"all": ANY}, trailer=r"(?i)err(?:or)?s?_?handler|handleErr"),
        Endpoint({"route": ""}, ("url",), ("handler",), ("method",)),
    ),
    groups=(
        Group("express|Router|[fF]astify|Hono|Koa|KoaRouter", ("prefix",)),
        Group("basePath", (0,)),
        Group("route", (0,), is_single=True),
    ),
    mounts=(
        Mount(("use", "route"), (-1,), (0,)),
        Mount(("register",), (0,), ("prefix",)),
    ),
    routers=r"(?i)(?:.*\.)?(?:\w*app|fastify|\w*router|\w*routes?)",
)

_NEST = Framework(
    "Nest",
    markers=("/nestjs",),
    sign=r"@Controller\(|\.setGlobalPrefix\(",
    endpoints=(Endpoint(verbs(str.capitalize) | {"All": ANY, "Sse": "GET"}, is_annotation=True),),
    groups=(Group("Controller", ("path", 0)),),
    root_prefix=("setGlobalPrefix",),
)

_NEXT_FILES = r"(?:^|/)(?:app/(?P<app>(?:.*/)?)(?P<file>route|page)|pages/(?P<page>.*))\.[jt]sx?$"
_EXPORTED_METHOD = re.compile(
    rb"^export\s+(?:(?:async\s+)?function|const|let)\s+(\w+)|^export\s+(?:const\s+)?\{([^}]*)\}", re.M
)
_DEFAULT_EXPORT = re.compile(rb"^export\s+default\s+(?:async\s+)?(?:(?:function|class)\s+(?=\w))?(\S)", re.M)


def _next_routes(code: Code) -> Iterator[Declaration]:
    """A file's place is its path. Folders in brackets or after `@` only organise, and `_` hides."""
    if not (place := re.search(_NEXT_FILES, code.path)):
        return
    parts = (place["app"] or place["page"] or "").split("/")
    if any(part.startswith("_") for part in parts):
        return
    parts = parts[:-1] if place["page"] and parts[-1] == "index" else parts
    path = "/" + "/".join(part for part in parts if not re.fullmatch(r"\(.*\)|@.*|", part))
    if place["file"] == "route":
        for export in _EXPORTED_METHOD.finditer(code.source):
            start, end = export.span(export.lastindex or 0)
            for name in re.compile(rb"(?:(\w+)\s+as\s+)?(\w+)").finditer(code.source, start, end):
                if (method := name[2].decode()) in METHODS:
                    handler = code.at(*name.span(1 if name[1] else 2))
                    yield Declaration(handler, (method,), path, handler)
    elif default := _DEFAULT_EXPORT.search(code.source):
        value = code.at(*default.span(1))
        handler = [value, *(each for each in value.around() if each.start == value.start)][-1]
        is_api = bool(place["page"]) and path.startswith("/api/")
        yield Declaration(handler, (ANY if is_api else "GET",), path, handler)


_NEXT = Framework("Next", markers=("/next",), sign="export", read=_next_routes, paths=_NEXT_FILES)
# These files are routes by their form alone, in a tree that may import nothing from Next.
_NEXT_HANDLERS = _NEXT._replace(
    name="Next's handlers", markers=(), paths=r"(?:^|/)(?:app/(?:.*/)?route|pages/api/.*)\.[jt]s$"
)

FRAMEWORKS = (_EXPRESS, _NEST, _NEXT, _NEXT_HANDLERS)
