import re
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.language import Language
from lodemap.parsers.literals import BACKTICK_STRING, C_COMMENTS, REGEX

if TYPE_CHECKING:
    from lodemap.parsers.languages.components import angular as _angular
    from lodemap.parsers.languages.javascript import newer_syntax as _newer_syntax
else:
    _angular = lazy.module("lodemap.parsers.languages.components.angular")
    _newer_syntax = lazy.module("lodemap.parsers.languages.javascript.newer_syntax")

_FLOW_SIGNS = (
    r"(?m)^[ \t/*]*+@(?:no)?flow\b|^import type(?:of)? (?!from\b)[\w{*]|^(?:export )?type \w++ ="
    r"|^ *+(?:[a-z]++ ){0,4}\w++\(\w++\??: [\w?]"
)
_HEAD_LENGTH = 4000
_WRAPPERS = (
    r"memo|forwardRef|observer|connect|styled|with[A-Z]\w*|lazy|dynamic|loadable|defineAsyncComponent"
    r"|useCallback|debounce|throttle|once|memoize|cache|promisify"
)


def _dialect(text: str) -> str:
    """JavaScript with Flow's types is much nearer to TSX than to JavaScript."""
    return "tsx" if re.search(_FLOW_SIGNS, text[:_HEAD_LENGTH]) else "javascript"


def _readable_javascript(source: bytes) -> bytes:
    return _newer_syntax.with_plain_attributes(source)


def _readable_typescript(source: bytes) -> bytes:
    source = _angular.with_inline_expressions(source) if b"@Component" in source else source
    return _newer_syntax.with_member_ends(source)


def _readable_tsx(source: bytes) -> bytes:
    return _newer_syntax.without_flow_signs(_newer_syntax.without_modifiers(source))


JAVASCRIPT = Language(
    "javascript",
    extensions=(".js", ".jsx", ".mjs", ".cjs", ".es6", ".jsm", ".flow"),
    interpreters=("node", "nodejs", "bun"),
    literals=(*C_COMMENTS, BACKTICK_STRING, REGEX),
    may_be_minified=True,
    has_long_lists=True,
    grammar=("tree_sitter_javascript", "language"),
    queries=(
        "javascript/javascript.scm",
        "javascript/assignments.scm",
        "javascript/shared.scm",
        "javascript/jsx.scm",
    ),
    dialect=_dialect,
    prepare=_readable_javascript,
    family="javascript",
    rules="javascript",
    package_files=("index",),
    manifests=("package.json",),
    self_names=("this",),
    super_names=("super",),
    constructors=("constructor",),
    locals_hoist=True,
    functions_construct=True,
    loaders=("require", "import"),
    module_values=("exports", "="),
    injectors=("inject", "get", "resolve"),
    wrappers=_WRAPPERS,
    deferred_call=r"\.(?:call|apply)\(",
    result_callbacks=("then",),
    untyped=("any", "unknown", "object"),
    element_calls=("get", "pop", "shift", "find", "at"),
    element_callbacks=("forEach", "map", "flatMap", "filter", "find", "findIndex", "some", "every", "sort"),
    transparent_calls=("values", "slice", "filter", "concat", "sort", "reverse"),
    transparent_types=("Promise", "PromiseLike", "Readonly", "Partial", "Required", "NonNullable", "Awaited"),
)
TYPESCRIPT = JAVASCRIPT._replace(
    name="typescript",
    extensions=(".ts", ".mts", ".cts"),
    interpreters=("deno", "ts-node", "tsx"),
    grammar=("tree_sitter_typescript", "language_typescript"),
    queries=("javascript/typescript.scm", "javascript/shared.scm"),
    dialect=None,
    variants=("tsx",),
    prepare=_readable_typescript,
)
TSX = TYPESCRIPT._replace(
    name="tsx",
    extensions=(".tsx",),
    interpreters=(),
    variants=(),
    may_be_minified=False,
    grammar=("tree_sitter_typescript", "language_tsx"),
    queries=(*TYPESCRIPT.queries, "javascript/jsx.scm"),
    prepare=_readable_tsx,
)

LANGUAGES = (JAVASCRIPT, TYPESCRIPT, TSX)
