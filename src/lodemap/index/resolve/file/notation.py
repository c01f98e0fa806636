"""Parse the text of expressions and types, in the syntax that most languages share.

Only the forms that help to infer a type are understood. Any other text parses as `None`, and a link that
depends on it stays a guess.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

MAX_STEPS = 64
_MAX_TYPE_LENGTH = 600

NAME = r"(?:[@#$]*[^\W\d][\w$]*|\$\d*)"
ARGUMENTS_START = re.compile(r"\s*(?:<[^()]*>)?\(")
"""The text from a called name to its first argument: any type arguments, then the opening bracket."""
_STRING = r"""\"\"\".*?\"\"\"|'''.*?'''|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
_COMMENT = r"//[^\n]*+(?=\n)|/\*.*?\*/|#\s[^\n]*+(?=\n)"
_GAP = rf"(?:\s|\\\n|{_COMMENT})*+"
_PUNCTUATION = re.compile(rf"{_STRING}|{_COMMENT}|=>|->|<-|[][(){{}}<>,|&+]", re.S)
_PREFIX = re.compile(rf"{_GAP}(?:(?:await|try[?!]?|mut|const)\s+|[&*]\s*)*", re.S)
_LITERAL = re.compile(rf"[A-Za-z]{{0,2}}(?:{_STRING})|\d[\w.]*|/[^/\n]+/\w*", re.S)
_HEAD = re.compile(rf"(new\s+)?(::|\\)?({NAME})")
_MEMBER = re.compile(rf"{_GAP}[?!&]*(?:\.|::|->|\\|:(?=\w)){_GAP}({NAME})", re.S)
_SUFFIX = re.compile(r"\s*\.(\d{1,2})\b|\?(?![?:])")
_OPENER = re.compile(r"!*(?:\?\.|::|\.)?(?:([(\[<])| ?(\{))")
_TAIL = re.compile(rf"[?!]*{_GAP}(?:(as[?!]?|satisfies|or|if|\|\||\?\?|\?:)\s+|$)", re.S)
_CHOICE = r"(?<=\s)(?:if|else|or|\|\||\?[?:]?|:)(?=\s)"
_MAY_CHOOSE = re.compile(r"\s(?:else|or|\|\||\?[?:]?)\s")
_CHOICE_TOKENS = re.compile(rf"{_STRING}|{_COMMENT}|(?P<choice>{_CHOICE})|=>|\blambda\b|[][(){{}}]", re.S)
_TYPE_LITERAL = re.compile(r"(?:\[[\w.]*\]|map\[)[^{(]*[\w\]](?=[{(])")
_TYPE_NOISE = re.compile(
    r"(?:\s|[:*&?^|\"]|'\w+\s|'|->|\.\.\.|\\|pub\([\w ]+\)"
    r"|(?:pub|const|mut|dyn|impl|readonly|typeof|struct|enum|union|class"
    r"|final|volatile|in|out|ref|extends|public|private|protected|virtual|some|any)\s)*"
)
_TYPE_PATH = re.compile(rf"{NAME}(?:(?:\.|::|\\){NAME})*")
_CONTAINER = re.compile(r"\[[\w.+*/ -]*\](?=\s*[\w*\[])|(?:<-\s*)?chan\b(?![:.])(?:<-)?|\w+\s+\.\.\.")
_LABEL = re.compile(rf"\s*{NAME}(?:\??:(?!:)|\s+(?=[\w*\[]))")
_SEPARATOR = re.compile(r"\.|::|\\")
_NOTHING = frozenset({"None", "null", "nil", "undefined", "nullptr", "NULL", "void", "never"})


class Op(Enum):
    NAME = auto()
    GLOBAL = auto()
    """A name that starts at the outermost namespace."""
    MEMBER = auto()
    CALL = auto()
    NEW = auto()
    INDEX = auto()
    PLACE = auto()
    """A field of a tuple, as in `a.0`."""
    UNWRAP = auto()
    """The `?` operator, which takes the value out of a wrapper such as `Option`."""
    CAST = auto()
    LITERAL = auto()


class Step(NamedTuple):
    """One operation in a chain such as `a.b(c)`. `text` is a name, a call's arguments, or a type."""

    op: Op
    text: str = ""
    types: str = ""
    """The type arguments of a call."""


class Shape(Enum):
    NAMED = auto()
    SEQUENCE = auto()
    TUPLE = auto()
    CHOICE = auto()
    FUNCTION = auto()
    """Its parts are its parameters, then its result."""


class TypeText(NamedTuple):
    shape: Shape
    names: tuple[str, ...] = ()
    parts: tuple[TypeText | None, ...] = ()


def is_nothing(text: str) -> bool:
    return text.strip() in _NOTHING


def name_parts(text: str) -> list[str]:
    return [part for part in _SEPARATOR.split(text) if part]


@lru_cache(maxsize=4096)
def _short_chain(text: str) -> tuple[Step, ...] | None:
    return _chain(text, 0)


def chain(text: str) -> tuple[Step, ...] | None:
    """The steps of an expression such as `a.b(c)[0]`, from left to right."""
    return _short_chain(text) if len(text) < 100 else _chain(text, 0)


def _chain(text: str, depth: int) -> tuple[Step, ...] | None:
    if text.startswith("<-"):
        channel = _chain(text[2:], depth + 1) if depth < 8 else None
        return channel and (*channel, Step(Op.INDEX))
    steps, at, constructs = _head(text, _end(_PREFIX, text, 0), depth)
    types = ""
    while steps and len(steps) < MAX_STEPS:
        if suffix := _SUFFIX.match(text, at):
            steps.append(Step(Op.PLACE, suffix[1]) if suffix[1] else Step(Op.UNWRAP))
            at = suffix.end()
        elif member := _MEMBER.match(text, at):
            steps.append(Step(Op.MEMBER, member[1]))
            at = member.end()
        elif (opener := _OPENER.match(text, at)) and (at := closing(text, opener.end() - 1)):
            inside, bracket = text[opener.end() : at - 1], opener[0][-1]
            if opener[0] == ".(":
                steps = [Step(Op.CAST, inside)]
            elif bracket == "[":
                steps.append(Step(Op.INDEX, inside))
            elif bracket != "<":
                steps.append(Step(Op.NEW if constructs or bracket == "{" else Op.CALL, inside, types))
                constructs = False
            types = inside if bracket == "<" else ""
        elif at and (tail := _TAIL.match(text, at)):
            if tail[1] and tail[1].startswith("as") and text[tail.end() :] != "const":
                return (Step(Op.CAST, text[tail.end() :].rpartition(" as ")[2]),)
            return (*steps, Step(Op.NEW)) if constructs else tuple(steps)
        else:
            break
    return None


def _head(text: str, at: int, depth: int) -> tuple[list[Step], int, bool]:
    """The first steps of a chain, where they end, and whether they follow `new`."""
    if typed := _TYPE_LITERAL.match(text, at):
        return [Step(Op.CAST, typed[0])], closing(text, typed.end()), False
    if literal := _LITERAL.match(text, at):
        return [Step(Op.LITERAL, literal[0][-1])], literal.end(), False
    if name := _HEAD.match(text, at):
        return [Step(Op.GLOBAL if name[2] else Op.NAME, name[3])], name.end(), bool(name[1])
    if not text.startswith(("(", "[", "{"), at) or not (end := closing(text, at)) or depth > 8:
        return [], at, False
    inside = text[at + 1 : end - 1]
    if text[at] != "(":
        return [Step(Op.LITERAL, text[at:end])], end, False
    if re.match(r" ?[\w$]", text[end : end + 2]) and not _TAIL.match(text, end):
        return [Step(Op.CAST, inside)], len(text), False
    return list(_chain(inside, depth + 1) or ()), end, False


def alternatives(text: str) -> list[str]:
    """The expressions that `a or b`, `a if c else b` or `c ? a : b` chooses from; otherwise just `text`."""
    if not _MAY_CHOOSE.search(text):
        return [text]
    found, start, depth, previous = [], 0, 0, ""
    for token in _CHOICE_TOKENS.finditer(text):
        sign = token[0]
        depth += (sign in "([{") - (sign in ")]}")
        if depth or not (token["choice"] or sign in ("=>", "lambda")):
            continue
        if not token["choice"]:
            return [text]
        found.append((text[start : token.start()], previous))
        start, previous = token.end(), "if" if previous == "if" and sign != "else" else sign
        # What came since the last `:` was a condition.
        while sign == "?" and found and found.pop()[1] not in ("", ":", "?"):
            pass
    return [part.strip() for part, before in (*found, (text[start:], previous)) if before != "if"]


def closing(text: str, start: int) -> int:
    """The offset just past the bracket that closes the one at `start`; 0 if there is none."""
    openers, closers = ("([{<", ")]}>") if text[start] == "<" else ("([{", ")]}")
    depth = 0
    for token in _PUNCTUATION.finditer(text, start):
        sign = token[0]
        if sign in openers:
            depth += 1
        elif sign in closers:
            depth -= 1
            if not depth:
                return token.end()
    return 0


def spans(text: str, separator: str = ",") -> list[tuple[int, int]]:
    """The ranges of the parts of `text` between the separators that no bracket encloses."""
    found, start, depth, angles = [], 0, 0, 0
    for token in _PUNCTUATION.finditer(text):
        sign, at = token[0], token.start()
        if sign in "([{":
            depth += 1
        elif sign in ")]}":
            depth -= 1
        elif depth:
            continue
        elif sign == "<" and text[at - 1 : at] != " ":
            angles += 1
        elif sign == ">" and angles:
            angles -= 1
        elif sign == separator and not angles:
            found.append((start, at))
            start = token.end()
    return [(start, end) for start, end in (*found, (start, len(text))) if text[start:end].strip()]


def split(text: str, separator: str = ",") -> list[str]:
    return [text[start:end].strip() for start, end in spans(text, separator)]


def type_text(text: str) -> TypeText | None:
    """The structure of a type such as `*pkg.T`, `list[T]`, `T | None` or `(T, error)`."""
    return _type(text) if len(text) <= _MAX_TYPE_LENGTH else _type(text[:_MAX_TYPE_LENGTH].partition("<")[0])


@lru_cache(maxsize=4096)
def _type(text: str) -> TypeText | None:
    text = text[_end(_TYPE_NOISE, text, 0) :].strip().rstrip("\"'")
    if text.count("(") + text.count("[") + text.count("<") > 30:
        return None
    if function := _function_type(text):
        return function
    for separator in "|&+":
        if separator in text and len(choices := split(text, separator)) > 1:
            return TypeText(Shape.CHOICE, parts=tuple(_type(one) for one in choices if not is_nothing(one)))
    if container := _CONTAINER.match(text):
        return TypeText(Shape.SEQUENCE, parts=(_type(text[container.end() :]),))
    if text.endswith("[]"):
        return TypeText(Shape.SEQUENCE, parts=(_type(text[:-2]),))
    if text.startswith("map[") and (end := closing(text, 3)) and end < len(text):
        return TypeText(Shape.SEQUENCE, parts=(_type(text[end:]),))
    if text.startswith(("(", "[")) and (end := closing(text, 0)):
        parts = _labelled_types(text[1 : end - 1])
        if len(parts) != 1:
            return TypeText(Shape.TUPLE, parts=parts)
        return parts[0] if text[0] == "(" else TypeText(Shape.SEQUENCE, parts=parts)
    return _named_type(text)


def _named_type(text: str) -> TypeText | None:
    path = _TYPE_PATH.match(text)
    if not path:
        return None
    at, arguments = path.end(), []
    if text.startswith(("<", "["), at) and (end := closing(text, at)):
        arguments = [part for part in split(text[at + 1 : end - 1]) if not re.fullmatch(r"'\w+|\.\.\.", part)]
    return TypeText(Shape.NAMED, tuple(name_parts(path[0])), tuple(map(_type, arguments)))


def _function_type(text: str) -> TypeText | None:
    start = re.match(r"(func|fn|Fn|FnMut|FnOnce)?(?:<[^(]*>)?\s*\(", text)
    end = closing(text, start.end() - 1) if start else 0
    if not start or not end:
        return None
    arrow = re.match(r"\s*[-=]>", text[end:])
    if not arrow and not start[1]:
        return None
    result = _type(text[end + (arrow.end() if arrow else 0) :])
    return TypeText(Shape.FUNCTION, parts=(*_labelled_types(text[start.end() : end - 1]), result))


def _labelled_types(text: str) -> tuple[TypeText | None, ...]:
    return tuple(_type(part[_end(_LABEL, part, 0) :]) for part in split(text) if not part.startswith("this:"))


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at
