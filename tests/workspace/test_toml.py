import pytest

from lodemap.workspace import toml


def test_toml_1_1_is_read():
    text = 'a = {\n  path = "x",  # a comment\n}\nb = "\\e\\x41"\nc = 07:32\n'
    table = toml.loads(text)
    assert (table["a"], table["b"], table["c"].minute) == ({"path": "x"}, "\x1bA", 32)


@pytest.mark.parametrize(
    "text", ["a = ", "a = " + "[" * 5000, "a = " + "9" * 5000], ids=["cut", "deep", "long"]
)
def test_what_is_not_toml_raises_one_error(text):
    with pytest.raises(toml.TomlError):
        toml.loads(text)
