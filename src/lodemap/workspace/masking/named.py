"""Find secrets by the name that they are assigned to, such as `password` or `api_key`.

The syntax of assignments is not spelt out for each language. A name owns the bare value right after it,
and the quoted strings in the rest of its statement, unless another name comes between.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from lodemap.workspace.masking.literals import Source, Span
from lodemap.workspace.masking.names import HINT_WORDS, Hint, hint_of
from lodemap.workspace.masking.scanning import compile_bytewise
from lodemap.workspace.masking.values import GENERATED_LENGTH, generated_parts, is_word

_REACH = 200
"""How many bytes after a name its value may start. This keeps the work for each name constant."""
_MAX_SKIPPED_LINES = 3

# These fields hold the value of a name that was given before them.
_VALUE_FIELD = r"(?i:(?:default_?|string_?|parameter_?|android:)?value|default|fallback|string|content)"
_OTHER_FIELD = r"(?i:type|description|sensitive|required|nullable|noecho)"

_HINT_WORD = "|".join(HINT_WORDS)
_NAME = re.compile(rf"(?:{_HINT_WORD})[\w.-]{{0,80}}+".encode())
_NAME_START = re.compile(rb"[\w.-]{0,80}")

_QUOTE = rb"""\\{0,3}["'`]|&quot;"""
_CLOSING_QUOTE = re.compile(_QUOTE)
_ANY_QUOTE = re.compile(rb"""["'`&]""")
"""A quick test before the slower patterns. The ampersand stands for `&quot;`."""
_STRING = re.compile(
    rb"&'\w+|\{ ?get;[\w ;]*\}"  # A lifetime opens no string, and an accessor ends no statement.
    rb"|(?P<stop>;)"
    rb"""|(?P<quote>\"\"\"|'{3}|%b)(?P<text>(?:[^\\\n"'`&]++|\\.|["'`&])*?)(?P=quote)""" % _QUOTE
)
_LABEL = re.compile(rb"""[,({"'&][ \t]*+["':]?([A-Za-z_@][\w./-]*+)\\?["']?[ \t]*+(?::(?!:)|=(?!=))""")
_IS_LABEL = re.compile(rb":(?!:)| ?=>")
_IS_VALUE_FIELD = re.compile(_VALUE_FIELD.encode())
_SCHEME = rb"(?:(?i:bearer|basic|token|bot|apikey) |base64:)?"
_SCHEME_PREFIX = re.compile(_SCHEME)
_BARE = re.compile(
    rb"""(?:\\?["'](?=:)|\]|\*\*|`(?=:))?"""
    rb"(?:(?P<tag>\"?(?: [\w:-]+=\"[^\"\n]{0,80}\"){0,3}>(?:<!\[CDATA\[)?)|(?P<fallback>:-)"
    rb"|[ \t]*+(?:[?:+]?=|:(?:\*\*(?= ))?)[ \t]*+(?:&\w+ |!!\w+ )?|(?P<space>[ \t]++(?:is |\| )?))"
    rb"%b(?P<default>\$\{[\w.]+:[-=]?)?(?P<value>\S{8,1024})" % _SCHEME
)
_FLAG = re.compile(rb" (?:-[pPaw] ?|(?:-u ?|--user[ =])[\"']?[\w.@$-]*:)(?P<value>\S{16,1024})")
_VALUE_FIELD_AHEAD = re.compile(
    rb"""(?:["']?,|</\w+>|["'][^<>\n]{0,80}>)?[ \t]*["<]?%b(?="?[ \t]*[:=>])""" % _VALUE_FIELD.encode()
)
_OTHER_FIELD_AHEAD = re.compile(rb"""[ \t"]*%b"?[ \t]*[:=]""" % _OTHER_FIELD.encode())
_GAP_BEFORE_VALUE = re.compile(rb"(?:[ \t]*+(?:#.{0,200})?\r?\n){1,3}(?=[ \t]++value:)")
_LABELLED_LINE = re.compile(rb"""[ \t]*+(["'])[^"'\n]{0,80}\1(?::| ?=>)""")
_OPEN_ENDED = re.compile(rb"""(?:[=(\[{,:\\+|?>.]|\bor|"{3}|\|-|>-)\Z""")
_CONTINUATION = re.compile(rb"""[ \t]*+(?:(?P<operator>[+|?:.]+ ?|or )|- |return |\w)?(?=["'`])""")
_OPENS_BLOCK = re.compile(rb"""(?::[ \t]*[|>]?[+-]?|>|[ \t]*=?[ \t]*\\|[ \t]*=[ \t]*\"\"\")?\Z""")
_ALONE = re.compile(rb"[ \t]*+(?:- )?(?P<value>\S{16,1024}+)[ \t\r]*+(?:\n|\Z)")
_STARTS_A_STRING = re.compile(rb"(?:[\w.:]{0,60}[(\[])?[A-Za-z@$]{0,2}#?(?:%b)" % _QUOTE)
_NEXT_FIELD = re.compile(rb"[;&,](?=([A-Za-z][A-Za-z_ ]{1,30}\d?)=)")
_PAIRED_QUOTES = re.compile(rb"""(?<=\w)'(?=\w)|\\(["'`]).*?\\\1|(?<!\\)(["'`]).*?(?<!\\)\2""")
_REST_OF_BASE64 = re.compile(rb"[\w+/=-]*")


@cache
def _worth_a_look(is_code: bool) -> Any:
    """Matches a hint word that has a long run in one of the places where this module looks for a value."""
    string = r"""["'`](?:[A-Za-z]+ )?[^\s"'`]{16}"""
    bare = r"\S{16}" if is_code else r"\S{8}"
    right_after = (
        rf"[ \t]*[?:+]?[:=>|]+[ \t]*(?:[A-Za-z]+ |&\w+ )?(?:{bare})",
        r"[ \t]+(?:is )?\S{16}",
        r"[ \t:=|>+\\-]*\r?\n[ \t]*(?:- )?\S{16}",
    )
    later = (
        string,
        r"""[=:>] ?["'][^\s"']{8}""",
        r'">\S{8}',
        r" -[-\w]+ ?\S{16}",
        r"value[:=>] ?\S{8}",
        "&quot;",
    )
    below = (
        r"(?:[ \t]*(?:#[^\n]*)?\r?\n)+[ \t]+value:",
        rf"""["<]?{_VALUE_FIELD}"?[ \t]*[:=>]""",
        rf"(?:[-+|?:.]+ ?|or |return |\w)?{string}",
        rf"""["'][\w.-]*["'],\s*(?:default=)?{string}""",
    )
    rest_of_line = r"(?:[^a-z\n][^\n]*)?"
    return compile_bytewise(
        rf"""(?i:(?:{_HINT_WORD})s?)(?:(?:[A-Z0-9_.-][\w.-]*)?["'\\\]*`]*(?:{"|".join(right_after)})"""
        rf"""|{rest_of_line}(?:{"|".join(later)})"""
        rf"""|{rest_of_line}\n(?:[ \t"]*{_OTHER_FIELD}[^\n]*\n)*[ \t]*(?:{"|".join(below)}))"""
    )


def secrets_by_name(source: Source) -> Iterator[Span]:
    data, position, done = source.data, 0, 0
    while found := _worth_a_look(source.is_code).search(data, position):
        start = found.start()
        position = data.find(b"\n", start) + 1 or len(data)
        for stem in _NAME.finditer(data[start:position].lower()):
            middle, end = start + stem.start(), start + stem.end()
            before = _NAME_START.match(data[max(0, middle - 80) : middle][::-1])
            name_start = middle - (before.end() if before else 0)
            if end > done and (hint := hint_of(data[name_start:end])):
                for span in _secrets_of(source, name_start, end, hint):
                    done = max(done, span[1])
                    yield span


def _secrets_of(source: Source, name_start: int, name_end: int, hint: Hint) -> Iterator[Span]:
    data = source.data
    if hint is Hint.CALL or data[name_start:name_end] == b"sshpass":
        if flag := _FLAG.search(data, name_end, _line_end(data, name_end)):
            end = _end_of_bare(data, flag.start("value"), flag.end())
            yield from generated_parts(source, flag.start("value"), end, GENERATED_LENGTH)
        if hint is Hint.CALL and data[name_end : name_end + 1] not in b"( ":
            return
    if found := list(_on_this_line(source, name_start, name_end, hint)):
        yield from found
        name_end = found[-1][1]
    yield from _on_later_lines(source, name_end, bool(found))


def _on_this_line(source: Source, name_start: int, name_end: int, hint: Hint) -> Iterator[Span]:
    data = source.data
    shortest = 8 if hint is Hint.PASSWORD else GENERATED_LENGTH
    if field := _VALUE_FIELD_AHEAD.match(data, name_end):
        name_start = name_end = field.end()
    bare = _BARE.match(data, name_end) if hint is not Hint.CALL else None
    # A plist's `<key>` holds a name.
    if bare and not data.startswith(b"key>", name_start):
        start, end = bare.span("value")
        if source.is_code and data.startswith(b"[[", start):
            start, end = start + 2, _cut(data, start, end, rb"\]\]")
        elif bare["tag"]:
            end = _cut(data, start, end, rb"</\w|\]\]>")
        elif data[name_start - 1 : name_start] in (b"?", b"&") or data.endswith(b"&amp;", 0, name_start):
            end = _cut(data, start, end, rb"[&#<)]")
        elif bare["default"] or data.endswith(b"${", 0, name_start):
            end = max(start, data.rfind(b"}", start, end))
        end = _end_of_bare(data, start, end)
        if found := list(
            generated_parts(source, start, end, GENERATED_LENGTH if bare["space"] else shortest)
        ):
            yield from found
            return
    closing = _CLOSING_QUOTE.match(data, name_end)
    yield from _in_strings(source, name_end, closing.end() if closing else name_end, shortest)


def _in_strings(source: Source, name_end: int, position: int, shortest: int) -> Iterator[Span]:
    """The secrets among the quoted strings from `position` to the end of the statement or line."""
    data = source.data
    if not _ANY_QUOTE.search(data, position, name_end + _REACH + len(rb"\\\"")):
        return
    for string in _STRING.finditer(data, position, _line_end(data, position, 4096 + _REACH)):
        if string["stop"] or string.start() > name_end + _REACH:
            return
        start, end = string.span("text")
        if end - start < shortest or _IS_LABEL.match(data, string.end()):
            continue
        labels = _LABEL.findall(data, name_end, string.start())
        if labels and not (_IS_VALUE_FIELD.fullmatch(labels[-1]) and b"name" not in labels):
            continue
        scheme = _SCHEME_PREFIX.match(data, start)
        start = scheme.end() if scheme else start
        start += 2 * data.startswith(b'\\"', start)
        end -= 2 * data.endswith((b"\\n", b'\\"'), start, end)
        if len(data[start:end].split()) == 1:
            is_assigned = data[name_end : string.start()].rstrip().endswith((b"=", b":", b">"))
            yield from generated_parts(source, start, end, shortest if is_assigned else GENERATED_LENGTH)


def _on_later_lines(source: Source, position: int, after_secret: bool) -> Iterator[Span]:
    """The value of a name/value pair, of a statement that goes on, or of a block or list."""
    data, skipped, in_block = source.data, 0, False
    while skipped <= _MAX_SKIPPED_LINES:
        line_end = _line_end(data, position)
        if data[line_end : line_end + 1] != b"\n":
            return
        rest, position = data[position:line_end].rstrip(), line_end + 1
        if gap := _GAP_BEFORE_VALUE.match(data, position):
            position = gap.end()
        continuation = _CONTINUATION.match(data, position)
        in_block = in_block or (not after_secret and not skipped and bool(_OPENS_BLOCK.match(rest)))
        if not after_secret and _VALUE_FIELD_AHEAD.match(data, position):
            yield from _on_this_line(source, position, position, Hint.PASSWORD)
            return
        if _OTHER_FIELD_AHEAD.match(data, position):
            found = []
        elif _LABELLED_LINE.match(data, position):
            return
        elif continuation and (after_secret or continuation["operator"] or _OPEN_ENDED.search(rest[-4:])):
            found = list(_in_strings(source, position - 1, continuation.end(), GENERATED_LENGTH))
        elif in_block and (alone := _ALONE.match(data, position)) and not alone["value"].endswith(b":"):
            if not (found := list(generated_parts(source, *alone.span("value")))):
                return
        else:
            return
        yield from found
        if found:
            position, after_secret = found[-1][1], True
        else:
            skipped += 1


def _end_of_bare(data: bytes, start: int, end: int) -> int:
    """Where a value with no quotes of its own ends, given the run of non-blank bytes that it starts."""
    if _STARTS_A_STRING.match(data, start):
        return start
    end = _cut(data, start, end, rb'\\*"(?:,"|[}\]>])')
    before = data[max(0, start - _REACH) : start].rpartition(b"\n")[2]
    if open_quotes := _open_quotes(before):
        end = _cut(data, start, end, rb"\\+[nr]|\\*" + open_quotes[-1][-1:])
    for field in _NEXT_FIELD.finditer(data, start, min(len(data), end + 32)):
        if field.start() < end and is_word(field[1]):
            return field.start()
    if end - start == 1024 and (rest := _REST_OF_BASE64.match(data, end)):
        return rest.end()
    closers = b";," + b"".join(pair[1:] for pair in (b"()", b"[]", b"{}") if pair[:1] in before)
    trimmed = len(data[start:end].rstrip(closers))
    return end if trimmed < GENERATED_LENGTH <= end - start else start + trimmed


def _open_quotes(line: bytes) -> list[bytes]:
    has_quote = _ANY_QUOTE.search(line)
    return _CLOSING_QUOTE.findall(_PAIRED_QUOTES.sub(b"", line)) if has_quote else []


def _cut(data: bytes, start: int, end: int, terminator: bytes) -> int:
    found = re.compile(terminator).search(data, start, end)
    return found.start() if found else end


def _line_end(data: bytes, position: int, reach: int = 2 * _REACH) -> int:
    end = data.find(b"\n", position, position + reach)
    return end if end >= 0 else min(len(data), position + reach)
