"""What a file is for, as far as that takes more than its own name to tell."""

import re
from collections.abc import Container

from lodemap.index.analysis.terms import stem
from lodemap.index.base.rows import FileInfo
from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import name_of

_RECORDS = {
    r"\.(?:pot?|xlf|xliff|arb)$|(?:^|/)(?:locales?|i18n|translations)/": ("translat", "local", "18"),
    r"\.(?:patch|diff)$": ("patch", "diff"),
    r"(?i)(?:^|/)(?:change(?:s|log)|history|news|releases?)(?:[./]|$)": ("chang", "changelog", "releas"),
}
"""Files that hold a little of everything, and the terms that ask for them."""
_OLD = re.compile(r"((?:[^/]*/)*?)(v\d{1,4}|legacy|deprecated|obsolete)/")
_LEAST_TWINS = 4
_COMPILED = (".d.ts", ".d.cts", ".d.mts", ".js", ".cjs", ".mjs")
_TYPED, _UNTYPED = (".ts", ".tsx"), (".js", ".jsx")


def is_unasked_record(path: str, terms: Container[str]) -> bool:
    """Whether a file is a translation, a patch or a list of changes, and `terms` do not ask for such."""
    return any(
        re.search(name, path) and not any(map(terms.__contains__, own)) for name, own in _RECORDS.items()
    )


def are_superseded(snapshot: Snapshot, paths: list[str], terms: Container[str]) -> list[bool]:
    """For each path, whether it is in a folder of an older design, and `terms` do not ask for that folder."""
    folders = [found and found.groups() for found in map(_OLD.match, paths)]
    verdicts = {
        folder: stem(folder[1]) not in terms and _has_successor(snapshot, *folder)
        for folder in set(filter(None, folders))
    }
    return [bool(folder and verdicts[folder]) for folder in folders]


def _has_successor(snapshot: Snapshot, parent: str, name: str) -> bool:
    """`legacy` has one. `v1` has if there is a `v2`, or if the package around it has the same modules."""
    if name[0] != "v":
        return True
    version = int(name[1:])
    if any(snapshot.is_folder(f"{parent}v{version + step}") for step in (1, 2)):
        return True
    # From v2 on, it is the folder that is the successor: that is how Go lays out a new major version.
    own = snapshot.files_in(parent + name) if version < 2 else []
    return 2 * sum(snapshot.has(parent + name_of(path)) for path in own) > max(len(own), _LEAST_TWINS)


def role_in(snapshot: Snapshot, file: FileInfo) -> Role:
    """Its role, given the files around it: a compiler's copy of another file counts as generated."""
    if file.role is Role.SOURCE and file.path.endswith(_COMPILED):
        is_copy = snapshot.memoised((role_in, file.path), lambda: _is_compiled_copy(snapshot, file.path))
        return Role.GENERATED if is_copy else file.role
    return file.role


def _is_compiled_copy(snapshot: Snapshot, path: str) -> bool:
    """Its source is TypeScript beside it, or lies in the same place below a `src` folder."""
    module = "/" + path.removesuffix(next(filter(path.endswith, _COMPILED)))
    name = module.rpartition("/")[2]
    if any(snapshot.has(module[1:] + suffix) for suffix in _TYPED):
        return True
    sources = (
        f"/{other}".removesuffix(suffix).rpartition("/src/")
        for suffix in (_TYPED + _UNTYPED if "/src/" not in module else ())
        for other in snapshot.files_named(name + suffix)
    )
    return any(
        src and module.startswith(f"{package}/") and _is_built_into(module[len(package) :], below)
        for package, src, below in sources
    )


def _is_built_into(module: str, below_src: str) -> bool:
    """An output folder is at most two deep, as `dist/esm` is."""
    return module.endswith(f"/{below_src}") and module.count("/") - below_src.count("/") <= 3
