"""MyBatis mappers: XML that names a Java interface, its methods, and the types and fields of its results."""

import re

from lodemap.parsers.language import Language
from lodemap.parsers.scan import Scan, Span

_MAPPER = rb"<mapper\s++namespace\s*+="
_TAG = rb"""(?s)<!--.*?(?:-->|\Z)|<(/?)(\w++)((?:[^<>"']|"[^"<]*+"|'[^'<]*+')*+)>"""
_ATTRIBUTE = rb"""(?<!\w)(\w++)\s*+=\s*+["']([\w.$]++)["']"""
_STATEMENTS = (b"select", b"insert", b"update", b"delete")
_MAPPINGS = (b"resultMap", b"association", b"collection")
_ELEMENT_TYPES = (b"ofType", b"type", b"javaType")
_USES = (*_ELEMENT_TYPES, b"resultType", b"parameterType", b"typeHandler", b"resultMap", b"extends", b"refid")
_KINDS = {b"resultMap": "mapping", b"sql": "fragment"}
"""The elements that are symbols. A statement is not one: it is a use of the method that it implements."""


def _is_mapper(head: bytes) -> bool:
    return re.search(_MAPPER, head) is not None


def _scan(source: bytes) -> Scan:
    found, attribute = Scan(source), re.compile(_ATTRIBUTE)
    mapper: Span | None = None
    mapped: list[Span | None] = []
    opened: tuple[int, Span] | None = None

    def member(name: Span | None, owner: Span | None) -> None:
        if name and owner and b"." not in source[slice(*name)]:
            found.marks["reference"].append(name)
            found.add("key.member", name, of=owner)

    for tag in re.finditer(_TAG, source):
        if not tag[2] or tag[1]:
            if tag[2] in _MAPPINGS:
                del mapped[-1:]
            if tag[2] in _KINDS and opened:
                found.add(f"definition.{_KINDS[tag[2]]}", (opened[0], tag.end()), name=opened[1])
                opened = None
            continue
        values = {each[1]: each.span(2) for each in attribute.finditer(source, *tag.span(3))}
        for start, end in (values[each] for each in _USES if each in values):
            found.refer(start, source[start:end])
        if tag[2] == b"mapper" and (mapper := values.get(b"namespace")):
            found.add("import", mapper, module=mapper)
            found.refer(mapper[0], source[slice(*mapper)])
        if tag[2] in _KINDS and b"id" in values:
            opened = tag.start(), values[b"id"]
        member(values.get(b"id" if tag[2] in _STATEMENTS else b"select"), mapper)
        member(values.get(b"property"), mapped[-1] if mapped else None)
        if tag[2] in _MAPPINGS and not tag[3].endswith(b"/"):
            mapped.append(next((values[each] for each in _ELEMENT_TYPES if each in values), None))
    return found


LANGUAGES = (
    Language(
        "mybatis",
        shared_extensions=(".xml",),
        claims=_is_mapper,
        scan=_scan,
        family="jvm",
        global_names=True,
        flat_packages=True,
    ),
)
