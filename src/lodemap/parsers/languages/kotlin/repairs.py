"""Rewrites the forms of valid Kotlin that make the grammar lose a class or its members."""

import re

from lodemap.parsers.source_text import blank

_MAX_LINE = 300

# The grammar wants a line break or a semicolon after a body's last member.
_ONE_LINE_BODY = re.compile(
    rb"^[ \t]*+(?:[@\w]++ ){0,6}?(?:class|interface|object) [^{\n]*+\{[^\n]*[^\s{;](?= \}$) ", re.M
)
# The grammar reads the body after `: Base by field` as a lambda.
_DELEGATE = re.compile(rb" by (?!lazy\b)[\w.]++(?:\([^()\n]*+\))?(?= \{)")
_PROPERTY = re.compile(rb"[ \t]*(?:[@\w:]+ )*va[lr] ")
# The grammar ends a class at the line break before `private constructor(`.
_CONSTRUCTOR_BELOW = re.compile(
    rb"(class \w++(?:<[^\n{(]{1,200}>)?)"
    rb"(\n\s*+(?:(?:@[\w.]++(?:\([^()\n]*+\))?|\w++)\s++){0,6}?constructor)\("
)
# At the top level, it may read `@A enum class B` as one expression. An annotation on lines of its own
# becomes the statement `!A`; after one on the same line, `open` is a modifier that it does recognise.
_ANNOTATION_ALONE = re.compile(
    rb'^@(?=[\w.]++(?:\((?:[^()"]++|"[^"\n]*+"|\([^()]*+\)){0,200}+\))?[ \t]*+(?://.*)?$)', re.M
)
_SOFT_MODIFIER = re.compile(
    rb"^(@[\w.]++(?:\([^()\n]*+\))? )(enum|annotation|data|value|expect|actual)(?= )", re.M
)
# The grammar takes this name for a keyword everywhere.
_DYNAMIC = re.compile(rb"dynamic(?<!\wdynamic)(?=\??\.)")
# These are common in Kotlin 2, and exact rewrites keep more than the general recovery would.
_CONTEXT = re.compile(rb"^([ \t]*+)context(\(\s*+\w++:(?:[^()]|\([^()]{0,200}+\)){0,600}+\))", re.M)
_DOLLARS = re.compile(rb'(?<=[\s(=])\${2,9}(?="(?:""|[^\s),]))')
_BACKING_FIELD = re.compile(rb"^([ \t]++)(field:[^=\n]++)", re.M)


def repair(source: bytes) -> bytes:
    source = _ONE_LINE_BODY.sub(lambda line: line[0][:-1] + b";", source)
    source = _DELEGATE.sub(_without_delegate, source)
    source = _CONSTRUCTOR_BELOW.sub(_with_bracket_above, source)
    source = _ANNOTATION_ALONE.sub(b"!", source)
    source = _SOFT_MODIFIER.sub(lambda head: head[1] + b"open".ljust(len(head[2])), source)
    source = _CONTEXT.sub(_as_annotation, source)
    source = _DOLLARS.sub(_blanked, source)
    source = _BACKING_FIELD.sub(lambda line: line[1] + blank(line[2]), source)
    return _DYNAMIC.sub(b"Dynamic", source)


def _as_annotation(context: re.Match[bytes]) -> bytes:
    """`context(log: Log)` becomes `@ontext(log= Log)`, which stays a part of the declaration below."""
    return (
        context[1] + b"@ontext" + re.sub(rb"<[^=]*?>+(?=[?,)])|\?", _blanked, context[2].replace(b":", b"="))
    )


def _blanked(match: re.Match[bytes]) -> bytes:
    return blank(match[0])


def _without_delegate(clause: re.Match[bytes]) -> bytes:
    line = clause.string[max(clause.start() - _MAX_LINE, 0) : clause.start()].rpartition(b"\n")[2]
    return clause[0] if _PROPERTY.match(line) else blank(clause[0])


def _with_bracket_above(head: re.Match[bytes]) -> bytes:
    """Only blanks move, so every name keeps its offset and its line."""
    is_member = re.search(rb"\b(?:fun|val|var|class)\b", head[2])
    return head[0] if is_member else head[1] + b"(" + blank(head[2])
