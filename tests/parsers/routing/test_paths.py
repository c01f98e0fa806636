import random

import pytest

from lodemap.parsers.routing.paths import joined, standard
from lodemap.parsers.routing.requests import path_of, urls_in


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("/a/<int:id>/<path:rest>", "/a/{id}/{rest...}"),
        ("/a/:id(\\d+)/:page?", "/a/{id}/{page?}"),
        ("/a/{id:[0-9]{2}}/{**rest}", "/a/{id}/{rest...}"),
        ("/a/[id]/[[...slug]]", "/a/{id}/{slug...}"),
        ("/a(/:year(/:month))(.:format)", "/a/{year?}/{month?}"),
        ("/a/*rest", "/a/{rest...}"),
        ("/users:batch/{$}", "/users:batch/"),
    ],
)
def test_notations(written, expected):
    assert standard(written) == expected


def test_regular_expressions():
    assert standard(r"^a/(?P<id>[^/)]+(\.x)?)/(\d+)(?:\.json)?/?$", is_regex=True) == "a/{id}/{}/"


def test_any_text_is_read_without_an_error():
    chance = random.Random(0)
    pieces = [*"/(){}[]<>:*?\\.$'\"`+ \n", "get", "a", "${", "?P<", "http:"]
    for _ in range(1500):
        text = "".join(chance.choices(pieces, k=chance.randrange(30)))
        path = joined([standard(text), standard(text, is_regex=True)])
        assert path.startswith("/")
        assert "//" not in path
        for url in urls_in(text, [(0, len(text))]):
            assert 1 <= url.line <= text.count("\n") + 1
            assert "?" not in (path_of(url.text) or "")
