from lodemap.parsers.language import FixtureSyntax, Language
from lodemap.parsers.literals import HASH_COMMENT

_PYTEST = FixtureSyntax(
    decorator=r"""@[\w.]*fixture\b(?:\([^@]*?\bname\s*=\s*["'](?P<name>\w+))?""",
    tests=r"test\w*",
    request=r"""(?:usefixtures|getfixturevalue)\([\s\w"',]*\Z""",
    given=r"""parametrize\((?![^@]*\bindirect\b)\s*(?:argnames=)?([\[(][^\])]*|["'][^"']*)""",
    plugins="pytest_plugins",
)
# Celery, Dramatiq, Django's tasks, Taskiq and Procrastinate.
_QUEUED_CALL = (
    r"\.(?:delay\w*|apply(?:_async\w*)?|si?|signature|send(?:_with_options)?|a?enqueue|kiq|defer\w*)\("
)

LANGUAGES = (
    Language(
        "python",
        extensions=(".py", ".pyi", ".pyw", ".wsgi", ".bzl", ".star"),
        file_names=("SConstruct", "SConscript"),
        interpreters=("python", "pypy"),
        literals=(HASH_COMMENT,),
        grammar=("tree_sitter_python", "language"),
        queries=("python/python.scm",),
        line_comment="#",
        indented_blocks=True,
        capitals_are_constants=True,
        lexical_uses=True,
        rules="python",
        package_files=("__init__",),
        manifests=("pyproject.toml",),
        test_files=r"test.*|.*_tests?\.py",
        fixture_files=("conftest.py",),
        fixtures=_PYTEST,
        call_operator="__call__",
        deferred_call=_QUEUED_CALL,
        self_names=("self", "cls"),
        super_names=("super",),
        constructors=("__init__", "__new__"),
        bare_members="in_body",
        locals_hoist=True,
        locals_outlive_blocks=True,
        imports_reexport=True,
        closed_scope=True,
        entering_methods=("__enter__", "__aenter__"),
        casts=("cast",),
        untyped=("Any", "object"),
        element_calls=("get", "pop", "popleft", "setdefault"),
        transparent_calls=("values", "copy"),
        transparent_types=(
            "Optional",
            "Union",
            "Final",
            "ClassVar",
            "Annotated",
            "Type",
            "type",
            "Awaitable",
        ),
    ),
)
