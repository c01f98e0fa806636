"""Turn a clone's own commits into tasks: the message is the request, and the edited lines are the answer.

python -m bench.ranking.mine CLONE [--count 100] > tasks.jsonl

CLONE is named OWNER+NAME. Edits to tests, docs, translations and generated files are no part of an answer.
"""

import argparse
import json
import re
from itertools import islice
from pathlib import Path

from bench.ranking.tasks import git_folder
from lodemap.index.history.digests import prose_of
from lodemap.workspace.commits import read_commits, read_patches, recent_commits
from lodemap.workspace.file_roles import Role, role_of

_RECENT, _MAX_FILES, _MAX_LINES, _MIN_WORDS = 1500, 6, 80, 5
_UPKEEP = re.compile(
    r"(?i)\b(?:bump|merge|revert|releas|typo|lint|format|translat|refactor|upgrad|dep(?:s|endenc)|version"
    r"|requirement from|clean ?up|review|comments?\b|tests?\b)"
)
_ASIDE = re.compile(
    r"(?i)(?:^|/)(?:locales?|lang|i18n|translations?|fixtures?|docs?|test)/|\.(?:po|svg|txt)$"
)
_HUNK = re.compile(r"(?m)^--- a/(.*?)\t?$|^@@ -(\d+)(?:,(\d+))? .*((?:\n(?!--- a/)[-+].*)*)")
_IMPORTS = re.compile(r'(?:\n.[ \t]*(?:(?:import|from|use|using|require|#include)\b.*|"[\w./-]+")?)*')


def mine(clone, name):
    """The tasks, newest first."""
    keys = [key for key in recent_commits(clone, _RECENT) if " " in key]
    for key, commit in zip(keys, read_commits(clone, keys, has_blobs=False), strict=True):
        subject, body = prose_of(commit.message)
        edited = {old for old, new in commit.changes if old == new and _is_product(old)}
        is_small = len(commit.changes) <= _MAX_FILES and sum(not old for old, _ in commit.changes) <= len(
            edited
        )
        if edited and is_small and len(subject.split()) >= _MIN_WORDS:
            gold = [] if _UPKEEP.search(subject) else list(_sites(read_patches(clone, [key])[0], edited))
            if 0 < sum(len(site["edit_lines"]) for site in gold) <= _MAX_LINES:
                own, parent = key.split()
                query = f"{subject}\n{body}".strip()
                yield {
                    "id": f"{name}-{own[:12]}",
                    "repo": name,
                    "commit": parent,
                    "query": query,
                    "gold": gold,
                }


def _is_product(path):
    return role_of(path, is_code=True, says_generated=False) is Role.SOURCE and not _ASIDE.search(path)


def _sites(patch, paths):
    """For an insertion, the edited line is the one before it."""
    path = ""
    for header, start, count, lines in _HUNK.findall(patch.decode(errors="replace")):
        path = header or path
        if start and path in paths:
            first = max(1, int(start))
            yield {
                "path": path,
                "kind": "import" if _IMPORTS.fullmatch(lines) else "code",
                "edit_lines": list(range(first, first + max(1, int(count or 1)))),
            }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    for task in islice(mine(git_folder(options.clone), options.clone.resolve().name), options.count):
        print(json.dumps(task))


if __name__ == "__main__":
    main()
