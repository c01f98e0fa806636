"""The names that code gives a schema's definitions. A pattern is a string for `spelt`."""

import re
from collections.abc import Iterable

from lodemap.parsers.facts import Definition

_WORD = r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+"
_RPC = "{name} {camel} {snake}"
_MESSAGE = "{name} {nested} {nested}Schema"
_PROTOBUF_GENERATED = {
    "struct": _MESSAGE,
    "enum": _MESSAGE,
    "interface": "{name} {name}Client {name}Server {name}Handler {name}Stub {name}BlockingStub {name}Servicer"
    " {name}Base {name}ImplBase {name}Grpc New{name}Client New{name}Handler Register{name}Server"
    " Unimplemented{name}Server add_{name}Servicer_to_server",
    "method": _RPC + " {name}Async",
    "field": "{name} {camel} {Pascal} Get{Pascal} get{Pascal} set{Pascal} has{Pascal} add{Pascal}"
    " get{Pascal}List addAll{Pascal}",
    "constant": "{name} {nested} {outer}_{name}",
}
_GRAPHQL_FIELD = "{name} {Pascal} {Go} {snake} get{Pascal}"
_GRAPHQL_GENERATED = {
    "query": "{Pascal}Document {Pascal}GQL {Pascal}Query use{Pascal}Query use{Pascal}LazyQuery"
    " use{Pascal}SuspenseQuery",
    "mutation": "{Pascal}Document {Pascal}GQL {Pascal}Mutation use{Pascal}Mutation",
    "subscription": "{Pascal}Document {Pascal}GQL {Pascal}Subscription use{Pascal}Subscription",
    "fragment": "{Pascal}Fragment {Pascal}FragmentDoc",
    "field": "{name} {Pascal} {Go}",
    **dict.fromkeys(("struct", "interface", "enum", "union"), "{name}"),
}


def spelt(patterns: str, definition: Definition) -> list[str]:
    """Fill in patterns that are separated by spaces. In `A.B.c`, `nested` is `A_B_c` and `outer` is `A`."""
    words, path = re.findall(_WORD, definition.name), definition.qualified_name.split(".")
    pascal = "".join(
        word.capitalize() if definition.name.isupper() else word[0].upper() + word[1:] for word in words
    )
    forms = {
        "name": definition.name,
        "Pascal": pascal,
        "Go": re.sub(r"(Id|Url|Uri|Uuid|Api)(?![a-z])", lambda word: word[0].upper(), pascal),
        "camel": pascal[:1].lower() + pascal[1:],
        "snake": "_".join(words).lower(),
        "nested": "_".join(path),
        "outer": "_".join(path[:-2]),
    }
    return list(dict.fromkeys(filter(None, (pattern.format_map(forms) for pattern in patterns.split()))))


def protobuf_generated(definition: Definition) -> Iterable[str]:
    return spelt(_PROTOBUF_GENERATED.get(definition.kind, ""), definition)


def protobuf_implementers(definition: Definition) -> Iterable[str]:
    return spelt(_RPC if definition.kind == "method" else "", definition)


def graphql_generated(definition: Definition) -> Iterable[str]:
    return spelt(_GRAPHQL_GENERATED.get(definition.kind, ""), definition)


def graphql_implementers(definition: Definition) -> Iterable[str]:
    if definition.kind in ("field", "method"):
        return spelt(_GRAPHQL_FIELD + " resolve_{snake}", definition)
    is_type = definition.kind in ("struct", "interface", "enum", "union")
    return spelt("{name} {name}Type {name}Resolver {camel}Resolver" if is_type else "", definition)
