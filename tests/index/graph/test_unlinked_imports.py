import pytest

from tests.trees import write


def test_an_import_with_no_file_says_why(root, repo):
    script = "import a from './a.png'\nimport b from 'art/b.png'\nimport c from 'react'\nimport './d'\n"
    write(root, {"app.ts": script, "a.png": b"\0", "d.ts": "export {}"})
    write(root, {"A.cs": "using System;\nusing Shop.Tax;\nclass A {}"})
    write(
        root,
        {"B.cs": "namespace Shop.Tax;\nclass B {}"},
    )
    assert [each.note for each in repo.imports("app.ts")] == ["no indexed file"] * 2 + ["outside", ""]
    assert [each.note for each in repo.imports("A.cs")] == ["outside", "unused"]


@pytest.mark.parametrize(("name", "sound"), [("pyproject.toml", "[project]"), ("package.json", "{}")])
def test_a_manifest_that_does_not_parse_is_named(root, repo, name, sound):
    write(root, {name: sound[:-1], "src/a.py": "import shop\n"})
    assert repo.imports("src/a.py").note.startswith(f"{name} does not parse")
    write(root, {name: sound})
    assert repo.imports("src/a.py").note == ""
