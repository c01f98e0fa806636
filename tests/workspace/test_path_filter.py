import pytest

from lodemap.errors import UsageError
from lodemap.workspace.path_filter import Scope
from tests.trees import write

FILES = """a.ts b.tsx c.md src/d.ts lib/e.js app/[id]/page.tsx app/i/page.tsx app/[...all]/x.ts p/[slug].vue
    {{n}}/f.py"""


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.{md,js}", "c.md lib/e.js"),
        ("{src,lib,absent}", "src/d.ts lib/e.js"),
        ("{src,lib}/**/*.{t{s,sx},js}", "src/d.ts lib/e.js"),
        ("?.ts{,x}", "a.ts b.tsx src/d.ts app/[...all]/x.ts"),
        ("app/[id]/**", "app/[id]/page.tsx"),
        ("**/[id]/*.{ts,tsx}", "app/[id]/page.tsx"),
        (r"app/\[id\]/*", "app/[id]/page.tsx"),
        ("*/[...all]/*", "app/[...all]/x.ts"),
        ("**/[slug].*", "p/[slug].vue"),
        ("[ab].ts*", "a.ts b.tsx"),
        ("{{n}}/*.py", "{{n}}/f.py"),
    ],
)
def test_a_pattern_selects_and_excludes(root, pattern, expected):
    write(root, dict.fromkeys(FILES.split(), ""))
    chosen, rest = Scope(root, [pattern]), Scope(root, exclude=[pattern])
    assert [path for path in FILES.split() if chosen.admits(path, "")] == expected.split()
    assert [path for path in FILES.split() if not rest.admits(path, "")] == expected.split()


def test_too_many_alternatives_are_refused(root):
    with pytest.raises(UsageError, match="at most 1,000"):
        Scope(root, ["{a,b}" * 40])
