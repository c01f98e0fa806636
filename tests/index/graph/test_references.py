import random
import sys

import pytest

from lodemap import Lodemap
from tests.index.resolve.marked import repository
from tests.trees import write

FIELDS = """
    --- forms/fields.py
    class Field:
        def __init__(self): ...
        def clean(self): ...
        def check(self):
            self.clean()
    class FileField(Field):
        def clean(self):
            super().clean()
    --- forms/form.py
    from forms.fields import Field
    def validate(field, kind=Field):
        field.clean()
        Field()
    --- models/fields.py
    class Field:
        def clean(self): ...
    --- models/model.py
    def validate(field):
        field.clean()
        "text".clean()
    --- tests/test_fake.py
    class Fake:
        def clean(self): ...
    """


def listed(references):
    return [(each.path, each.line, each.qualified_name, each.kind, each.confidence) for each in references]


def test_namesakes_keep_their_own_uses_and_guesses_come_last(tmp_path):
    with repository(tmp_path, FIELDS) as repo:
        assert listed(repo.references("forms/fields.py:Field.clean")) == [
            ("forms/fields.py", 5, "Field.check", "call", "resolved"),
            ("forms/fields.py", 7, "FileField.clean", "overrides", "resolved"),
            ("forms/fields.py", 8, "FileField.clean", "call", "resolved"),
            ("forms/form.py", 3, "validate", "call", "guess"),
            ("models/model.py", 2, "validate", "mention", "guess"),
        ]
        assert listed(repo.callers("models/fields.py:Field.clean")) == [
            ("models/model.py", 2, "validate", "call", "guess")
        ]
        assert {each.kind for each in repo.callers("Fake.clean")} == {"mention"}


def test_a_call_of_the_base_method_may_reach_an_override(tmp_path):
    with repository(tmp_path, FIELDS) as repo:
        assert listed(repo.callers("FileField.clean")) == [
            ("forms/fields.py", 5, "Field.check", "call", "guess"),
            ("forms/form.py", 3, "validate", "call", "guess"),
        ]


def test_each_kind_of_use_of_a_class(tmp_path):
    with repository(tmp_path, FIELDS) as repo:
        found = repo.references("forms/fields.py:Field")
        assert [(each.kind, each.text) for each in found] == [
            ("extends", "class FileField(Field):"),
            ("import", "from forms.fields import Field"),
            ("use", "def validate(field, kind=Field):"),
            ("call", "Field()"),
        ]
        assert found[0].qualified_name == "FileField"
        assert listed(repo.callers("Field.__init__")) == [
            ("forms/form.py", 4, "validate", "call", "resolved")
        ]
        assert [each.path for each in repo.references("forms/fields.py") if each.kind == "import"] == [
            "forms/form.py"
        ]


def test_a_constructor_is_called_through_the_subclasses_that_inherit_it(tmp_path):
    text = (
        "class A:\n  def __init__(s): ...\nclass B(A): ...\nclass C(A):\n  def __init__(s): ...\nB()\nC()\n"
    )
    with Lodemap(write(tmp_path, {"a.py": text})) as repo:
        assert [each.text for each in repo.callers("A.__init__")] == ["B()"]


def test_a_local_function_that_is_put_on_an_object_is_guessed(tmp_path):
    files = {"a.js": "function A() { function go() {} this.go = go; }", "b.js": "function use(a) { a.go(); }"}
    with Lodemap(write(tmp_path, files)) as repo:
        assert listed(repo.callers("A.go")) == [("b.js", 1, "use", "call", "guess")]


def test_callers_of_a_file_list_each_line_once(tmp_path):
    with repository(tmp_path, FIELDS) as repo:
        assert [each.target for each in repo.callers("forms/fields.py")] == ["forms/fields.py:Field"]


def test_uses_in_quoted_annotations_and_keys_of_literals(tmp_path):
    files = """
        --- a.py
        class Node: ...
        def f(x: list["Node"]): ...
        print("Node")
        --- a.go
        package m
        const Size = 1
        type Box struct{ Size int }
        var box = Box{Size: 2}
        var names = map[int]string{Size: "one"}
        """
    with repository(tmp_path, files) as repo:
        found = [repo.references(name) for name in ("Node", "Box.Size", "a.go:Size")]
        lines = [[(each.line, each.kind) for each in uses] for uses in found]
        assert lines == [[(2, "use"), (3, "mention")], [(4, "use")], [(5, "use")]]


def test_implementations(tmp_path):
    files = """
        --- go.mod
        module m
        --- a.go
        package m
        type Store interface { Get(key string) string; Close() }
        type Disk struct{}
        func (d Disk) Get(key string) string { return key }
        func (d Disk) Close() {}
        type Half struct{}
        func (h Half) Close() {}
        func use(s Store) { s.Close() }
        --- a.ts
        interface Shape { area(): number }
        class Square implements Shape { area() { return 1 } }
        """
    with repository(tmp_path, files) as repo:
        assert ("a.go", 3, "Disk", "implements", "guess") in listed(repo.references("Store"))
        assert "Half" not in [each.qualified_name for each in repo.references("Store")]
        assert listed(repo.callers("Disk.Close")) == [("a.go", 8, "use", "call", "guess")]
        assert repo.callers("Half.Close") == []
        assert listed(repo.references("Shape")) == [("a.ts", 2, "Square", "implements", "resolved")]
        assert listed(repo.references("Shape.area")) == [("a.ts", 2, "Square.area", "overrides", "resolved")]


def test_dependencies_go_nearest_first_and_end_on_a_cycle(tmp_path):
    files = {"a.py": "import z", "z.py": "import b", "b.py": "import a"}
    with Lodemap(write(tmp_path, files)) as repo:
        assert repo.dependencies("a.py") == ["z.py"]
        assert repo.dependencies("a.py", depth=9) == ["z.py", "b.py"]
        assert repo.dependencies("a.py", reverse=True, depth=2) == ["b.py", "z.py"]


def test_links_follow_edits_to_other_files(tmp_path):
    with Lodemap(write(tmp_path, {"cart.py": "import tax\ntax.rate()\n", "tax.py": ""})) as repo:
        assert repo.callees("cart.py") == []
        write(tmp_path, {"tax.py": "def rate(): ...\n"})
        assert [each.path for each in repo.callers("rate")] == ["cart.py"]
        write(tmp_path, {"tax.py": "# moved down\nX = 1\ndef rate(): ...\n"})
        assert [each.path for each in repo.callers("rate")] == ["cart.py"]


@pytest.mark.parametrize("seed", range(2))
def test_answers_do_not_depend_on_earlier_questions(tmp_path, seed):
    """On tangled code, where cycles and the depth limit cut inference short."""
    chance, size = random.Random(seed), 60
    files = {}
    for n in range(size):
        base, held, made = (chance.choice([chance.randrange(size), (n + 1) % size]) for _ in range(3))
        files[f"m{n}.py"] = (
            f"import m{base}, m{held}, m{made}\n"
            f"class C(m{base}.C):\n    def f{n % 7}(self): return m{made}.x.f{chance.randrange(7)}()\n"
            f"x = {'C()' if chance.random() < 0.2 else f'm{held}.x'}\nx.f{chance.randrange(7)}().f1()\n"
        )
    write(tmp_path, files)
    answers = []
    for order in (sorted(files), chance.sample(sorted(files), size)):
        with Lodemap(tmp_path) as repo:
            answers.append({path: list(repo.callees(path)) for path in order})
    assert answers[0] == answers[1]
    assert any(each.confidence == "resolved" for found in answers[0].values() for each in found)


def steps_taken(ask, target):
    """How many Python functions run: a measure of work that, unlike time, is the same on every run."""
    count = 0

    def counted(*_):
        nonlocal count
        count += 1

    sys.setprofile(counted)
    try:
        ask(target)
    finally:
        sys.setprofile(None)
    return count


CROWDS = {
    "files that each define and call it": lambda n: {
        f"m{i}.py": "def run(): ...\nclass A:\n    def run(self, x):\n        run(); x.run()\n"
        for i in range(n)
    },
    "uses in one file": lambda n: {
        "m0.py": "def run(): ...\nclass A:\n def run(): ...\n" + "x = run()\nx.run()\n" * n
    },
    "one chain of calls": lambda n: {
        "m0.py": "def run(): return A()\nclass A:\n def run(self): return self\nrun()" + ".run()" * n
    },
    "a chain of subclasses": lambda n: {
        "m0.py": "def run(): ...\nclass A:\n def run(): ...\nclass C0(A): ...\n"
        + "".join(f"class C{i + 1}(C{i}):\n def run(self): super().run()\n" for i in range(n))
    },
}


@pytest.mark.parametrize("crowd", CROWDS)
def test_work_grows_in_line_with_the_code(tmp_path, crowd):
    steps = []
    for size in (70, 210):
        with Lodemap(write(tmp_path / str(size), CROWDS[crowd](size))) as repo:
            repo.build()
            steps.append(sum(steps_taken(repo.references, f"m0.py:{name}") for name in ("run", "A.run")))
    assert steps[1] < 4 * steps[0]


def test_deep_types_that_name_each_other_do_not_exhaust_the_stack(tmp_path):
    chain = "".join(f"x{n}: {'list[' * 25}x{n + 1}{']' * 25} = 0\n" for n in range(60))
    with Lodemap(write(tmp_path, {"a.py": f"{chain}def f(): ...\nx0.go(f())\n"})) as repo:
        assert [each.qualified_name for each in repo.callees("a.py")] == ["f"]


@pytest.mark.parametrize("renames", [False, True])
@pytest.mark.parametrize(("length", "confidence"), [(8, "resolved"), (60, "guess")])
def test_a_caller_at_the_end_of_a_chain_of_reexports_is_found(root, repo, length, confidence, renames):
    name = [f"pay{n}" if renames else "pay" for n in range(length + 1)]
    files = {"m0.ts": f"export function {name[0]}() {{}}\n", "p0.py": f"def {name[0]}(): ...\n"}
    for n in range(1, length + 1):
        files[f"m{n}.ts"] = f"export {{ {name[n - 1]} as {name[n]} }} from './m{n - 1}'\n"
        files[f"p{n}.py"] = f"from p{n - 1} import {name[n - 1]} as {name[n]}\n"
    files["use.ts"] = f"import {{ {name[-1]} }} from './m{length}'\n{name[-1]}()\n"
    files["use.py"] = f"from p{length} import {name[-1]}\n{name[-1]}()\n"
    write(root, files)
    for origin, user in (("m0.ts", "use.ts"), ("p0.py", "use.py")):
        found = repo.callers(f"{origin}:{name[0]}")
        assert [(each.path, each.line, each.confidence) for each in found] == [(user, 2, confidence)]
