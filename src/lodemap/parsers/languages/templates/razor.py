"""The C# in a Razor view or a Blazor component.

The markup's code becomes top-level statements, `@inject` and `@model` become variables, and a `@code` block
becomes the body of a class.
"""

import re
from dataclasses import dataclass

from lodemap.parsers.languages.embedded import STRING, Piece, after_brackets, ended, on_host_lines

_IN_MARKUP = re.compile(r"@@|(?<!\w)@|<(?P<tag>/?[A-Za-z][\w.:-]*+)|(?P<tag_end>/?>)|(?P<line_end>\n)")
_IN_CODE = re.compile(
    rf'"""(?s:.*?)"""|@\$?"[^"]*+"|{STRING}|//.*|/\*(?s:.*?)(?:\*/|\Z)|(?P<brace>[{{}}])'
    r"|(?P<markup>@?<(?=[A-Za-z])|@:)|(?P<at>@)"
)
_DIRECTIVE = re.compile(
    r"(using(?![ \t]*+(?:\(|var\b))|inject|model|inherits|implements|layout|page|namespace|attribute"
    r"|typeparam|rendermode|section|addTagHelper|removeTagHelper|tagHelperPrefix|preservewhitespace)"
    r"[ \t]++([^\n;]*+)"
)
_DIRECTIVE_CODE = {
    "using": "using {};",
    "inject": "{};",
    "model": "{} Model;",
    **dict.fromkeys(("inherits", "implements", "layout"), "_=typeof({});"),
}
_STATEMENT = re.compile(r"(?:if|for|foreach|while|switch|lock|using)\s*+\(|(?:do|try)\s*+\{|\{")
_CONTINUATION = re.compile(r"\s*+(?:else|catch|finally)\b")
_MEMBERS = re.compile(r"(?:code|functions)\s*+(?=\{)")
_ATTRIBUTE = re.compile(r"""(on\w++|bind[\w-]*+|ref|key|attributes|formname|rendermode)(:\w++)?="(@?)""")
_NAME = re.compile(r"(?:await[ \t]++)?[A-Za-z_]\w*+")
_MEMBER = re.compile(r"[?!]?\.[A-Za-z_]\w*+")
_VOID_TAGS = frozenset({"br", "hr", "img", "input", "link", "meta", "source"})
_REST_OF_LINE = ":"


@dataclass
class _Mode:
    """Code and markup nest in each other. Each ends when its braces or its tags are balanced."""

    is_code: bool
    tag: str = ""
    """For markup inside code: the tag of its outermost element."""
    depth: int = 0
    in_own_tag: bool = False
    closer: str = ""
    """The code to add where the markup ends."""
    is_block: bool = False
    """Whether the code is that of `@{ ... }`. It shares its variables with later markup, so has no braces."""


def razor_code(text: str) -> tuple[str, str]:
    return "razor", on_host_lines(text, _Reader(text).read())


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._modes = [_Mode(False)]
        self._pieces: list[Piece] = []

    def read(self) -> list[Piece]:
        while self._at < len(self._text):
            mode = self._modes[-1]
            (self._read_code if mode.is_code else self._read_markup)(mode)
        return self._pieces

    def _read_markup(self, mode: _Mode) -> None:
        token = _IN_MARKUP.search(self._text, self._at)
        self._at = token.end() if token else len(self._text)
        if not token:
            return
        if token[0] == "@":
            self._read_transition()
        elif token["line_end"] and mode.tag == _REST_OF_LINE:
            self._modes.pop()
        elif token["tag"] and token["tag"].lstrip("/") == mode.tag:
            is_empty = token["tag"][0] == "/" or mode.tag in _VOID_TAGS
            mode.depth += (token["tag"][0] != "/") - is_empty
            mode.in_own_tag = True
        elif token["tag_end"] and mode.in_own_tag:
            mode.in_own_tag = False
            mode.depth -= token["tag_end"] == "/>" and mode.tag not in _VOID_TAGS
            if mode.depth <= 0:
                self._pieces.append((self._at, self._modes.pop().closer))

    def _read_transition(self) -> None:
        """Read what follows an `@`."""
        text, at = self._text, self._at
        if text.startswith("*", at):
            self._at = text.find("*@", at + 1) % (len(text) + 1) + 2
        elif members := _MEMBERS.match(text, at):
            self._pieces.append((at, "class __"))
            self._at = members.end()
            self._modes.append(_Mode(True))
        elif _STATEMENT.match(text, at):
            is_block = text[at] == "{"
            self._modes.append(_Mode(True, depth=is_block, is_block=is_block))
            self._at += is_block
        elif len(self._modes) == 1 and (directive := _DIRECTIVE.match(text, at)):
            self._pieces.append((at, _DIRECTIVE_CODE.get(directive[1], "").format(directive[2])))
            self._at = directive.end()
        elif attribute := _ATTRIBUTE.match(text, at):
            self._read_attribute(attribute)
        else:
            self._add_expression(self._expression_end(at))

    def _read_attribute(self, attribute: re.Match[str]) -> None:
        """The value of an attribute such as `@onclick` is code, even with no `@` of its own."""
        self._at = end = attribute.end()
        if attribute[3]:
            end = self._expression_end(end)
        elif attribute[1] == "formname" or attribute[2] in (":event", ":format"):
            return
        else:
            while end < len(self._text) and self._text[end] != '"':
                end = self._after_brackets(end) if self._text[end] in "({" else end + 1
        is_handler = attribute[1].startswith("on") and not attribute[2]
        self._add_expression(end, "()" if is_handler and _NAME.fullmatch(self._text, self._at, end) else "")

    def _expression_end(self, at: int) -> int:
        """Where `(a + b)` or `a.b(c)[d]` ends."""
        if self._text.startswith("(", at):
            return self._after_brackets(at)
        part = _NAME.match(self._text, at)
        while part:
            at = part.end()
            while self._text.startswith(("(", "["), at):
                at = self._after_brackets(at)
            part = _MEMBER.match(self._text, at)
        return at

    def _after_brackets(self, opener: int) -> int:
        return after_brackets(self._text, opener) or len(self._text)

    def _add_expression(self, end: int, suffix: str = "") -> None:
        if expression := self._text[self._at : end]:
            self._pieces.append((self._at, f"_={expression}{suffix};"))
        self._at = end

    def _read_code(self, mode: _Mode) -> None:
        text, start = self._text, self._at
        for token in _IN_CODE.finditer(text, start):
            if token["brace"]:
                mode.depth += 1 if token[0] == "{" else -1
                if mode.depth <= 0 and (mode.is_block or not _CONTINUATION.match(text, token.end())):
                    self._leave_code(token.start() if mode.is_block else token.end(), token.end())
                    self._modes.pop()
                    return
            elif token["markup"] and (token[0] != "<" or self._starts_statement(token.start())):
                self._leave_code(token.start(), token.end() - (token[0] != "@:"))
                name = re.compile(r"[\w.:-]*+").match(text, token.end())
                self._modes.append(_Mode(False, name[0] if name and token[0] != "@:" else _REST_OF_LINE))
                if token[0] == "@<":
                    # Markup that stands for a value becomes a function.
                    self._pieces.append((self._at, "()=>{"))
                    self._modes[-1].closer = "}"
                return
            elif token["at"] and (text.startswith("*", token.end()) or self._starts_statement(token.start())):
                self._leave_code(token.start(), token.end())
                self._read_transition()
                return
        self._leave_code(len(text), len(text))

    def _starts_statement(self, offset: int) -> bool:
        """Whether an offset is at the start of a line, or after the end of a statement or of markup."""
        before = self._text[max(self._at, offset - 200) : offset].rstrip(" \t")
        return not before or before[-1] in "\n{};:"

    def _leave_code(self, end: int, resume: int) -> None:
        self._pieces.append((self._at, ended(self._text[self._at : end])))
        self._at = resume
