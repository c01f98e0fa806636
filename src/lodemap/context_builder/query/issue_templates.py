"""What an issue form, its markup and a stack trace add to a report, and the reporter never meant to say."""

import re
from collections.abc import Iterator

_MAX_JUDGED = 300
# The patterns stay strings, so that a short question compiles few of them.
_HIDDEN = r"(?s)<!--.{0,2000}?-->|https?://\S+"
_MARKUP = (
    r"!\[[^]\n]{0,200}\]|<img [^>]{0,500}>?|</?(?:details|summary|br)>|_No response_"
    r"|Traceback \(most recent call last\):|\bFile (?=\"|~)|(?<=\", )line (?=\d)"
    r"|(?<![\w./\\:~@-])[\w./\\:~@-]{0,300}[/\\](?:site-packages|dist-packages|node_modules)\b"
)
_HEADING = r"\s*(?:#{1,6} [*]*|\*\*|__(?=[A-Z]))([^*_`]{1,80})[*_]*:?\s*"
_FORM_WORDS = (
    r"(?i)\b(?:describe|description|summary|expect\w*|actual|current|behaviou?r|steps|reproduc\w+|happen\w*"
    r"|screenshots?|problem|bug|outcome|additional (?:context|info\w*)|anything else|relevant log output"
    r"|proposed|solution|alternatives|considered|feature request|related|your project|code sample|minimal"
    r"|complete|verifiable|example|the|to|a|is|how|what|did|you(?:r|'d|'ve)?|like|please)\b"
)
_SET_UP = (
    r"(?i)(?:(?:your|my) )?(?:environment|system|platform|os|operating system|browser|checklist)"
    r"(?: info\w*| details)?\W*|(?:[\w.-]+ )?(?:versions?|confirmation)\W*"
)
_SET_UP_LINE = r"(?!.*(?:Error|Exception))[ *-]{0,8}(?:\[.\] .*|[\w .-]{1,30}(?:: .{0,60}|==?\d\S*)?)"
_VERSION_OR_PLEDGE = r"[ \t*-]{0,8}(?:[\w .-]{1,30}(?::|==?) ?v?(?:\d+\.\d+\S*|None)\s*|\[[ xX]\] I\b.*)"


def without_hidden_text(text: str) -> str:
    """Without links and the comments that instruct the reporter."""
    return re.sub(_HIDDEN, " ", text)


def own_lines(text: str) -> Iterator[tuple[str, bool]]:
    """What the reporter wrote of each line, which may be nothing, and whether it is fenced as code.

    Left out are the form's headings and pledges, and the lists that describe the reporter's machine.
    """
    is_fenced = in_set_up = False
    for number, line in enumerate(re.sub(_MARKUP, " ", text).splitlines()):
        start = line[:_MAX_JUDGED]
        if start.lstrip().startswith("```") and line.count("```") == 1:
            is_fenced, line = not is_fenced, ""
        elif not is_fenced and (heading := re.fullmatch(_HEADING, start)):
            in_set_up = bool(re.fullmatch(_SET_UP, heading[1]))
            line = "" if in_set_up else re.sub(_FORM_WORDS, "", heading[1]).strip()
        elif number and re.fullmatch(_SET_UP_LINE if in_set_up else _VERSION_OR_PLEDGE, start):
            line = ""
        yield line if re.search(r"\w", line) else "", is_fenced
