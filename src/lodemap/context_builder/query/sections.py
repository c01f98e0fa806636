"""How people word a task: its title, prose and code, the words that say nothing, and what it asks for."""

import re
from typing import NamedTuple

from lodemap.context_builder.query.issue_templates import own_lines, without_hidden_text
from lodemap.workspace.file_roles import Role

FILLER = frozenset(
    """about above actually after again all also am any anyone anything because been before being below both
    can cannot could currently did didn do does doesn doing don during each either else etc even ever expected
    following from get gets getting got had has have having hello here hi how however into isn its itself just
    let like ll looks may maybe me might more most much must my need needs no not now only other our out over
    please pretty probably quite rather re really same say see seem seems shall should shouldn since so some
    something still such sure than thank thanks their them then there these they thing things think those
    though thus too tried try trying up us use used uses using ve very via want wants way well were what when
    where whether which while who why will within without won work works would yet you your
    behavior behaviour bug describe description example fix issue problem reproduce screenshots steps
    """.split()  # noqa: SIM905
)
_MAX_TITLE = 300
_MAX_JUDGED = 300
_HINT, _HOW_TO_CLARITY = 0.2, 0.8
_HOW_TO = r"^how (?:(?:do|can|should) (?:i|we|you)|to)\b"
# The patterns stay strings, so that a short question compiles few of them.
_ERROR_LINE = r"[\w.]*(?:Error|Exception|Warning|panic)\b"
_CODE_LINE = (
    r"^(?:\t|  |>>>|\.\.\.|\$ |In \[|(?:from \S+ )?import |class \w+[(:]|def |@)"
    r'|[=;{}(\[]\s*$|\w = |\w\(.*\)\s*$|", +\d+, in |\w\.\w+:\d'
)
_ASKS_FOR = {
    Role.TEST: (
        r"^(?:the |which |what |unit )*tests\b|\b(?:tests?|specs?|test cases?) (?:for|of|that|cover\w*)\b"
        r"|\btested\b|\b(?:add|write|failing|flaky) (?:\w+ ){0,2}tests?\b|\btests$|\btest_\w|测试|テスト"
    ),
    Role.DOC: (
        r"\b(?:readme|changelog|release notes|documented|tutorial|licen[cs]e|contribut(?:e|ing))\b|文档"
        r"|\b(?:docs|documentation|guide) (?:for|on|of|about|says?)\b"
        r"|\b(?:the|in) (?:docs|documentation)\b|\bdocs$"
    ),
    Role.DATA: (
        r"\b(?:dockerfile|makefile|ci|github actions|(?:config\w*|settings|ya?ml|toml) files?)\b"
        r"|\b(?:which|what) (?:\w+ ){0,2}(?:versions?|dependencies)\b"
    ),
}
_HINTS_AT = {
    Role.TEST: r"\btest",
    Role.DOC: r"\bhow to\b|\binstall|\bdocs\b|\bdocumentation\b",
    Role.DATA: r"\b(?:config|setting|dependenc|workflow|template|css|style|sql)|配置",
}


class Zones(NamedTuple):
    title: str
    prose: str
    code: str
    """Samples, output and stack traces."""


def split_zones(text: str) -> Zones:
    """The title is the first line or, if that is a form's or a trace's, the first line of prose."""
    text = without_hidden_text(text).strip()
    (first, _), *lines = own_lines(text) if "\n" in text else [(text, False)]
    prose = [first] if first else []
    code: list[str] = []
    for line, is_fenced in lines:
        if start := line[:_MAX_JUDGED]:
            is_code = (is_fenced or re.search(_CODE_LINE, start)) and not re.match(_ERROR_LINE, start)
            (code if is_code else prose).append(line)
    title, *prose = prose or [""]
    return Zones(title[:_MAX_TITLE], "\n".join([title[_MAX_TITLE:], *prose]), "\n".join(code))


def wanted_roles(title: str, brevity: float) -> dict[Role, float]:
    """1 for a role that a question asks for, and less if it only hints at it. A report only ever hints."""
    title = title.lower().rstrip(" ?.")
    roles = {role: _HINT for role, pattern in _HINTS_AT.items() if brevity and re.search(pattern, title)}
    if re.match(_HOW_TO, title):
        roles[Role.DOC] = max(_HINT, _HOW_TO_CLARITY * brevity)
    asked = [role for role, pattern in _ASKS_FOR.items() if re.search(pattern, title)]
    return roles | dict.fromkeys(asked, max(_HINT, brevity))
