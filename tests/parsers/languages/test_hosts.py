"""Code inside other formats, and Markdown."""

import json

import pytest

from lodemap.parsers.extract import extract
from tests.index.resolve.marked import check
from tests.trees import write


def test_components_import_and_call_as_scripts_do(root):
    check(
        root,
        """
        --- tsconfig.json
        {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
        --- src/tax.ts
        import Cart from "./Cart.vue"           // imports src/Cart.vue
        export function rate() {}
        --- src/Cart.vue
        <template><p>größe</p></template>
        <script setup lang="ts">
        import { rate } from "@/tax"            // imports src/tax.ts
        import Line from "./Line.svelte"        // imports src/Line.svelte
        rate()                                  // calls src/tax.ts:rate
        </script>
        --- src/Line.svelte
        <script>
          import { rate } from "./tax.js"       // imports src/tax.ts
          rate()                                // calls src/tax.ts:rate
        </script>
        """,
    )


def notebook(*sources, language="python", indent=1):
    cells = [{"cell_type": "code", "source": source} for source in sources]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}}, indent=indent)


@pytest.mark.parametrize("indent", [1, None])
@pytest.mark.parametrize("split", [lambda code: code.splitlines(keepends=True), str])
def test_a_notebook_links_at_the_lines_of_its_file(root, repo, indent, split):
    text = notebook(
        split("!ls\nfrom tax import rate"), split("def total():\n    return rate()\n"), indent=indent
    )
    write(root, {"book.ipynb": text.encode(), "tax.py": "def rate(): pass\n"})

    def line_of(code):
        return text.count("\n", 0, text.index(code)) + 1

    assert [(each.line, each.paths) for each in repo.imports("book.ipynb")] == [
        (line_of("from tax"), ("tax.py",))
    ]
    assert [(each.name, each.start_line) for each in repo.outline("book.ipynb")] == [
        ("total", line_of("def "))
    ]
    assert [(each.line, each.qualified_name) for each in repo.callers("rate")] == [
        (line_of("return"), "total")
    ]


def test_a_notebook_is_read_in_the_language_of_its_kernel():
    assert [
        each.name for each in extract("notebook", notebook("def a; end", language="ruby")).definitions
    ] == ["a"]
    for unreadable in ("R", "markdown", "notebook", "no such language"):
        assert not extract("notebook", notebook("# a\na = 1", language=unreadable)).definitions


@pytest.mark.parametrize(
    "text", ["", "[]", '{"cells": 1}', '{"cells": [1, {"source": null}]}', '{"cells": [{"so']
)
def test_a_broken_notebook_has_no_symbols(text):
    assert not extract("notebook", text).definitions


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("#hashtag\n####### seven\n#\n", []),
        ("````\n```\n# code\n```\n````\n# After", ["After"]),
        ("1. ```sh\n   # code\n   ```\n# After", ["After"]),
        ("```not a fence``` here\n# After", ["After"]),
        ("Two\nlines\n===\n", ["Two lines"]),
        ("Text\n\n---\n\n| a |\n---\n", []),
        ("---\n\n# Below a rule\n\n---\n", ["Below a rule"]),
    ],
)
def test_markdown_headings(text, names):
    assert [each.name for each in extract("markdown", text).definitions] == names
