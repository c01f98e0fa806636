"""Vue and Svelte components, whose script blocks are JavaScript or TypeScript."""

import re

from lodemap.parsers.language import Language
from lodemap.parsers.literals import BACKTICK_STRING, C_COMMENTS, REGEX

_OPENING = r"""<!--|<script((?:\s(?:[^<>"']|"[^"]{0,500}+"|'[^']{0,500}+')*+)?)>"""
_DIALECTS = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx"}


def _scripts(text: str) -> tuple[str, str]:
    code: list[str] = []
    language, kept_to, at = "javascript", 0, 0
    while opening := re.compile(_OPENING).search(text, at):
        attributes, start = opening[1], opening.end()
        if attributes and attributes.endswith("/"):
            at = start
            continue
        at = text.find("-->" if attributes is None else "</script", start)
        at = len(text) if at < 0 else at
        if attributes is not None and not re.search(r"""type=["']?[\w/+]*json""", attributes):
            if dialect := re.search(r"""\blang=["']?(\w+)""", attributes):
                language = _DIALECTS.get(dialect[1], language)
            code += ["\n" * text.count("\n", kept_to, start) or (";" if code else ""), text[start:at]]
            kept_to = at
    return language, "".join(code)


_VUE = Language(
    "vue",
    extensions=(".vue",),
    literals=(*C_COMMENTS, BACKTICK_STRING, REGEX, rb"<!--[\s\S]*?(?:-->|\Z)"),
    embed=_scripts,
    family="javascript",
    rules="javascript",
)

LANGUAGES = (_VUE, _VUE._replace(name="svelte", extensions=(".svelte",)))
