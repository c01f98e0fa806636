"""One notation for all frameworks' paths: `{id}`, the optional `{id?}`, and `{rest...}` for many parts."""

import re
from collections.abc import Iterable

UNKNOWN = "\0"
"""Stands for a piece of a string that only the running program knows."""

_NESTED = r"(?:\\.|\[(?:\\.|[^\]\\])*+\]|[^()\\\[]|\((?:\\.|[^()\\])*+\))*+"
_REGEX_PIECE = re.compile(
    rf"\((?:\?P?<(?P<name>\w+)>|(?P<plain>\?:))?(?P<inner>{_NESTED})\)(?P<optional>\?)?"
    r"|(?P<run>(?:\\[dw]|\[[^\]]*\]|\.)[+*])|\\(?P<escaped>\W)|\\[AZz]|[\^$?]"
)
_PARAMETER = re.compile(
    r"<(?:(?P<converter>\w+)(?:\([^>]*\))?:)?(?P<angled>\w+)>"
    r"|\{(?P<stars>\*{0,2})(?P<braced>[\w-]*)(?P<rule>(?:[^{}]|\{[^{}]*\})*+)\}"
    r"|\[(?P<outer>\[)?(?P<dots>\.\.\.)?(?P<square>[\w-]+)\](?(outer)\])"
    r"|(?<![^/.(-]):(?P<colon>\w+)(?:\((?!\.:|/)[^)]*\)|\{[^}]*\})?(?P<mark>[?*+])?"
    r"|(?<![^/(])\*+(?P<star>\w*)"
    rf"|{UNKNOWN}"
)
_OPTIONAL_PART = re.compile(r"\(([^()]*)\)")


def standard(path: str, *, is_regex: bool = False) -> str:
    """Rewrite a path from its framework's notation."""
    path = (
        _REGEX_PIECE.sub(_from_regex, path)
        if is_regex
        else _PARAMETER.sub(_parameter, path.replace("{$}", ""))
    )
    # Rails puts what is optional in brackets, which may nest.
    count = 0 if is_regex else 1
    while count:
        path, count = _OPTIONAL_PART.subn(_optional, path)
    return path.replace(UNKNOWN, "{}")


def _optional(part: re.Match[str]) -> str:
    """Optional parameters stay, and anything else that is optional is left out."""
    return re.sub(r"(?<=\w)\}", "?}", part[1]) if re.fullmatch(r"(?:/\{[^{}]*\})+", part[1]) else ""


def _from_regex(piece: re.Match[str]) -> str:
    inner = piece["inner"] or piece["run"]
    if inner is None:
        return piece["escaped"] or ""
    if piece["plain"] and "|" not in inner:
        return "" if piece["optional"] else _REGEX_PIECE.sub(_from_regex, inner)
    mark = "..." if re.fullmatch(r"\.[+*]\??", inner) else "?" if piece["optional"] else ""
    return f"{{{piece['name'] or ''}{mark}}}"


def _parameter(found: re.Match[str]) -> str:
    name = found["angled"] or found["braced"] or found["square"] or found["colon"] or found["star"] or ""
    rule = (found["rule"] or "").replace(" ", "")
    if (
        found["converter"] == "path"
        or found["stars"]
        or found["dots"]
        or found["star"] is not None
        or found["mark"] in ("*", "+")
        or rule in ("...", ":path", ":.*", ":.+")
    ):
        return f"{{{name}...}}"
    return f"{{{name}?}}" if found["mark"] or rule.endswith("?") or rule.startswith("=") else f"{{{name}}}"


def joined(parts: Iterable[str]) -> str:
    """A path that starts with a slash, and has exactly one between its parts."""
    return re.sub("//+", "/", "/" + "/".join(filter(None, parts)))


def shape(path: str) -> str:
    """A standard path without what does not tell routes apart: case, a last slash and parameters' names."""
    return re.sub(r"\{[^}]*\}", "{}", path).lower().rstrip("/")
