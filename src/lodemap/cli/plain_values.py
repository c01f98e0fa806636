"""Let plainly valid arguments skip typer's validation, which loads pydantic: longer than most queries take.

Every other value still goes to typer, which converts it or words the error.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

import typer


@dataclass(frozen=True, slots=True)
class _Shortcut:
    validator: Callable[[], Any]

    def coerce(self, value: Any, param: Any, ctx: Any) -> Any:
        kind = param.type_descriptor.annotation
        if value is None or (kind is str and isinstance(value, str)):
            return value
        if kind == list[str] and isinstance(value, list | tuple):
            return list(value)
        if get_origin(kind) is Literal and value in get_args(kind):
            return value
        if kind is int and _is_in_range(str(value), param.min, param.max):
            return int(value)
        return self.validator().coerce(value, param=param, ctx=ctx)


def skip_validation_of_plain_values(command: Any, parent: typer.Context | None = None) -> None:
    """Change the parameters of a command, and of its subcommands, in place."""
    context = typer.Context(command, parent, **command.context_settings)
    for param in command.get_params(context):  # This also creates the --help option.
        param.get_runtime_param = lambda typers=param.get_runtime_param: _Shortcut(typers)
    for subcommand in getattr(command, "commands", {}).values():
        skip_validation_of_plain_values(subcommand, context)


def _is_in_range(text: str, least: int | None, most: int | None) -> bool:
    is_number = text.isascii() and text.isdigit() and len(text) < 19
    return is_number and (least is None or int(text) >= least) and (most is None or int(text) <= most)
