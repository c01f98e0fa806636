"""Rewrite Rust's macro calls so that the grammar parses the code inside, and not just its tokens."""

import re

import tree_sitter_rust
from tree_sitter import Language, Parser

from lodemap.parsers.languages.rust.tokens import closing_brace
from lodemap.parsers.source_text import blank

_RUST = Language(tree_sitter_rust.language())
# Each level is parsed once more, to check it.
_MAX_DEPTH = 4

# The last line stays as it is, in case it closes a string.
_DOC_LINES = re.compile(rb"//(?<![^\s]//)([/!]) [^\n\"]{4,200}+(?:\n[ \t]*+//\1.*+(?=\n[ \t]*+//\1))+")
_BRACED_CALL = re.compile(rb"!(?<=\w!) ?\{")
_STATEMENT_START = re.compile(rb"[ \t]*(?:\w*::)*\w+")
_ITEM_START = re.compile(
    rb"\s*(?:[#/]|\w+! ?\{|if\s+#|(?:pub|use|mod|fn|impl|struct|enum|union|trait|type|const|static|async"
    rb"|unsafe|extern|macro_rules)\b)"
)
_CFG_BRANCH = re.compile(rb"(?:\s|//.*)*+(?:else\s*)?(?:if\s*#\[[^\]]*\]\s*)?\{")
_CALL = re.compile(rb"!(?<=\w!)[(\[]")
_TAKES_EXPRESSIONS = re.compile(
    rb"(?:^|\W)(?:\w*assert(?:_eq|_ne|_ok|_err|_ready\w*|_pending)?|e?print(?:ln)?|write(?:ln)?|format(?:_args)?|panic|unreachable|vec"
    rb"|dbg|try|ready|bail|ensure|anyhow)\Z"
)
_MAX_LINE = 200


def open_macros(source: bytes) -> bytes:
    code = bytearray(_DOC_LINES.sub(_as_block_comment, source))
    _open_items(code, 1)
    _open_arguments(code)
    return bytes(code)


def _as_block_comment(lines: re.Match[bytes]) -> bytes:
    """Merge a run of doc comment lines into one comment, since parsing each can cost more than the code."""
    sign = b"/*!" if lines[0].startswith(b"//!") else b"/* "
    return sign + blank(lines[0][3:-2]) + b"*/"


def _open_items(code: bytearray, depth: int) -> None:
    """Turns `name! { items }` into `name!{} items`, where the items are plain Rust."""
    position = 0
    while call := _BRACED_CALL.search(code, position):
        bang, position = call.span()
        if not (_ITEM_START.match(code, position) and _STATEMENT_START.fullmatch(_line_before(code, bang))):
            continue
        end = closing_brace(code, position)
        if end < 0:
            return
        # The last item may lack its semicolon.
        body = code[position:end] + b";"
        _open_branches(body)
        if depth < _MAX_DEPTH:
            _open_items(body, depth + 1)
        if not Parser(_RUST).parse(bytes(body)).root_node.has_error:
            code[position : end + 1] = body
            if position - bang == len(b"! {"):
                code[bang:position] = b"!{}"
            else:
                # With no room for the empty braces, the call itself has to go.
                start = bang - len(_line_before(code, bang))
                code[start:position] = blank(bytes(code[start:position]))
        position = end


def _open_branches(body: bytearray) -> None:
    """Leaves the items of every branch of `if #[cfg(..)] { .. } else { .. }`."""
    position = 0
    while (branch := _CFG_BRANCH.match(body, position)) and (end := closing_brace(body, branch.end())) >= 0:
        body[position : branch.end()] = blank(bytes(branch[0]))
        body[end] = ord(" ")
        position = end


def _open_arguments(code: bytearray) -> None:
    """Turns `assert!(a, b)` into a call and `vec![a, b]` into `vec|[a, b]`."""
    for bang in [call.start() for call in _CALL.finditer(code)]:
        before = _line_before(code, bang)
        if b"//" not in before and _TAKES_EXPRESSIONS.search(before[-32:]):
            code[bang] = ord(" " if code[bang + 1] == ord("(") else "|")


def _line_before(code: bytearray, position: int) -> bytearray:
    return code[max(position - _MAX_LINE, 0) : position].rpartition(b"\n")[2]
