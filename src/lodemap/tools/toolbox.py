"""Answer a model's tool calls."""

import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lodemap import lazy
from lodemap.errors import LodemapError, NotFoundError, UsageError
from lodemap.facade import Lodemap
from lodemap.index.base.progress import one_call
from lodemap.tools.paging import LIST_BYTES, Share, clipped
from lodemap.tools.table import ROOT, Tool, tool_named
from lodemap.workspace.paths import printable

if TYPE_CHECKING:
    import asyncio
else:
    asyncio = lazy.module("asyncio")

Arguments = Mapping[str, Any] | str | None


@dataclass(frozen=True, slots=True)
class Reply:
    """Text for the model. An error's text says what to try."""

    text: str
    is_error: bool = False


class Toolbox:
    """The tools, on one workspace or several. It is safe to share between threads."""

    def __init__(self, repo: Lodemap, *more: Lodemap) -> None:
        self.repos = (repo, *more)

    @one_call()
    def call(self, name: str, arguments: Arguments = None) -> Reply:
        """Run a tool on a mapping or on JSON text. A model's mistake is a reply, not an exception."""
        try:
            tool = tool_named(name)
            values, note = tool.read(_as_mapping(arguments))
            repos = self._chosen(values.pop(ROOT.name, ""))
            share = Share().after(note)
            if repos[1:]:
                text = _from_each(repos, share, tool, values)
            else:
                text = tool.answer(repos[0], share, **values)
        except LodemapError as error:
            return error_reply(error)
        return Reply(note + text)

    async def acall(self, name: str, arguments: Arguments = None) -> Reply:
        """`call`, on a thread, so that the event loop runs on. Cancelling the task stops the query."""
        abandoned = threading.Event()
        try:
            with Lodemap.cancel_on(abandoned):
                return await asyncio.to_thread(self.call, name, arguments)
        finally:
            abandoned.set()

    def _chosen(self, root: str) -> tuple[Lodemap, ...]:
        """`root` only picks among the workspaces, by path or by name: it never opens a folder."""
        wanted = root.rstrip("/\\")
        if wanted in ("", "."):
            return self.repos
        if chosen := tuple(repo for repo in self.repos if wanted in (str(repo.root), repo.root.name)):
            return chosen
        served = ", ".join(printable(str(repo.root)) for repo in self.repos)
        raise NotFoundError(f"{root!r} is not a root; the roots are {served}")


def error_reply(error: Exception) -> Reply:
    return Reply(clipped(str(error), LIST_BYTES // 2).encode(errors="replace").decode(), is_error=True)


def _as_mapping(arguments: Arguments) -> Mapping[str, Any]:
    parsed: object = arguments or {}
    if isinstance(parsed, str):
        try:
            parsed = json.loads(parsed)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"the arguments are not valid JSON: {error}") from None
    if not isinstance(parsed, Mapping):
        raise UsageError("the arguments must be a JSON object")
    return parsed


def _from_each(repos: tuple[Lodemap, ...], share: Share, tool: Tool, values: dict[str, Any]) -> str:
    """Each root's answer below its name. A root that lacks the target is left out, unless all lack it.

    The roots first get equal shares. If some have much less to show than others, the others are asked again
    with all that is left.
    """
    headings = {repo: f"== root={printable(str(repo.root))} ==\n" for repo in repos}
    share = share.after(*headings.values(), "\n" * len(repos))
    answers: dict[Lodemap, str] = {}
    failures: dict[Lodemap, str] = {}
    lacking = set()
    for repo in repos:
        try:
            answers[repo] = tool.answer(repo, share._replace(roots=len(repos)), **values)
        except LodemapError as error:
            failures[repo] = error_reply(error).text
            if isinstance(error, NotFoundError):
                lacking.add(repo)
    if not answers and len(texts := set(failures.values())) == 1:
        raise LodemapError(*texts)
    if not answers:
        raise LodemapError("\n".join(headings[repo] + text for repo, text in failures.items()))

    longest = max(map(len, answers.values()))
    long = [repo for repo, text in answers.items() if 2 * len(text) >= longest]
    parts = {repo: text for repo, text in (answers | failures).items() if repo not in lacking}
    if len(long) < len(repos):
        rest = share.after(*(text for repo, text in parts.items() if repo not in long))
        parts |= {repo: tool.answer(repo, rest._replace(roots=len(long)), **values) for repo in long}
    return "\n".join(headings[repo] + parts[repo].removesuffix("\n") for repo in repos if repo in parts)
