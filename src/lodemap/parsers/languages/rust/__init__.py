from collections.abc import Iterable
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.language import ImportClause, Language
from lodemap.parsers.literals import C_COMMENTS, RAW_STRINGS

if TYPE_CHECKING:
    from lodemap.parsers.languages.rust import macros as _macros
    from lodemap.parsers.languages.rust import use_trees as _use_trees
else:
    _macros = lazy.module("lodemap.parsers.languages.rust.macros")
    _use_trees = lazy.module("lodemap.parsers.languages.rust.use_trees")

# fmt: off
_POINTERS = (
    "Box", "Rc", "Arc", "Pin", "Cow", "ManuallyDrop", "Ref", "RefMut", "MutexGuard", "RwLockReadGuard",
    "RwLockWriteGuard", "LazyLock", "Lazy", "NonNull",
)
_WRAPPERS = ("Option", "Some", "Result", "Ok", "Poll", "Mutex", "RwLock", "RefCell", "UnsafeCell", "Weak")
_UNWRAPPING_CALLS = (
    "unwrap", "expect", "unwrap_or", "unwrap_or_else", "unwrap_or_default", "borrow", "borrow_mut", "lock",
    "read", "write", "upgrade", "ready", "try",
)
_TRANSPARENT_CALLS = (
    "clone", "to_owned", "await", "as_ref", "as_mut", "as_deref", "as_deref_mut", "iter", "iter_mut",
    "into_iter", "drain", "values", "values_mut", "rev", "cloned", "copied", "filter", "peekable", "take",
    "map_err", "ok", "ok_or", "ok_or_else", "context", "with_context",
)
_ELEMENT_CALLS = ("get", "get_mut", "first", "last", "last_mut", "pop", "pop_front", "next", "find", "remove")
_ELEMENT_CALLBACKS = ("map", "and_then", "for_each", "filter", "filter_map", "flat_map", "find", "any", "all")
# fmt: on


def _open_macros(source: bytes) -> bytes:
    return _macros.open_macros(source)


def _split_import(statement: str) -> Iterable[ImportClause]:
    return _use_trees.split_import(statement)


LANGUAGES = (
    Language(
        "rust",
        extensions=(".rs",),
        literals=(*C_COMMENTS, *RAW_STRINGS),
        grammar=("tree_sitter_rust", "language"),
        queries=("rust/rust.scm",),
        lexical_uses=True,
        prepare=_open_macros,
        split_import=_split_import,
        self_names=("self", "Self"),
        open_types=True,
        imports_reexport=True,
        rules="rust",
        package_files=("mod",),
        manifests=("Cargo.toml",),
        relative_modules=("self", "super"),
        macro_call=r"!\s*[(\[{]",
        inline_test_module="tests",
        imports_from_scope=True,
        closed_scope=True,
        inferred_types=("_",),
        functions_apart=True,
        extension_methods=True,
        factories=("default",),
        forwarding_members=("Target",),
        holder_types=_WRAPPERS,
        unwrapping_calls=_UNWRAPPING_CALLS,
        transparent_types=_POINTERS,
        transparent_calls=_TRANSPARENT_CALLS,
        element_calls=_ELEMENT_CALLS,
        element_callbacks=_ELEMENT_CALLBACKS,
    ),
)
