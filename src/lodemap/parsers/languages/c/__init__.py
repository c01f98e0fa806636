import re
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.language import Language
from lodemap.parsers.literals import C_COMMENTS, RAW_STRINGS

if TYPE_CHECKING:
    from lodemap.parsers.languages.c import annotations as _annotations
else:
    _annotations = lazy.module("lodemap.parsers.languages.c.annotations")

_CPP_SIGNS = (
    rb"(?m)^[ \t]*(?:namespace(?:\s+[\w:]+)?\s*\{|template\s*<|using\s+(?:namespace\s|\w+\s*(?:::|=))"
    rb"|class\s+\w[\w \t]*(?:[;{:]|\n\s*[{:])|(?:public|protected|private):|#\s*include\s*<[a-z_]+>)"
    rb"|^[ \t]*(?:const |virtual |inline )?(?:std::|virtual |constexpr |enum class )"
)


def _is_cpp(head: bytes) -> bool:
    return re.search(_CPP_SIGNS, head) is not None


def _without_annotations(source: bytes) -> bytes:
    return _annotations.without_annotations(source)


_C = Language(
    "c",
    extensions=(".c", ".h"),
    literals=(*C_COMMENTS, *RAW_STRINGS),
    grammar=("tree_sitter_c", "language"),
    queries=("c/c.scm", "c/shared.scm"),
    lexical_uses=True,
    arrows=True,
    prepare=_without_annotations,
    family="c",
    rules="c",
    global_names=True,
    imports_files=True,
    declares_ahead=True,
    open_enums=True,
)
_CPP = _C._replace(
    name="cpp",
    extensions=(
        *(".cpp", ".cc", ".cxx", ".c++", ".cp", ".hpp", ".hh", ".hxx", ".h++", ".h"),
        *(".ipp", ".inl", ".tpp", ".tcc", ".txx", ".cppm", ".ixx", ".ccm", ".cxxm", ".c++m", ".mpp"),
        *(".cu", ".cuh", ".hip", ".ino"),
    ),
    claims=_is_cpp,
    grammar=("tree_sitter_cpp", "language"),
    queries=("c/cpp.scm", "c/shared.scm"),
    lexical_uses=False,
    self_names=("this",),
    bare_members="always",
    open_types=True,
    overloads=True,
    inferred_types=("auto",),
    transparent_types=("unique_ptr", "shared_ptr", "optional", "reference_wrapper"),
)

LANGUAGES = (_C, _CPP)
