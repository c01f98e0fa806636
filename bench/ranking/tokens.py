"""Check the token estimate against the real o200k tokenizer, on a pack of 8,000 tokens for each task.

It needs Node 26, and the `js-tiktoken` package in a folder on NODE_PATH.
"""

import argparse
import json
import subprocess
import sys
from functools import partial
from statistics import median

from bench.ranking import tasks

BUDGET = 8000
_COUNT = """
require("assert")(parseInt(process.versions.node) >= 26, "this needs Node 26 or later");
const o200k = require("js-tiktoken").getEncoding("o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map((text) => o200k.encode(text, [], []).length)));
"""


def real_counts(texts):
    return json.loads(subprocess.check_output(["node", "-e", _COUNT], input=json.dumps(texts), text=True))


def packs_of(trees, own):
    return [
        repo.build_context(task.query, hints=task.hints, max_tokens=BUDGET) for task, repo in trees.visit(own)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    tasks.add_arguments(parser)
    options = parser.parse_args()
    groups = tasks.by_tree(tasks.load_all(options.tasks, options))
    packs = [
        pack
        for own in tasks.for_each_tree(partial(packs_of, tasks.trees_of(options)), groups)
        for pack in own
    ]
    counts = real_counts([pack.text for pack in packs])
    ratios = [real / pack.tokens for real, pack in zip(counts, packs, strict=True)]
    print(f"{len(packs)} packs; the largest has {max(counts)} real tokens")
    print(f"real / estimated: least {min(ratios):.3f}, median {median(ratios):.3f}, most {max(ratios):.3f}")
    sys.exit(max(counts) > BUDGET)


if __name__ == "__main__":
    main()
