"""Protobuf and GraphQL. Their syntax is small enough for a scan, which needs no grammar."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.facts import Definition
from lodemap.parsers.language import Language, Schema, SchemaLookup
from lodemap.parsers.languages.schemas import naming
from lodemap.parsers.literals import C_COMMENTS, HASH_COMMENT
from lodemap.parsers.scan import Scan

if TYPE_CHECKING:
    from lodemap.parsers.languages.schemas import graphql as _graphql
    from lodemap.parsers.languages.schemas import protobuf as _protobuf
    from lodemap.parsers.languages.schemas import selections as _selections
else:
    _graphql = lazy.module("lodemap.parsers.languages.schemas.graphql")
    _protobuf = lazy.module("lodemap.parsers.languages.schemas.protobuf")
    _selections = lazy.module("lodemap.parsers.languages.schemas.selections")


def _scan_protobuf(source: bytes) -> Scan:
    return _protobuf.scan(source)


def _scan_graphql(source: bytes) -> Scan:
    return _graphql.scan(source)


def _selected(text: bytes, definition: Definition, defined: SchemaLookup) -> Iterable[tuple[int, bool]]:
    return _selections.uses(text, definition, defined)


LANGUAGES = (
    Language(
        "protobuf",
        extensions=(".proto",),
        literals=C_COMMENTS,
        scan=_scan_protobuf,
        rules="schemas",
        bare_members="always",
        global_names=True,
        imports_files=True,
        closed_scope=True,
        schema=Schema(naming.protobuf_implementers, naming.protobuf_generated),
    ),
    Language(
        "graphql",
        extensions=(".graphql", ".graphqls", ".gql"),
        literals=(HASH_COMMENT,),
        scan=_scan_graphql,
        rules="schemas",
        global_names=True,
        open_types=True,
        imports_files=True,
        closed_scope=True,
        schema=Schema(naming.graphql_implementers, naming.graphql_generated, _selected),
    ),
)
