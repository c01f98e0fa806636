"""The folders that the client has open. Older protocol versions ask for them with `roots/list`;
newer ones answer a tool call with a request for input, and the client repeats the call with its roots.
"""

import asyncio
from collections.abc import Iterable
from urllib.parse import urlsplit

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from lodemap.workspace import platforms

_ANSWER_SECONDS = 3
_KEY = "roots"
QUESTION = types.InputRequiredResult(input_requests={_KEY: types.ListRootsRequest()})


class ClientRoots:
    """One client's roots, asked for once and again when it says that they changed."""

    def __init__(self) -> None:
        self._folders: list[str] | None = None
        self._asking = asyncio.Lock()

    async def folders(self, ctx: ServerRequestContext) -> list[str] | None:
        """`None` if the client can be asked only by answering its call with `QUESTION`."""
        capabilities = ctx.session.client_capabilities
        if not capabilities or capabilities.roots is None:
            return []
        if self._folders is None and ctx.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            async with self._asking:
                if self._folders is None:
                    self._folders = await _ask(ctx)
        return self._folders

    def record_answer(self, params: types.CallToolRequestParams) -> None:
        """Take the answer to `QUESTION` from a repeated call."""
        if params.input_responses is not None:
            answer = params.input_responses.get(_KEY)
            self._folders = _folders(answer.roots) if isinstance(answer, types.ListRootsResult) else []

    async def forget(self) -> None:
        async with self._asking:
            self._folders = None


async def _ask(ctx: ServerRequestContext) -> list[str]:
    try:
        answer = await ctx.session.send_request(
            types.ListRootsRequest(), types.ListRootsResult, _ANSWER_SECONDS
        )
    except MCPError, ValidationError:
        return []
    return _folders(answer.roots)


def _folders(roots: Iterable[types.Root]) -> list[str]:
    addresses = (urlsplit(str(root.uri)) for root in roots)
    local = (address.path for address in addresses if address.netloc in ("", "localhost"))
    return [platforms.path_from_uri(path) for path in local]
