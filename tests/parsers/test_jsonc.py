import json
import random

import pytest

from lodemap.parsers.jsonc import read_jsonc

FILLERS = ["", " ", "\r\n", '// "a, ]\n', "/* // */", '/* ", }\n */', "/**/"]
STRINGS = ["http://a/*b*/", ", ]", ",}", 'a"//', "\\"]


@pytest.mark.parametrize("seed", range(20))
def test_comments_and_trailing_commas_change_nothing(seed):
    rng = random.Random(seed)
    key, first, second = rng.sample(STRINGS, 3)
    tokens = [
        "{",
        json.dumps(key),
        ":",
        "[",
        json.dumps(first),
        ",",
        json.dumps(second),
        ",",
        "]",
        ",",
        "}",
        "",
    ]
    assert read_jsonc("".join(rng.choice(FILLERS) + token for token in tokens)) == {key: [first, second]}


def test_a_document_of_comments_is_empty():
    assert read_jsonc("// nothing yet\n") == {}


@pytest.mark.parametrize("text", ["{,}", '{"a": [/**/,]}', '{"a": [1,,]}', "{} /* open", "{'a': 1}", "[]"])
def test_other_syntax_is_refused(text):
    with pytest.raises(ValueError, match=r"line 1|not an object"):
        read_jsonc(text)


def test_an_error_names_its_line_in_the_original():
    with pytest.raises(ValueError, match="line 3 column 9"):
        read_jsonc('{/* a\nb */\n/**/"a" 1}')
