"""Laravel's views: `a.b` is `views/a/b.blade.php`, and `<x-a.b>` is `views/components/a/b.blade.php`."""

from lodemap.parsers.languages.templates.frameworks.convention import Convention, Search, matches

_NAME = r"""\s*+["']([\w./-]++)["'](?!\s*+\.)"""
_IN_CODE = (
    r"(?:Route::view\([^,\n]{0,200}+,|(?:view|markdown)[(:]|(?:View::make|assertViewIs)\("
    rf"|>render\w*+\((?:\$\w++,)?){_NAME}"
)
_IN_BLADE = rf"@(?:(?:extends|include|includeIf|each|component)\(|include(?:When|Unless)\([^,\n]*+,){_NAME}"


def _locate(search: Search, name: str) -> list[str]:
    stem = name.replace(".", "/")
    return search.below("views", [f"{stem}.blade.php"]) or search.below("views", [f"{stem}.php"])


def _locate_component(search: Search, name: str) -> list[str]:
    return _locate(search, f"components.{name}") or _locate(search, f"components.{name}.index")


def _locate_page(search: Search, name: str) -> list[str]:
    return search.below("[Pp]ages", [name + suffix for suffix in (".vue", ".svelte", ".tsx", ".jsx")])


CONVENTIONS = (
    Convention(
        "inertia", ("php",), matches(rf"(?:Inertia::render|inertia)\({_NAME}", sign="nertia"), _locate_page
    ),
    Convention("laravel", ("php",), matches(_IN_CODE), _locate),
    Convention("laravel", ("blade",), matches(_IN_BLADE), _locate),
    Convention("blade component", ("blade",), matches(r"<x-([\w.-]++)(?!:)"), _locate_component),
)
