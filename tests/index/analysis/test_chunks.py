import random
from itertools import pairwise

import pytest

from lodemap.index.analysis.boundaries import MAX_CHUNK_LINES
from lodemap.index.analysis.chunks import Kind, chunk_file
from lodemap.index.analysis.terms import Field, module_id, path_terms, term_id, terms_of
from lodemap.parsers.extract import extract


def cut(text, language="python"):
    chunks = chunk_file(text, extract(language, text)).chunks
    return [(chunk.start_line, chunk.end_line, Kind(chunk.kind).name) for chunk in chunks]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("getHTTPUser", ["get", "http", "user", "gethttpus"]),
        ("parsed_URLs", ["pars", "url", "parsedurl"]),
        ("the x of 0xFF", []),
        ("Größe", ["gross"]),
        ("Łódź cafe\u0301 \uff21\uff30\uff29", ["lodz", "cafe", "api"]),
        ("调用getUser方法", ["调用", "get", "user", "getus", "方法"]),
        ("“cart”—total", ["cart", "total"]),
        ("читатьФайл", ["читать", "фаил", "читатьфаил"]),
        ("भुगतान विफल", ["भुगतान", "विफल"]),
        ("会话过期", ["会话", "话过", "过期"]),
    ],
)
def test_terms(text, terms):
    assert terms_of(text) == terms


def test_an_identifier_matches_its_words_run_together():
    assert terms_of("QuerySet")[-1:] == terms_of("querysets")


def test_a_packages_own_file_goes_by_its_folder():
    terms = path_terms("app/mail/__init__.py")
    assert {term_id(Field.FILE_NAME, "mail"), module_id(["app", "mail"])} <= terms
    assert term_id(Field.FOLDER, "mail") not in terms


def test_each_method_is_a_chunk_and_small_things_stay_in_place():
    text = "import os\n\nclass A:\n    size = 1\n\n    def f(self):\n        def g(): ...\n\nLIMIT = 2\n"
    assert cut(text) == [(1, 1, "IMPORTS"), (3, 4, "TYPE"), (6, 7, "FUNCTION"), (9, 9, "LOOSE")]


def test_a_long_docstring_stands_apart_from_the_code():
    text = 'def f():\n    """Doc.\n' + "    more\n" * 20 + '    """\n    return 1\n'
    assert cut(text) == [(1, 23, "FUNCTION"), (24, 24, "FUNCTION")]


def test_a_long_function_is_cut_between_statements():
    text = (
        "def f():\n"
        + "    if ready:\n        go(\n            1,\n        )\n    else:\n        stop()\n" * 30
    )
    assert {text.split("\n")[first - 1] for first, _, _ in cut(text)} == {"def f():", "    if ready:"}


def test_chunks_hold_every_word_once_and_in_order():
    rng = random.Random(5)
    choices = [
        "def f():",
        "class A:",
        "    def g(s):",
        "    x = 1",
        "        y()",
        "",
        '    """',
        "import os",
    ]
    for _ in range(100):
        lines = rng.choices(choices, [1, 1, 1, 20, 20, 6, 1, 1], k=rng.randint(1, 200))
        chunks = cut("\n".join(lines))
        assert all(one[1] < other[0] for one, other in pairwise(chunks))
        assert all(last - first < MAX_CHUNK_LINES for first, last, _ in chunks)
        covered = {n for first, last, _ in chunks for n in range(first, last + 1)}
        assert covered >= {n for n, line in enumerate(lines, 1) if line.strip(' "')}
