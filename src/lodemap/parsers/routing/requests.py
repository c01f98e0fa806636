"""Find the URLs that a text asks for. It reads no grammar, so it serves every language and template."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lodemap.parsers.routing.framework import METHODS
from lodemap.parsers.routing.paths import UNKNOWN

_LONGEST_LINE = 500
"""A string that is further along its line is in a bundle or in data."""
_REACH = 320
"""How far before and after a URL its method is looked for."""
_VERB = "|".join(METHODS)
_BRACES = r"\{\{[^{}\n]{0,120}\}\}|\{[^{}\n]{0,120}\}"
_STRING = re.compile(rf"""(["'`])(?=[\w/{{$#%\\])((?:{_BRACES}|[^\s"'`{{]){{1,300}}+)\1""")
_HOLE = re.compile(rf"[$#]?(?:{_BRACES})|\\\([^)]*\)|\$\w+(?:->\w+)?|%[sdv]|(?<=/):\w+")
_OPERAND = r"[\w$@][\w$@]*+(?:(?:\.|->|::)\w++|\((?:[^()\n]|\([^()\n]*\))*+\)|\[[^\]\n]*\])*+"
_FOLLOWING = re.compile(rf"""\s*(?:\+|\.(?=[\s$"']))\s*(?:(["'`])([^\s"'`]*)\1|{_OPERAND})""")
_LEADING = re.compile(rf"(?<![\w$@.>:])({_OPERAND})\s*[+.]\s*$")
_HOST = re.compile(r"(?:\w+:)?//([^/]*)")
_OWN_HOST = re.compile(
    rf"(?:[\w-]*|[\w.-]*\.(?:test|local|localhost)|127\.0\.0\.1|0\.0\.0\.0|{UNKNOWN})(?::.*)?"
)

_OPENING = (
    r"""(?:<[^()]*>)?(?:\s*\(\s*|[ \t]+)(?:\{?\s*(?:url|uri|path|value)\s*[:=]\s*|[\w.:!]+\(\s*|&)*[fr$@]?$"""
)
_VERB_CALL = re.compile(
    rf"(?:(?<![A-Za-z])(?i:({_VERB}))|(?<=[a-z])({_VERB.title()}))"
    rf"(?:_?(?:As|From)?(?i:json)|For[A-Z]\w+|As|String|Mapping)?(?:Async)?{_OPENING}"
)
_VERB_ARGUMENT = re.compile(
    rf"""(?:["'.:]|Method)(?i:({_VERB}))["']?\s*,\s*(?:\w+\s*[:=]\s*|[\w.]+\(\s*)?[f$]?$"""
)
_VERB_AFTER = re.compile(rf"\s*,\s*\w*Method\.(?i:({_VERB}))\b")
_VERB_OPTION = re.compile(rf"""\b(?:method|type)["']?\s*[:=]\s*(?:["':]|\w+\.)(?i:({_VERB}))\b""")
_FETCH = re.compile(
    rf"(?:[fF]etch|useSWR|visit|goto|urlopen|EventSource|[rR]edirect(?:_to)?|axios|ajax){_OPENING}"
)
_LINK = re.compile(r"\b(?:href|src)=\{?$")
_IDLE = re.compile(r"\s*(?://|#(?!\[)|/?\*|@\w+\.|import\b|from\b)|.*\b(?:require|import)\($|.*\"{3}$")
_HANDLER = re.compile(r"\s*,\s*(?:async\s*)?(?:function\s*\(_?req|\(_?req\b|func\()")
_CONTINUED = re.compile(r"[+.]\n|.\n[ \t]*[+.]")
_ASSIGNED = re.compile(r"(?<![\w$])([\w$]++)\s*+(?::[\w ]++)?:?=\s*+[f$@]?$")

type Span = tuple[int, int]


class Url(NamedTuple):
    """A URL as some code writes it."""

    line: int
    text: str
    """With `UNKNOWN` for each value that is put into it, and without its base."""
    base: str
    """The expression that it starts with, as in `${API}/users`."""
    start: int
    end: int


def urls_in(text: str, spans: Iterable[Span]) -> Iterator[Url]:
    """The strings in some ascending spans that may be URLs, each with what is concatenated to it."""
    line, counted, end = 1, 0, 0
    for string in (each for span in spans for each in _STRING.finditer(text, *span)):
        start = string.start()
        if start < end or ("/" not in string[2] and not text.endswith("(", 0, start)):
            continue
        written, end = string[2], string.end()
        while more := _FOLLOWING.match(text, end):
            written, end = written + (more[2] if more[1] else UNKNOWN), more.end()
        before, base = text[max(start - _LONGEST_LINE, 0) : start].rpartition("\n")[2], ""
        if len(before) == _LONGEST_LINE or _IDLE.match(before) or _HANDLER.match(text, end):
            continue
        if hole := _HOLE.match(written):
            base, written = re.sub(r"^[$#]?\{+|^\\\(|[})]+$", "", hole[0]).strip(), written[hole.end() :]
        elif before.rstrip().endswith(("+", ".")) and (leading := _LEADING.search(before)):
            base, start = leading[1], start - len(before) + leading.start()
        line, counted = line + text.count("\n", counted, string.start()), string.start()
        yield Url(line, _HOLE.sub(UNKNOWN, written), base, start, end)


def lines_at(text: str, offsets: Iterable[int]) -> Iterator[Span]:
    """The lines that have some ascending offsets, with the earlier lines of a concatenation."""
    end = 0
    for offset in offsets:
        if offset >= end:
            earliest = max(offset - _LONGEST_LINE, end)
            start = text.rfind("\n", earliest, offset)
            while start > 0 and _CONTINUED.match(text, start - 1):
                start = text.rfind("\n", earliest, start)
            end = text.find("\n", offset) % (len(text) + 1)
            yield max(start, earliest), end


def name_given(text: str, url: Url) -> str:
    """The name of the variable or the constant that a URL is assigned to; empty if there is none."""
    before = text[max(url.start - _REACH // 2, 0) : url.start].rpartition("\n")[2]
    return assigned[1] if (assigned := _ASSIGNED.search(before)) else ""


def method_around(text: str, start: int, end: int) -> tuple[str, bool]:
    """The HTTP method of the request that a span is the URL of, and whether it is in a request at all.

    The method is empty if it is not known.
    """
    before = text[max(start - _REACH, 0) : start]
    earlier = _open_part(before)
    options = earlier + _rest_of_brackets(text[end : end + _REACH])
    # In `get({ headers, url: "/a" })`, other entries stand between the call and its URL.
    if before.removesuffix(earlier).endswith("{") and earlier.rstrip().endswith("url:"):
        before = before.removesuffix(earlier) + "url:"
    before = before[-_REACH // 2 :]
    if verb := _VERB_ARGUMENT.search(before) or _VERB_CALL.search(before) or _VERB_OPTION.search(options):
        return verb[verb.lastindex or 0].upper(), True
    if verb := _VERB_AFTER.match(text, end):
        return verb[1].upper(), True
    if _FETCH.search(before):
        return "" if re.search(r"\bmethod\b|\.\.\.|^\s*,\s*\w", options) else "GET", True
    return "GET" if _LINK.search(before) else "", False


def _open_part(before: str) -> str:
    """The text since the bracket or tag that is still open, without anything that is nested in it."""
    return _rest_of_brackets(before[::-1], ")]}>", "([{<")[::-1]


def _rest_of_brackets(text: str, opening: str = "([{<", closing: str = ")]}>") -> str:
    depth = 0
    for mark in re.finditer(r"[][(){}<>;]", text):
        depth += (mark[0] in opening) - (mark[0] in closing)
        if depth < 0 or mark[0] == ";":
            return text[: mark.start()]
    return text.partition("\n\n")[0]


def path_of(url: str) -> str | None:
    """A URL without its host, query and fragment. None if the host is somebody else's."""
    if host := _HOST.match(url):
        if not _OWN_HOST.fullmatch(host[1]):
            return None
        url = url[host.end() :] or "/"
    # A value that follows a word with no slash between them is a query, as in `/users${query}`.
    return re.sub(rf"[?#].*|(?<=[\w{UNKNOWN}]){UNKNOWN}+$", "", url, flags=re.S)
