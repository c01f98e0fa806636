"""One construct that a grammar cannot read costs none of the declarations around it."""

import pytest

from lodemap import Lodemap
from lodemap.parsers.extract import extract
from lodemap.parsers.facts import PARTLY_PARSED
from lodemap.parsers.grammar import Grammar, grammar_of
from lodemap.parsers.registry import language_of
from tests.trees import write

CLASSES = {
    "kotlin": "class A {\n  fun a() {\n    %s\n  }\n  fun b() {\n  }\n}\n",
    "java": "class A {\n  void a() {\n    %s;\n  }\n  void b() {\n  }\n}\n",
    "csharp": "class A {\n  void a() {\n    %s;\n  }\n  void b() {\n  }\n}\n",
    "cpp": "class A {\n  void a() {\n    %s;\n  }\n  void b() {\n  }\n};\n",
    "swift": "class A {\n  func a() {\n    %s\n  }\n  func b() {\n  }\n}\n",
    "typescript": "class A {\n  a() {\n    %s;\n  }\n  b() {\n  }\n}\n",
    "php": "<?php class A {\n  function a() {\n    %s;\n  }\n  function b() {\n  }\n}\n",
}


def outline(language, text):
    return [f"{d.qualified_name} {d.start_line}-{d.end_line}" for d in extract(language, text).definitions]


@pytest.mark.parametrize("language", CLASSES)
@pytest.mark.parametrize("construct", ["go(x) unless class =>", "y = try catch |> f(%%)", "f<else of(1)>(,)"])
def test_unknown_syntax_in_a_body(language, construct):
    assert outline(language, CLASSES[language] % construct) == ["A 1-7", "A.a 2-4", "A.b 5-6"]


@pytest.mark.parametrize(
    "statement",
    ["suspend(1)", "open()", 'f($$"$a $$b")', "when (x) { is B if x.ok -> f() }", "f(suspend = true)"],
)
def test_kotlin_that_is_newer_than_the_grammar(statement):
    assert outline("kotlin", CLASSES["kotlin"] % statement) == ["A 1-7", "A.a 2-4", "A.b 5-6"]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.kt", "context(a: B<C>, _: D?)\nfun f() {\n}\nfun g() = 1\n", ["f 1-3", "g 4-4"]),
        ("a.go", "package p\nfunc (s *S) Map[K any](k K) {\n}\nfunc g() {}\n", ["S.Map 2-3", "g 4-4"]),
        ("a.ts", "const m = f<typeof import('m')>()\nfunction g() {\n}\n", ["m 1-1", "g 2-3"]),
        ("a.js", "/* @flow */\nclass A {\n  +n: ?T;\n  f(a: ?T): T {}\n}\n", ["A 2-5", "A.n 3-3", "A.f 4-4"]),
        ("a.h", "class A {\n  Q_OBJECT\nsignals:\n  void done();\n};\n", ["A 1-5", "A.done 4-4"]),
        ("a.h", 'class A {\n  UPROPERTY(Category="a")\n  int n;\n};\n', ["A 1-4", "A.n 3-3"]),
        ("a.js", "function f(a: number, b: ?string): void {\n}\n", ["f 1-2"]),
        ("a.rb", "M::P = ::Data.define(:x)\n", ["M.P 1-1", "M.P.x 1-1"]),
        (
            "a.cpp",
            "void f() {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n  }\n}\nvoid g() {}\n",
            ["f 1-8", "g 9-9"],
        ),
        ("a.ixx", "export module m;\nexport int f() { return 1; }\n", ["f 2-2"]),
        ("a.module", "<?php\nfunction a_help() {}\n", ["a_help 2-2"]),
        ("a.inc", "function a_help() {}\n", []),
        (
            "a.rb",
            "class P < Struct.new(:x)\nend\nQ = Data.define(:y)\n",
            ["P 1-2", "P.x 1-1", "Q 3-3", "Q.y 3-3"],
        ),
        ("A.java", "int n = 0;\nvoid main() { int local; }\n", ["n 1-1", "main 2-2"]),
    ],
)
def test_declarations_in_newer_or_rarer_forms(path, text, expected):
    assert outline(language_of(path, text.encode()), text) == expected


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.ts",
            "class A {\n  constructor(private db: Db) {}\n  f() { this.db.run() }\n}\nclass Db { run() {} }",
        ),
        (
            "a.php",
            "<?php class A {\n  function __construct(private Db $db) {}\n"
            "  function f() { $this->db->run(); }\n}\n"
            "class Db { function run() {} }",
        ),
    ],
)
def test_a_constructor_parameter_that_declares_a_property(root, path, text):
    with Lodemap(write(root, {path: text})) as repo:
        assert "A.db" in [symbol.qualified_name for symbol in repo.outline(path)]
        for target in ("A.db", "Db.run"):
            assert 3 in [use.line for use in repo.references(target)]


def test_status_lists_a_file_of_which_much_did_not_parse(root):
    files = {
        "noise.go": "package p\n" + "%% ) else ] ?? case ) @@\n" * 40,
        "new.kt": CLASSES["kotlin"] % "open()",
    }
    with Lodemap(write(root, files)) as repo:
        assert [(each.path, each.reason) for each in repo.status().skipped] == [("noise.go", PARTLY_PARSED)]


def test_the_effort_is_bounded(monkeypatch):
    sizes, parse = [], Grammar.try_parse
    monkeypatch.setattr(Grammar, "try_parse", lambda self, text: sizes.append(len(text)) or parse(self, text))
    text = "package p\n" + "var x = ?? else @@ case ?? else @@ case\n" * 50
    extract("go", text)
    assert 0 < sum(sizes) <= 60_000 + 25 * len(text)


def test_a_parse_is_given_up_after_its_steps(monkeypatch):
    text = b"package p\n" + b"var x = 1\n" * 500
    assert not grammar_of("go").try_parse(text).has_error
    monkeypatch.setattr("lodemap.parsers.grammar._BYTES_PER_CHECK", len(text))
    assert grammar_of("go").try_parse(text) is None
