"""Find secrets by their format: tokens, private keys, credentials in a URL, tables of secrets."""

import base64
import re
from collections.abc import Callable, Iterator

from lodemap.workspace.masking.literals import Source, Span
from lodemap.workspace.masking.names import Hint, hint_of, tells_about_a_secret
from lodemap.workspace.masking.randomness import randomness
from lodemap.workspace.masking.scanning import Scanner
from lodemap.workspace.masking.values import GENERATED_LENGTH, generated_parts, is_placeholder

_TOKENS = (
    r"(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    r"gh[pousr]_[A-Za-z0-9]{30,}",
    r"github_pat_\w{40,}",
    r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}",
    r"xox[abeoprs]-[0-9][\w-]{10,}",
    r"xapp-[0-9][\w-]{20,}",
    r"[rs]k_(?:live|test)_[A-Za-z0-9]{16,}",
    r"whsec_[A-Za-z0-9]{24,}",
    r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}",
    r"(?:sk|xai|pplx)-[A-Za-z0-9]{32,}",
    r"AIza[\w-]{35}",
    r"ya29\.[\w-]{30,}",
    r"GOCSPX-[\w-]{20,}",
    r"(?:npm|hf|gsk|r8|sbp|lin_api)_[A-Za-z0-9]{30,}",
    r"(?:dckr_pat_|glsa_|hvs\.)[\w-]{27,}",
    r"pypi-AgE[\w-]{40,}",
    r"SG\.[\w-]{20,}\.[\w-]{30,}",
    r"(?:dop_v1|shpat|shpss)_[a-f0-9]{32,}",
    r"AGE-SECRET-KEY-1[0-9A-Z]{50,}",
    r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}",
)
_ESCAPE = r"\[[0-9;]{0,20}m|\\[nrt]"
"""A terminal's colour code or a string's escape. It ends in a letter, so no word boundary follows it."""
_WEBHOOKS = r"hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/|api\.telegram\.org/bot"

_KEY_PART = re.compile(
    rb"(?P<end>-----END)|\\+[nr]|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,80}"
    rb"|(?P<base64>(?:[A-Za-z0-9+/=]|\\/)++)"
)
_KEY_ENDS = re.compile(rb"""(?:\\+[nr]|[\s"'`+,.\\#*/]|[bu](?=["'])){0,200}+(?:=\S{4}\s*)?-----END""")
_MAX_KEY_GAP = 160
"""The most bytes of quotes, indentation and joining code between two lines of a key."""
_MIN_KEY_LINE = 16
_FULL_KEY_LINE = 60

_USER_INFO = re.compile(
    rb"""://(?P<user>[^\s/:@"'`?#]{0,256}+)(?::(?P<password>[^\s"'`]{1,256}?))?"""
    rb"""@(?=[\w\[$%{</#](?![^\s@"'`/?]{0,256}+@)|[\w.-]++(?::\d++)?,\w++://)"""
)
_MORE_PASSWORD = re.compile(rb"""[^\s"'`]{1,256}(?=@[\w.-]++[:/])""")
"""The rest of a password that holds both `@` and `/` unescaped, and so seemed to end early."""
_SURELY_RANDOM = 10
_PORT_AND_PATH = re.compile(rb"(?:\d{1,5}|\$?\{[\w.]+\}|\$\w+|%[sd])[/?#]")
_DRIVER_PASSWORD = re.compile(rb"""\w[:/]([^\s"'`]{8,256})@(?:tcp\(|unix\(|//)""")
_CONNECTION_SETTING = re.compile(
    rb"(?i)(?:server|host|data source|database|user id|uid|username)=[^;\n]*;|jdbc:"
)
_SETTINGS_REACH = 200

_SECRET_TABLES = r"(?i:secrets|passwords|tokens|credentials|api_?keys)"
_TABLE_ENTRY = re.compile(
    rb"""([ \t]*+)["']?([\w.-]++)["']?[ \t]*+(?::|=>?)[ \t]*+(?P<quote>["']?)(?P<value>\S+?)(?P=quote),?"""
    rb"""(?:[ \t]++#.*)?\r?(?:\n|\Z)"""
)
_MANIFEST_REACH = 2000
_VALUE_THEN_NAME = re.compile(
    rb"""[ \t]++(?P<quote>["']?)(?P<value>\S{8,4096}?)(?P=quote)(?:[ \t]++#.{0,200})?[ \t\r]*+\n"""
    rb"""(?:[ \t]*+(?:#.{0,200})?\r?\n){0,3}[ \t]++name:[ \t]++["']?(?P<name>[\w.-]{1,160})"""
)
_PIPED = re.compile(
    rb"""\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) ++(?P<quote>["']?)(?P<value>\S+?)(?P=quote)"""
    rb"""[ \\\r\n]*+\|(?:[^|\n]|(?<=\\)\n|(?<=\\\r)\n)*+\Z"""
)
_PIPE_REACH = 500


def secrets_by_shape(source: Source) -> Iterator[Span]:
    for kind, start, end in _SCANNER.scan(source.data):
        yield from _READERS[kind](source, start, end)


def _token(source: Source, start: int, end: int) -> Iterator[Span]:
    if escape := re.compile(_ESCAPE.encode()).match(source.data, start):
        start = escape.end()
    if randomness(source.data[start:end]) > 0 or source.is_value(start, end):
        yield start, end


def _webhook(source: Source, start: int, end: int) -> Iterator[Span]:
    address = re.compile(_WEBHOOKS.encode()).match(source.data, start)
    if address and randomness(source.data[address.end() : end]) > 0:
        yield address.end(), end


def _private_key(source: Source, _start: int, header_end: int) -> Iterator[Span]:
    """Each line of the body. Code that only mentions the header is followed by no random base64."""
    last: Span | None = None
    for part in _KEY_PART.finditer(source.data, header_end):
        done = last[1] if last else header_end
        if part["end"] or part[0] == b"BEGIN" or part.start() > done + _MAX_KEY_GAP:
            return
        if not (line := part["base64"]) or not line.strip(b"+/"):
            continue
        # The lexer misses a plain string of several lines, but no name is as long as a full line.
        is_data = len(line) >= _FULL_KEY_LINE or source.is_value(*part.span())
        if len(line) >= _MIN_KEY_LINE and is_data and randomness(line) > 0:
            last = part.span()
            yield last
        elif last and _KEY_ENDS.match(source.data, part.end()):
            is_prefix = line in (b"b", b"u") and source.data[part.end()] in b"\"'"
            if not is_prefix and source.is_value(*part.span()) == source.is_value(*last):
                yield part.span()


def _encoded_key(source: Source, start: int, end: int) -> Iterator[Span]:
    """A PEM file in base64, as Kubernetes keeps it. A certificate is public, and stays."""
    encoded = source.data[start:end].rstrip(b"=")
    if b"PRIVATE KEY" in base64.b64decode(encoded[: len(encoded) // 4 * 4]):
        yield start, end


def _url(source: Source, start: int, _end: int) -> Iterator[Span]:
    """A password in a URL is masked even if a person chose it; a user alone, only if it is a token."""
    if not (match := _USER_INFO.match(source.data, start)):
        return
    yield from generated_parts(source, *match.span("user"), min_length=GENERATED_LENGTH)
    password = match["password"]
    if not password or (_PORT_AND_PATH.match(password) and randomness(password) < _SURELY_RANDOM):
        return
    if (more := _MORE_PASSWORD.match(source.data, match.end())) and randomness(more[0]) > _SURELY_RANDOM:
        yield from generated_parts(source, match.start("password"), more.end())
    if is_placeholder(password) or re.search(rb"[/?#]", password):
        yield from generated_parts(source, *match.span("password"))
    elif source.is_value(*match.span("password")) or password.isalnum() or randomness(password) > 0:
        yield match.span("password")


def _connection_string(source: Source, start: int, end: int) -> Iterator[Span]:
    """As in a URL, the password is masked even if a person chose it."""
    around = source.data[max(0, start - _SETTINGS_REACH) : end + _SETTINGS_REACH]
    password = source.data[start:end].partition(b"=")[2]
    span = end - len(password), end
    is_literal = b"(" not in password and not is_placeholder(password) and source.is_value(*span)
    if is_literal and _CONNECTION_SETTING.search(around):
        yield span


def _driver_address(source: Source, _start: int, end: int) -> Iterator[Span]:
    """`user:password@tcp(host)` for Go's MySQL driver, and `user/password@//host` for Oracle."""
    start = max(0, end - 300)
    start = max(start, source.data.rfind(b"thin:", start, end) + len(b"thin:") - 1)
    if (match := _DRIVER_PASSWORD.search(source.data, start, end)) and match.end() == end:
        yield from generated_parts(source, *match.span(1))


def _table(source: Source, start: int, position: int) -> Iterator[Span]:
    """The values in a table such as `secrets:`, whose keys name services and so give no hint."""
    data = source.data
    before = data[max(0, start - 200) : start + 1].rpartition(b"\n")[2]
    indent = len(before) - len(before.lstrip())
    position = data.find(b"\n", position) + 1
    while position and (entry := _TABLE_ENTRY.match(data, position)) and len(entry[1]) > indent:
        if not tells_about_a_secret(entry[2]):
            yield from generated_parts(source, *entry.span("value"), GENERATED_LENGTH)
        position = entry.end()


def _manifest_data(source: Source, start: int, end: int) -> Iterator[Span]:
    """The data of a Kubernetes Secret. Its `kind` may come before or after, in the same YAML document."""
    before = source.data[max(0, start - _MANIFEST_REACH) : start].rpartition(b"\n---")[2]
    after = source.data[end : end + _MANIFEST_REACH].partition(b"\n---")[0]
    if b"kind: Secret" in before + after:
        yield from _table(source, start, end)


def _value_above_name(source: Source, _start: int, end: int) -> Iterator[Span]:
    """An item of a YAML list, such as a container's `env`, whose `value` comes before its `name`."""
    if (item := _VALUE_THEN_NAME.match(source.data, end)) and (hint := hint_of(item["name"])):
        shortest = 8 if hint is Hint.PASSWORD else GENERATED_LENGTH
        yield from generated_parts(source, *item.span("value"), shortest)


def _piped_password(source: Source, start: int, _end: int) -> Iterator[Span]:
    """What is echoed into a command that reads its password from standard input."""
    if piped := _PIPED.search(source.data, max(0, start - _PIPE_REACH), start):
        yield from generated_parts(source, *piped.span("value"))


_READERS: dict[str, Callable[[Source, int, int], Iterator[Span]]] = {
    rf"(?:\b|{_ESCAPE})(?:{'|'.join(_TOKENS)})": _token,
    rf"(?:{_WEBHOOKS})[\w/:-]{{24,}}": _webhook,
    r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----": _private_key,
    r"LS0tLS1CRUdJTi[A-Za-z0-9+/]{40,}=*": _encoded_key,
    r"""://[^\s/:@"'`]*(?::[^\s"'`@]*)?@""": _url,
    rf"""{_SECRET_TABLES}["']?(?::| ?(?::|=>?) ?[{{\[])(?m:\r?$)""": _table,
    r"(?m:^(?:data|stringData):\r?$)": _manifest_data,
    r"@(?:tcp\(|unix\(|//)": _driver_address,
    r"""[;&?](?i:password|pwd)=[^\s;&"'`<${}%]{4,}""": _connection_string,
    r"- value:": _value_above_name,
    r"--(?:password-stdin|with-token)": _piped_password,
}
_SCANNER = Scanner(_READERS)
