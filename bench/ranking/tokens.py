"""Check the token estimate against the real o200k tokenizer, on every task's pack at the default budget.

It needs Node 26, and the `js-tiktoken` package in a folder on NODE_PATH.
"""

import json
import subprocess
import sys
from statistics import median

from bench.ranking import tasks
from bench.ranking.evaluate import pack_of

BUDGET = 8000
_COUNT = """
require("assert")(parseInt(process.versions.node) >= 26, "this needs Node 26 or later");
const o200k = require("js-tiktoken").getEncoding("o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map((text) => o200k.encode(text, [], []).length)));
"""


def real_counts(texts):
    return json.loads(subprocess.check_output(["node", "-e", _COUNT], input=json.dumps(texts), text=True))


def main():
    options = tasks.parser(__doc__).parse_args()
    asked = [task for task in tasks.load(options.data) if task.group != "titles"]
    packs = tasks.ask_each(
        asked, options.corpora, lambda snapshot, task, _: pack_of(snapshot, task, max_tokens=BUDGET)
    )
    counts = real_counts([pack.text for pack in packs.values()])
    ratios = [real / pack.tokens for real, pack in zip(counts, packs.values(), strict=True)]
    print(f"{len(packs)} packs; the largest has {max(counts)} real tokens")
    print(f"real / estimated: least {min(ratios):.3f}, median {median(ratios):.3f}, most {max(ratios):.3f}")
    sys.exit(max(counts) > BUDGET)


if __name__ == "__main__":
    main()
