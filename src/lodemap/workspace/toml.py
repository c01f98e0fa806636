"""The one reader of TOML. Cargo and uv accept TOML 1.1, and the `tomllib` of Python 3.14 reads only 1.0."""

from typing import Any

import tomli


class TomlError(ValueError):
    """The text is not TOML. The message says what is wrong, and where."""


def loads(text: str) -> dict[str, Any]:
    """Read a TOML 1.1 document."""
    try:
        return tomli.loads(text)
    except (ValueError, RecursionError) as error:  # A number that is too long is a plain ValueError.
        raise TomlError(str(error)) from error
