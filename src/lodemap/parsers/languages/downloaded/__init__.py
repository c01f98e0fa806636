"""Languages with no grammar wheel. `lodemap grammars --download` fetches them through the language pack."""

from lodemap.parsers.language import Language

_EXTENSIONS = {
    "clojure": (".clj", ".cljs", ".cljc"),
    "elm": (".elm",),
    "erlang": (".erl", ".hrl"),
    "gleam": (".gleam",),
    "r": (".r",),
}

LANGUAGES = tuple(
    Language(name, extensions, grammar=("lodemap.parsers.pack", "grammar", name), is_downloaded=True)
    for name, extensions in _EXTENSIONS.items()
)
