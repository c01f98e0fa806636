import random
import re
from fnmatch import fnmatchcase
from types import SimpleNamespace

from lodemap.parsers.languages.ecosystems import Manifest
from tests.context_builder.orientation.test_findings import GITHUB, GITLAB, PROJECTS
from tests.parsers.orientation.test_purposes import ECOSYSTEMS

SHAPES = ["[]", "{}", "1", '""', "null", '["a", {}]', '{"a": []}', "\n"]
PART = r'"[^"\n]*"|\{[^{}]*\}|\[[^][]*\]|\w+'


def test_a_damaged_manifest_gives_strings_or_a_value_error():
    files = [file for each, _ in PROJECTS.values() for file in each.items()]
    files += [(".github/workflows/ci.yml", GITHUB), (".gitlab-ci.yml", GITLAB)]
    cases = [
        (path, text, read)
        for ecosystem in ECOSYSTEMS
        for patterns, read in ecosystem.readers.items()
        for path, text in files
        if any(fnmatchcase(path, pattern) for pattern in patterns.split())
    ]
    chance, facts, refusals = random.Random(0), [], 0
    for path, text, read in cases * 60:
        damaged = re.sub(PART, lambda m: chance.choice(SHAPES) if chance.random() < 0.15 else m[0], text)
        tree = SimpleNamespace(text={path: damaged}.get, has=path.__eq__, is_folder=bool)
        try:
            facts += read(Manifest(path, "", tree, tree.has))
        except ValueError:
            refusals += 1
    assert refusals and len(facts) > 1000
    assert all(isinstance(part, str) for fact in facts for part in (fact.text, fact.detail, fact.task))
