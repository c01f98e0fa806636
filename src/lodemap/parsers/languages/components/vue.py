"""The code of a Vue component: its scripts, and the tags, directives and interpolations of its template."""

import re

from lodemap.parsers.languages.components.scripts import BLOCK, Component, closable
from lodemap.parsers.languages.embedded import on_host_lines

_TOKEN = re.compile(
    rf"{BLOCK}|\{{\{{(?P<shown>(?:[^{{}}]++|\{{(?!\{{)|\}}(?!\}}))*+)\}}\}}"
    r"""|<(?P<tag>/?[A-Za-z][\w.:-]*+)(?P<attributes>(?:[^<>"']++|"[^"]*+"|'[^']*+'){0,400}+)>"""
)
_ATTRIBUTE = re.compile(r"""([^\s="']++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'))?""")
_DIRECTIVE_STARTS = (":", "@", "#", "v-", "slot-scope", "ref")
_LOOP = re.compile(r"(?s)\s*+\(?(.{1,300}?)\)?\s+(?:in|of)\s(.+)")
_PATH = re.compile(r"[A-Za-z_$][\w$.]*+")
_VOID_TAGS = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
)


def code(text: str) -> tuple[str, str]:
    component = _VueComponent(text)
    component.read()
    return component.language, on_host_lines(text, component.pieces)


class _VueComponent(Component):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._open: list[tuple[str, str]] = []
        """Each open element's tag, and the code that ends the scopes of its loop and slot variables."""

    def read(self) -> None:
        at = 0
        while token := _TOKEN.search(self.text, at):
            at, tag = token.end(), token["tag"]
            if token["block"]:
                if token["block"].startswith("<script"):
                    self._close(token.start(), 0)
                at = self.read_block(token)
            elif not self._open and tag != "template":
                continue
            elif not tag:
                self.add_expression(token.start("shown"), token["shown"])
            elif tag[0] == "/":
                self._end_element(token.start(), tag[1:])
            else:
                self._start_element(token)
        self._close(len(self.text.rstrip()), 0)

    def _start_element(self, token: re.Match[str]) -> None:
        tag, closers = token["tag"], ""
        if tag[0].isupper() or "-" in tag:
            name = "".join(part[:1].upper() + part[1:] for part in tag.split("-"))
            self.add_expression(token.start(), f"{name}()" if _PATH.fullmatch(name) else "")
        for attribute in _ATTRIBUTE.finditer(self.text, *token.span("attributes")):
            if attribute[1].startswith(_DIRECTIVE_STARTS):
                closers = self._read_directive(attribute) + closers
        self._open.append((tag, closers))
        if token["attributes"].endswith("/") or tag in _VOID_TAGS:
            self._close(token.end(), len(self._open) - 1)

    def _read_directive(self, attribute: re.Match[str]) -> str:
        """Add a directive's code. Returns the code that closes the scope that it opens, if any."""
        name, value, at = attribute[1], (attribute[2] or "")[1:-1], attribute.start(2)
        if not attribute[2]:
            # `:item-id` is short for `:item-id="itemId"`.
            if re.fullmatch(r":[a-z][\w-]*", name):
                self.add_expression(attribute.start(), re.sub(r"-(\w?)", lambda m: m[1].upper(), name[1:]))
        elif name == "v-for" and (loop := _LOOP.match(value)):
            if re.fullmatch(r"[\w$]+(?:\s*,\s*[\w$]+)*", loop[1]):
                item, _, others = loop[1].partition(",")
                self.add(at, f"for(const {item} of {closable(loop[2])})void(({others})=>{{")
            else:
                self.add(at, f"for(const[]of {closable(loop[2])})void(({loop[1]})=>{{")
            return "});"
        elif name.startswith(("#", "v-slot", "slot-scope")):
            self.add(at, f"void(({value})=>{{")
            return "});"
        elif name.startswith(("@", "v-on:")):
            # A handler that is only named is called when the event fires.
            self.add(at, f"if(0){{{closable(value)}{'()' if _PATH.fullmatch(value) else ''}}}")
        elif not name.startswith("ref") or (name == "ref" and _PATH.fullmatch(value)):
            self.add_expression(at, value)
        return ""

    def _end_element(self, offset: int, tag: str) -> None:
        """A closing tag also ends the elements that were left open inside it, up to a few."""
        for depth in range(len(self._open) - 1, max(len(self._open) - 20, 0) - 1, -1):
            if self._open[depth][0] == tag:
                self._close(offset, depth)
                return

    def _close(self, offset: int, depth: int) -> None:
        while len(self._open) > depth:
            if closers := self._open.pop()[1]:
                self.add(offset, closers)
