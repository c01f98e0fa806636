"""The grammars of tree-sitter-language-pack, kept in the cache. Only `download` uses the network."""

from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from lodemap import lazy
from lodemap.errors import LodemapError
from lodemap.workspace.paths import cache_folder, private_folder

if TYPE_CHECKING:
    import tree_sitter_language_pack as language_pack
else:
    language_pack = lazy.module("tree_sitter_language_pack")

_PACKAGE = "tree_sitter_language_pack"
_FOLDER = "grammars"


def is_installed() -> bool:
    return find_spec(_PACKAGE) is not None


@cache
def downloaded() -> frozenset[str]:
    """The grammars that were there when this process first asked. With none, the pack is not imported."""
    if not (cache_folder() / _FOLDER).is_dir() or not is_installed():
        return frozenset()
    return frozenset(_pack().downloaded_languages())


def download(names: list[str]) -> None:
    if not is_installed():
        raise LodemapError("downloading grammars needs the `languages` extra: install lodemap[languages]")
    private_folder(_FOLDER)
    try:
        _pack().download(names)
    except language_pack.Error as error:
        raise LodemapError(f"cannot download the grammars: {error}") from error
    downloaded.cache_clear()


def grammar(name: str) -> Any:
    try:
        return _pack().language_cache_only(name)
    except language_pack.Error as error:
        raise LookupError(str(error)) from error


def definitions_query(name: str) -> str:
    """The pack's tags query, with `@doc` disabled: there it means a comment, and here a docstring."""
    query = language_pack.get_tags_query(name)
    if query is None:
        raise LookupError(f"{_PACKAGE} has no tags query for {name}")
    return query.replace("@doc", "@_doc")


def _pack() -> Any:
    return language_pack.pack_with_config(language_pack.PackConfig(cache_dir=str(cache_folder() / _FOLDER)))
