"""Vue, Svelte, Astro and Angular components, whose scripts and templates hold JavaScript or TypeScript."""

import re

from lodemap.parsers.language import Language
from lodemap.parsers.languages.embedded import NO_TESTS, reader
from lodemap.parsers.literals import BACKTICK_STRING, C_COMMENTS, REGEX

_ANGULAR_SIGNS = rb' (?:\([\w.]++\)|\[\(?[\w.-]++\)?\]|\*ng\w++)="|@(?:if|for|switch) \(.{1,200}\) \{'

_VUE = Language(
    "vue",
    extensions=(".vue",),
    literals=(*C_COMMENTS, BACKTICK_STRING, REGEX, rb"<!--[\s\S]*?(?:-->|\Z)"),
    embed=reader("components.vue", "code"),
    family="javascript",
    rules="javascript",
)
_ASTRO = _VUE._replace(
    name="astro",
    extensions=(".astro",),
    literals=(),
    embed=reader("components.braces", "astro_code"),
    is_markup=True,
    test_files=NO_TESTS,
)

LANGUAGES = (
    _VUE,
    _VUE._replace(name="svelte", extensions=(".svelte",), embed=reader("components.braces", "svelte_code")),
    _ASTRO,
    _ASTRO._replace(
        name="angular",
        extensions=(".component.html",),
        shared_extensions=(".html",),
        claims=lambda head: bool(re.search(_ANGULAR_SIGNS, head)),
        may_be_minified=True,
        embed=reader("components.angular", "code"),
    ),
)
