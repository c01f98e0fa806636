"""Recognise the files that a test runner runs, and the test functions in them."""

import re
from functools import cache

from lodemap.index.base.rows import FileInfo
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.languages.companions import companion
from lodemap.parsers.languages.runners import Runner
from lodemap.parsers.registry import declaration_of, has_parser
from lodemap.parsers.uses import FUNCTION_KINDS
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import name_of


def runners_of(language: str) -> tuple[Runner, ...]:
    return module.RUNNERS if (module := companion(declaration_of(language), "testing")) else ()


def suite_of(snapshot: Snapshot) -> dict[str, FileInfo]:
    """The test files, without those that only support them, in the order of their paths."""

    def find() -> dict[str, FileInfo]:
        corpus = snapshot.corpus()
        files = snapshot.files_by_id(corpus.column("file_ids")[corpus.column("file_roles") == Role.TEST])
        return {file.path: file for file in files if _is_run(snapshot, file)}

    return snapshot.memoised(suite_of, find)


def _is_run(snapshot: Snapshot, file: FileInfo) -> bool:
    language = declaration_of(file.language)
    # Templates, components and schemas stand among tests as their inputs.
    if language.outline or language.embed or not language.queries or not has_parser(file.language):
        return False
    names = _case_names(file.language)
    declaring = snapshot.memoised(
        (_is_run, names), lambda: {path for name in names for path in snapshot.mentioning(name)}
    )
    return bool(re.fullmatch(language.test_files, name_of(file.path))) and (
        not names or file.path in declaring
    )


@cache
def _case_names(language: str) -> frozenset[str]:
    return frozenset(name for runner in runners_of(language) for name in runner.case_names)


def is_inline_test(snapshot: Snapshot, symbol: SymbolId) -> bool:
    """Whether a symbol is in the module that holds the tests of a source file."""
    file = snapshot.file(symbol.path)
    module = declaration_of(file.language).inline_test_module if file else ""
    name = snapshot.definitions(symbol.path)[symbol.ordinal].qualified_name
    return bool(module) and name.startswith(f"{module}.")


def is_test_case(snapshot: Snapshot, symbol: SymbolId) -> bool:
    """Whether a symbol is a test function, which only a test runner calls."""
    definition = snapshot.definitions(symbol.path)[symbol.ordinal]
    if definition.kind not in FUNCTION_KINDS:
        return False
    is_named_so = definition.name.lower().startswith("test") and symbol.path in suite_of(snapshot)
    return is_named_so or is_inline_test(snapshot, symbol)
