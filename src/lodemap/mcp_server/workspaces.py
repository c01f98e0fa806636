"""The folders that a server has open, each kept live."""

import contextlib
import os
import threading
from collections.abc import Sequence
from pathlib import Path

from lodemap.errors import RootError
from lodemap.facade import Lodemap
from lodemap.tools import Toolbox
from lodemap.workspace.paths import find_root

_CLOSING_SECONDS = 1


def usable_roots(offered: Sequence[str]) -> list[Path]:
    """The client's roots that are projects; failing those, the project that the server was started in."""
    roots = []
    for folder in offered:
        with contextlib.suppress(RootError):
            roots.append(find_root(folder))
    try:
        return roots or [find_root(os.environ.get("CLAUDE_PROJECT_DIR") or None)]
    except RootError as error:
        raise RootError(
            f"{error}. For this server, set its arguments in the client's MCP settings to "
            '["-C", "/path/to/project", "serve"], or run `lodemap install CLIENT` in the project.'
        ) from error


class Workspaces:
    def __init__(self, embedder: str | None = None) -> None:
        self._embedder = embedder
        self._repos: dict[Path, Lodemap] = {}
        self._watches: dict[Path, contextlib.ExitStack] = {}

    def toolbox(self, roots: Sequence[Path]) -> Toolbox:
        """The tools on exactly these roots. A new one starts building at once, in the background."""
        self._close([root for root in self._repos if root not in roots])
        return Toolbox(*map(self._watched, dict.fromkeys(roots)))

    def close(self) -> None:
        self._close(list(self._repos))

    def _watched(self, root: Path) -> Lodemap:
        if root not in self._repos:
            with contextlib.ExitStack() as stack:
                repo = Lodemap(root, embedder=self._embedder)
                stack.callback(repo.close)
                stack.enter_context(repo.watch())
                self._repos[root], self._watches[root] = repo, stack.pop_all()
        return self._repos[root]

    def _close(self, roots: list[Path]) -> None:
        if not roots:
            return
        stack = contextlib.ExitStack()
        for root in roots:
            stack.push(self._watches.pop(root))
            stack.callback(self._repos.pop(root).close)
        # Closing waits for running queries, so it happens on a thread that the caller need not wait for.
        closing = threading.Thread(target=stack.close, name="lodemap-close", daemon=True)
        closing.start()
        closing.join(_CLOSING_SECONDS)
