"""Whether `import` or `require` loads a module, which picks the branch of a package's `exports`."""

import re
from collections import defaultdict

from lodemap.parsers.languages.javascript.projects.tsconfig import Config

type Loads = dict[str, list[tuple[int, str]]]

_LOAD = re.compile(r"""\b(require(?=\s*\()|import\s*\(|import|from)[\s(]*+["'`]([^"'`\n?]+)""")


def read_loads(text: str) -> Loads:
    """For each specifier, the lines that load it and how: `require`, `import` or a plain `statement`."""
    found = defaultdict(list)
    line, counted = 1, 0
    for load in _LOAD.finditer(text):
        line += text.count("\n", counted, load.start(2))
        counted = load.start(2)
        found[load[2]].append(
            (line, "import" if load[1].endswith("(") else "require" if load[1] == "require" else "statement")
        )
    return found


def statement_condition(path: str, config: Config, package_type: str) -> str:
    """TypeScript turns an import statement into `require` when it compiles the file to CommonJS."""
    if path.endswith((".cjs", ".cts")):
        return "require"
    if not path.endswith((".ts", ".tsx")):
        return "import"
    follows_package = config.module.startswith("node") or config.resolution in ("node16", "nodenext")
    is_common_js = package_type != "module" if follows_package else config.module == "commonjs"
    return "require" if is_common_js else "import"
