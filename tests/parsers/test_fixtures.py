"""Each file in `fixtures/languages` is a sample of a language; `NAME.outline` beside it lists its symbols."""

import random
from pathlib import Path

import pytest

from lodemap import Lodemap
from lodemap.parsers.extract import extract
from lodemap.parsers.registry import declarations, has_parser, language_of
from tests.trees import write

FOLDER = Path(__file__).parents[2] / "fixtures" / "languages"
SAMPLES = {path.name: path.read_bytes() for path in sorted(FOLDER.iterdir()) if path.suffix != ".outline"}
LANGUAGES = {name: language_of(name, data) for name, data in SAMPLES.items()}
SAVED_AS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: data.decode().encode("utf-8-sig"),
    "utf16": lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
}
READABLE = [name for name in SAMPLES if has_parser(LANGUAGES[name])]


@pytest.fixture(scope="module")
def outlines(tmp_path_factory):
    files = {f"{way}/{name}": save(data) for name, data in SAMPLES.items() for way, save in SAVED_AS.items()}
    files |= SAMPLES
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LODEMAP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        with Lodemap(write(tmp_path_factory.mktemp("samples"), files)) as repo:
            return {path: list(repo.outline(path)) for path in files}


def test_every_language_has_a_sample():
    parsed = {name for name, each in declarations().items() if each.grammar or has_parser(name)}
    # An Angular template can define nothing, so it has no outline to compare.
    assert {*LANGUAGES.values(), "angular"} == {
        name for name in parsed if not declarations()[name].is_downloaded
    }


@pytest.mark.parametrize("name", READABLE)
def test_a_sample_has_its_stated_outline(outlines, name):
    found = [
        f"{each.start_line}-{each.end_line} {each.kind} {each.qualified_name}" for each in outlines[name]
    ]
    assert found == (FOLDER / f"{name}.outline").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("name", READABLE)
def test_line_ends_and_encodings_do_not_change_the_symbols(outlines, name):
    def symbols(path):
        return [
            (s.qualified_name, s.kind, s.start_line, s.end_line, s.signature, s.doc) for s in outlines[path]
        ]

    assert symbols(name)
    for way in SAVED_AS:
        assert symbols(f"{way}/{name}") == symbols(name), way


@pytest.mark.parametrize("name", READABLE)
def test_a_damaged_sample_still_has_a_sound_outline(name):
    chance, clean = random.Random(name), SAMPLES[name].decode()
    for _ in range(40):
        cut, resume = chance.randrange(len(clean)), chance.randrange(len(clean))
        text = clean[:cut] + chance.choice(("", "\n", *"{}()\"'")) + clean[resume:]
        for ordinal, each in enumerate(extract(LANGUAGES[name], text).definitions):
            assert each.name, text
            assert each.parent < ordinal, text
            assert 1 <= each.doc_line <= each.start_line <= each.name_line <= each.end_line, text
            assert each.end_line <= text.count("\n") + 1, text
