import pytest

from lodemap import AmbiguousError, NotFoundError, UsageError
from tests.trees import write

FILES = {
    "app/users.ts": """
        export function getUserById(id: string) {}
        export function getUser() {}
        export class Session {
          close() {}
        }
        export const $ = 1;
    """,
    "app/server.py": """
        class Server:
            def close(self): ...

            @property
            def port(self): ...

            @port.setter
            def port(self, value): ...

        def close(): ...
        def forget_user(): ...
        def authenticate(): ...
    """,
    "a_test.go": "package a\nfunc getUser() {}\n",
}


@pytest.fixture(autouse=True)
def files(root):
    write(root, FILES)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("getUser", ["app/users.ts:getUser", "a_test.go:getUser", "app/users.ts:getUserById"]),
        ("get user", ["app/users.ts:getUser", "a_test.go:getUser", "app/users.ts:getUserById"]),
        ("user id", ["app/users.ts:getUserById"]),
        ("authent", ["app/server.py:authenticate"]),
        ("Session.close", ["app/users.ts:Session.close"]),
        ("Server::close", ["app/server.py:Server.close"]),
        ("app.server.authenticate", ["app/server.py:authenticate"]),
        ("athenticate", ["app/server.py:authenticate"]),
        ("uathenticaet", ["app/server.py:authenticate"]),
        ("$", ["app/users.ts:$"]),
        ("zzzqqq", []),
        ("\" OR x NEAR( *'; DROP TABLE names; --", []),
    ],
)
def test_search(repo, query, expected):
    found = repo.search_symbols(query)
    assert [f"{symbol.path}:{symbol.qualified_name}" for symbol in found] == expected
    assert [symbol.score for symbol in found] == sorted((symbol.score for symbol in found), reverse=True)


def test_filters_apply_before_the_limit_and_the_cut_is_counted(repo):
    cut = repo.search_symbols("user", limit=1)
    assert (len(cut), cut.total) == (1, 4)
    for only_go in ({"languages": "go"}, {"exclude": "app"}, {"paths": ["*.go"]}):
        assert [symbol.path for symbol in repo.search_symbols("user", limit=1, **only_go)] == ["a_test.go"]
    assert [s.qualified_name for s in repo.search_symbols("close", kind="function")] == ["close"]


def test_a_mistyped_filter_is_named(root, repo):
    write(root, {"view.tsx": "export function getUser() {}"})
    assert {s.path for s in repo.search_symbols("getUser", languages="TS")} == {"app/users.ts", "view.tsx"}
    assert "the kinds are class, constant, function" in repo.search_symbols("close", kind="func").note
    with pytest.raises(UsageError, match="unknown language 'pyhton'"):
        repo.search_symbols("close", languages="pyhton")
    with pytest.raises(NotFoundError, match="there is no app/none"):
        repo.search_symbols("close", paths="app/none")


@pytest.mark.parametrize(
    ("target", "lines"),
    [
        ("authenticate", (12, 12)),
        ("Server.close", (2, 2)),
        ("app/server.py:close", (10, 10)),
        ("app/server.py::Server::close", (2, 2)),
        ("server.Server.close", (2, 2)),
        ("Server.port", (4, 8)),
        ("app/server.py:3", (1, 8)),
        ("app/server.py:9", (9, 9)),
        ("app/server.py:10-99", (10, 12)),
        ("app/server.py", (1, 12)),
    ],
)
def test_targets(repo, target, lines):
    shown = repo.show(target)
    assert (shown.path, shown.start_line, shown.end_line) == ("app/server.py", *lines)


def test_a_prototype_stands_for_its_definition(root, repo):
    write(root, {"a.h": "int add(int a);", "a.c": "int add(int a);\n\nint add(int a) { return a; }"})
    assert (repo.show("add").path, repo.show("add").start_line) == ("a.c", 3)


def test_each_candidate_of_an_ambiguous_target_names_one_symbol(repo):
    with pytest.raises(AmbiguousError) as caught:
        repo.show("close")
    assert len({repo.show(candidate) for candidate in caught.value.candidates}) == 3


@pytest.mark.parametrize(
    ("target", "error", "message"),
    [
        ("authenticat", NotFoundError, "did you mean app/server.py:authenticate"),
        ("app/sever.py", NotFoundError, "did you mean app/server.py"),
        ("lib/server.py:close", NotFoundError, "did you mean app/server.py"),
        ("app/server.py:99", NotFoundError, "has 12 lines"),
        ("app/server.py:5-2", UsageError, "range"),
        ("app", UsageError, "is a folder"),
        (" ", UsageError, "name a target"),
    ],
)
def test_a_bad_target_says_what_to_try(repo, target, error, message):
    with pytest.raises(error, match=message):
        repo.show(target)
