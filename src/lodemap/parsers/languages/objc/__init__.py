import re
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.languages.c import LANGUAGES as C_LANGUAGES

if TYPE_CHECKING:
    from lodemap.parsers.languages.objc import macros as _macros
else:
    _macros = lazy.module("lodemap.parsers.languages.objc.macros")

_SIGNS = rb"\n[ \t]*(?:@(?:interface|implementation|protocol|class|import)\s|#[ \t]*import[ \t]*[<\"])"


def _is_objective_c(head: bytes) -> bool:
    return re.search(_SIGNS, b"\n" + head) is not None


def _without_macros(source: bytes) -> bytes:
    return _macros.without_macros(source)


LANGUAGES = (
    C_LANGUAGES[0]._replace(
        name="objc",
        extensions=(),
        # MATLAB and mind maps have the first two as well.
        shared_extensions=(".m", ".mm", ".h"),
        claims=_is_objective_c,
        grammar=("tree_sitter_objc", "language"),
        queries=("objc/objc.scm", "c/shared.scm"),
        prepare=_without_macros,
        lexical_uses=False,
        self_names=("self",),
        super_names=("super",),
        open_types=True,
        extension_blocks=True,
        untyped=("id", "Class", "instancetype"),
    ),
)
