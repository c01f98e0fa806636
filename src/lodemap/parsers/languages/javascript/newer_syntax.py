"""Valid code that the grammars cannot read, rewritten in place to something that they can."""

import re

from lodemap.parsers.source_text import blank

_COMMENT = rb"//[^\n]*+|/\*.*?\*/"
_VARIANCE = re.compile(rb"(?:[<,]|\*/)(?:\s|//[^\n]*+)*+((?:in out|in|out) )(?=[A-Z_])")
_CLASS_ATTRIBUTE = re.compile(rb"""class=(?<=\sclass=)(?=[{"'])""")
_ESCAPED_BACKTICK = re.compile(rb"\\\\|(\\`)")
_TYPE_EXPORT = re.compile(rb"export (type )\*")
_USING = re.compile(rb"using(?<![\w$.]using)(?= [\w$]++(?: ?[=:]| of ))")
_TAG_TYPE = re.compile(rb"<(?<=\w<)(?!/)(?:[^`$<>{}]|<[^`$<>]*+>|\{[^`${}]*+\}){1,500}+>(?=`)")
_TYPE_NAME = re.compile(rb"(?<![\w.])[A-Z]\w*+")
_LINE_OF_TYPE_PARAMETERS = re.compile(rb"\n[ \t]+<[^ /]")
_UNENDED_MEMBER = re.compile(
    rb"""%b|(?<!=)[\w\]>)}"'](?=\s)(?:\s(?!<)|%b)*+([ \t])<(?![ /=<])""" % (_COMMENT, _COMMENT), re.S
)
_FLOW_SIGN = re.compile(
    rb"(?:: |<|=> |= )(\?)(?=[\w({$])|\{(\|)(?=[\s\w+|])|[\s\w,>|](\|)(?=\})"
    rb"|(?:^ *|[{|,] )([+])(?=\w++\??:)|^import (typeof) |^(?:export )?(opaque) (?=type )"
    rb"|(\.\.\.)(?=\s*+\})|(?<=opaque )type \w++(: \w++)",
    re.M,
)


def without_flow_signs(source: bytes) -> bytes:
    """Blanks the marks that Flow has and TypeScript lacks, as in `?T`, `{| |}` and `+field`."""
    if b"flow" not in source[:4000]:
        return source
    result = bytearray(source)
    for match in _FLOW_SIGN.finditer(source):
        start, end = match.span(match.lastindex or 0)
        result[start:end] = b" " * (end - start)
    return bytes(result)


def with_plain_attributes(source: bytes) -> bytes:
    """Renames the JSX attribute `class`, which reads as the keyword."""
    return _CLASS_ATTRIBUTE.sub(b"klass=", source)


def without_modifiers(source: bytes) -> bytes:
    """Blanks the `in` and `out` of type parameters, the `type` of `export type *`, and escaped backticks.

    A `using` declaration becomes a `const`, and the type arguments of a template's tag become a call.
    """
    source = _TAG_TYPE.sub(_as_arguments, source) if b">`" in source else source
    result = bytearray(_USING.sub(b"const", source).replace(b"await const ", b"      const "))
    for pattern in (_VARIANCE, _TYPE_EXPORT, _ESCAPED_BACKTICK):
        for match in pattern.finditer(source):
            if match[1]:
                result[match.start(1) : match.end(1)] = b" " * len(match[1])
    return bytes(result)


def _as_arguments(types: re.Match[bytes]) -> bytes:
    """Turns `<{ a: A }>` into `(     A, )`, which keeps the names of the types."""
    result = bytearray(blank(types[0]))
    for name in _TYPE_NAME.finditer(types[0]):
        if types[0][name.end()] != ord("\n"):
            result[name.start() : name.end() + 1] = name[0] + b","
    return b"(%b)" % bytes(result[1:-1])


def with_member_ends(source: bytes) -> bytes:
    """Also ends each member before a generic call signature: `A` then `<B>(b: B)` would read as `A<B>`."""
    result = bytearray(without_modifiers(source))
    if _LINE_OF_TYPE_PARAMETERS.search(source):
        for match in _UNENDED_MEMBER.finditer(source):
            if match[1] and b"\n" in match[0]:
                result[match.start(1)] = ord(";")
    return bytes(result)
