"""Templates that a server renders and that hold code of a programming language."""

from lodemap.parsers.language import Language
from lodemap.parsers.languages import csharp, php
from lodemap.parsers.languages.embedded import NO_TESTS, reader


def _template(name: str, module: str, *extensions: str) -> Language:
    """It has no `literals`, so a secret is masked anywhere in the markup."""
    embed = reader(f"templates.{module}", f"{name}_code")
    return Language(name, extensions, embed=embed, is_markup=True, test_files=NO_TESTS)


_CSHARP, _PHP = csharp.LANGUAGES[0], php.LANGUAGES[0]

LANGUAGES = (
    _template("erb", "scriptlets", ".erb")._replace(may_be_minified=True),
    _template("ejs", "scriptlets", ".ejs")._replace(may_be_minified=True),
    _template("jsp", "scriptlets", ".jsp", ".jspf"),
    # Blade is masked and ranked like the templates that are written in plain PHP.
    _template("blade", "blade", ".blade.php")._replace(literals=_PHP.literals, is_markup=False),
    # Razor's code is parsed under its own name, since it has one more query than C#.
    _CSHARP._replace(
        name="razor",
        extensions=(".razor", ".cshtml"),
        literals=(),
        embed=reader("templates.razor", "razor_code"),
        is_markup=True,
        queries=("templates/razor.scm", *_CSHARP.queries),
        family=_CSHARP.name,
        rules="templates",
        # A name may come from a base class or an `@inject` that another file gives the template.
        closed_scope=False,
        test_files=NO_TESTS,
    ),
)
