"""The code of Svelte and Astro components, whose templates put expressions in single braces."""

import re

from lodemap.parsers.languages.components.scripts import BLOCK, Component, closable
from lodemap.parsers.languages.embedded import after_brackets, ended, on_host_lines

_TOKEN = re.compile(
    rf"{BLOCK}|(?P<brace>\{{)|<(?P<tag>[A-Z][\w.]*+)"
    r"|\s(?:use|transition|in|out|animate):(?P<action>[A-Za-z_][\w.]*+)(?=[\s=|/>])"
)
_FRONT_MATTER = re.compile(r"(?s)\s*+---(.*?\n)[ \t]*+---")
_KEYWORD = re.compile(r"\s*+(?:([#:/@][a-z]++(?: if\b)?)|\.\.\.)?")
_EACH = re.compile(r"(?s)(.+)\sas\s+(.+?)(?:\s*\(([^()]*(?:\([^()]*\))?)\))?\s*")
_AWAITED = re.compile(r"(?s)\s(?:then|catch)\b")
_STORE_PREFIX = re.compile(r"(?<![\w$.])\$(?=[a-z])")
_MAX_BLOCK_HEAD = 2000


def astro_code(text: str) -> tuple[str, str]:
    """An expression may hold markup, so the whole is read as TSX."""
    component, front = _Braced(text), _FRONT_MATTER.match(text)
    if front:
        component.add(front.start(1), ended(front[1]))
    component.read(front.end() if front else 0)
    return "tsx", on_host_lines(text, component.pieces)


def svelte_code(text: str) -> tuple[str, str]:
    component = _Svelte(text)
    component.read(0)
    component.add(len(text.rstrip()), "});" * component.open_scopes)
    return component.language, on_host_lines(text, component.pieces)


class _Braced(Component):
    def read(self, at: int) -> None:
        is_balanced = True
        while token := _TOKEN.search(self.text, at):
            at = token.end()
            if token["block"]:
                at = self.read_block(token)
            elif name := token["tag"] or token["action"]:
                self.add_expression(token.start(token.lastgroup or 0), f"{name.rstrip('.')}()")
            elif is_balanced and (end := after_brackets(self.text, token.start())):
                self.read_braces(at, self.text[at : end - 1])
                at = end
            else:
                # Searching to the end of the file again for each later brace would take quadratic time.
                is_balanced = False

    def read_braces(self, offset: int, content: str) -> None:
        if not (content.lstrip().startswith("/*") and content.rstrip().endswith("*/")):
            self.add_expression(offset, re.sub(r"^(\s*+)\.\.\.", r"\1", content))


class _Svelte(_Braced):
    open_scopes = 0

    def read_braces(self, offset: int, content: str) -> None:
        head = _KEYWORD.match(content)
        assert head
        # `$cart` is the value of the store `cart`.
        keyword, rest = head[1], _STORE_PREFIX.sub("", content[head.end() :])
        offset += head.end()
        if keyword in ("#each", "#snippet"):
            self.open_scopes += 1
            self.add(offset, _loop(rest) if keyword == "#each" else _snippet(rest))
        elif keyword in ("/each", "/snippet") and self.open_scopes:
            self.open_scopes -= 1
            self.add(offset, "});")
        elif keyword == "@const":
            pattern, _, value = rest.partition("=")
            # Inside a function, a constant is a local. Anywhere else it would be a symbol of the file.
            self.add(offset, f"const{pattern}={closable(value)};" if self.open_scopes else f"void({value});")
        elif keyword == "#await":
            self.add_expression(offset, _AWAITED.split(rest, 1)[0])
        elif keyword not in (":then", ":catch"):
            super().read_braces(offset, rest)


def _loop(head: str) -> str:
    """The start of the scope of `{#each items as item, index (key)}`."""
    each = _EACH.fullmatch(head) if len(head) < _MAX_BLOCK_HEAD else None
    if not each:
        return f"void({closable(head)},()=>{{"
    items, names, key = each.groups()
    item, _, index = names.partition(",") if names[0] not in "{[" else ("[]", "", names)
    return f"for(const {item} of {items})void(({index})=>{{{f'void({key});' if key else ''}"


def _snippet(head: str) -> str:
    """The start of the scope of `{#snippet name(parameters)}`."""
    return f"void(({head.partition('(')[2].rpartition(')')[0]})=>{{"
