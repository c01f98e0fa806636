"""A tool's parameter: its JSON schema, and the reading of what a model sends for it."""

import inspect
from collections.abc import Sequence
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from lodemap.errors import UsageError

MAX_ITEMS = 1000
_JSON_TYPES: dict[Any, str] = {str: "string", int: "integer", bool: "boolean", Sequence[str]: "array"}
_EXPECTED = {
    "string": "a string",
    "integer": "a whole number, 0 or more",
    "boolean": "true or false",
    "array": f"a list of at most {MAX_ITEMS:,} strings",
}


class Parameter(NamedTuple):
    name: str
    schema: dict[str, Any]
    is_required: bool

    def read(self, value: Any) -> Any:
        """Convert a model's value. A quoted number or flag, or one item in place of a list, is accepted."""
        match self.schema["type"], value:
            case "string", str() if value in self.schema.get("enum", [value]):
                return _encodable(value)
            case "integer", int() | float() | str() if _is_count(digits := str(value).removesuffix(".0")):
                return int(digits)
            case "boolean", bool() | "true" | "false":
                return value in (True, "true")
            case "array", str():
                return [_encodable(value)] if value else []
            case "array", list() | tuple() if len(value) <= MAX_ITEMS and all(type(v) is str for v in value):
                return [_encodable(item) for item in value]
        choices = self.schema.get("enum")
        expected = f"one of {', '.join(choices)}" if choices else _EXPECTED[self.schema["type"]]
        raise UsageError(f"{self.name} must be {expected}")


def parameter_of(declared: inspect.Parameter) -> Parameter:
    hint, notes = declared.annotation, []
    if get_origin(hint) is Annotated:
        hint, *notes = get_args(hint)
    if get_origin(hint) is UnionType:
        hint = get_args(hint)[0]
    is_choice = get_origin(hint) is Literal
    schema: dict[str, Any] = {"type": "string" if is_choice else _JSON_TYPES[hint]}
    if is_choice:
        schema["enum"] = list(get_args(hint))
    if schema["type"] == "array":
        schema["items"] = {"type": "string"}
    if notes:
        schema["description"] = notes[0]
    is_required = declared.default is declared.empty
    if declared.default and not is_required:
        schema["default"] = declared.default
    return Parameter(declared.name, schema, is_required)


def _encodable(text: str) -> str:
    """Replace lone surrogates, which JSON can spell but UTF-8 cannot encode."""
    return text.encode(errors="replace").decode()


def _is_count(digits: str) -> bool:
    return digits.isdecimal() and len(digits) < 16
