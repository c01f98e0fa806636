"""Load a module when it is first used. This is the only way in which lodemap defers an import.

A one-shot command spends most of its time on imports, so what is slow to load, and is not needed by every
caller of a file, is declared like this at the top of that file:

    from typing import TYPE_CHECKING

    from lodemap import lazy

    if TYPE_CHECKING:
        import numpy as np

        from lodemap.index.storage import segments
        from lodemap.index.storage.segments import Segment
    else:
        np = lazy.module("numpy")
        segments = lazy.module("lodemap.index.storage.segments")

mypy and import-linter read the first branch, so calls such as `segments.build_segment(...)` are type-checked,
and the import counts towards layers and cycles. `tests/test_lazy.py` checks that the two branches agree.

- Only whole modules are deferred. Any attribute access loads one, so use none at the top level of a file, in
  a default value, a decorator or a base class.
- Function annotations are not evaluated, so they may say `np.ndarray`. The fields of a dataclass or a
  NamedTuple are: import their types by name in the first branch alone, like `Segment` above.
- A missing library raises `ImportError` at the first use.
- Each access costs a function call, so bind the attribute to a local name before a hot loop.
- A module whose name is data, such as a language's folder or its grammar, is loaded by `import_module`.
- Python's import lock makes the first use safe from several threads at once.
"""

import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any


def module(name: str) -> Any:
    """Return a stand-in for the module with this full name, which imports it at the first attribute
    access."""
    return _LazyModule(name)


def exports(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """Return a `__getattr__` for a package. `homes` maps each deferred name to the module that defines it."""

    def get(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(_load(homes[name]), name)

    return get


class _LazyModule:
    """Attributes are read from the real module each time, so a test that patches the module is obeyed."""

    __slots__ = ("__loaded", "__name")

    def __init__(self, name: str) -> None:
        self.__name = name
        self.__loaded: ModuleType | None = None

    def __getattr__(self, attribute: str) -> Any:
        if self.__loaded is None:
            self.__loaded = _load(self.__name)
        return getattr(self.__loaded, attribute)

    def __repr__(self) -> str:
        return f"<lazy module {self.__name!r}>"


def _load(name: str) -> ModuleType:
    # Unlike `importlib.import_module`, this shows in the report of `python -X importtime`.
    __import__(name)
    return sys.modules[name]
