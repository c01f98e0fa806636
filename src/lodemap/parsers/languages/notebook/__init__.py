from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.parsers.language import Language

if TYPE_CHECKING:
    from lodemap.parsers.languages.notebook import cells as _cells
else:
    _cells = lazy.module("lodemap.parsers.languages.notebook.cells")


def _code_cells(text: str) -> tuple[str, str]:
    return _cells.code_cells(text)


LANGUAGES = (
    Language("notebook", extensions=(".ipynb",), embed=_code_cells, family="python", rules="python"),
)
