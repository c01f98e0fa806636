"""What the caller asks for: the task, and the limits of the pack."""

from collections.abc import Callable
from dataclasses import dataclass

from lodemap.errors import UsageError
from lodemap.workspace.path_filter import Scope

MAX_TASK_LENGTH = 4_000_000
MIN_TOKENS = 50
MIN_BYTES = 200


@dataclass(frozen=True, slots=True)
class Request:
    """A limit of `None` does not bind."""

    task: str
    hints: tuple[str, ...]
    max_tokens: int | None
    max_bytes: int | None
    max_files: int | None
    max_results: int | None
    focus: tuple[str, ...]
    known: tuple[str, ...]
    explain: bool
    scope: Scope
    count_tokens: Callable[[str], int] | None

    def __post_init__(self) -> None:
        check_task(self.task)
        _check_limit("max_tokens", self.max_tokens, MIN_TOKENS)
        _check_limit("max_bytes", self.max_bytes, MIN_BYTES)
        _check_limit("max_files", self.max_files, 1)
        _check_limit("max_results", self.max_results, 1)


def check_task(task: str) -> None:
    if not isinstance(task, str) or not task.strip():
        raise UsageError("the task is empty: describe a bug, ask a question, or name a symbol")
    if len(task) > MAX_TASK_LENGTH:
        raise UsageError(f"the task is longer than the limit of {MAX_TASK_LENGTH:,} characters")


def _check_limit(name: str, value: int | None, least: int) -> None:
    if value is not None and (not isinstance(value, int) or value < least):
        raise UsageError(
            f"{name} of {value!r} is too small to hold anything: give a whole number, {least} or more"
        )
