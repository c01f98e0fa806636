"""What the server does with each message, on any transport."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from lodemap.errors import LodemapError
from lodemap.facade import Lodemap
from lodemap.mcp_server.client_roots import QUESTION, ClientRoots
from lodemap.mcp_server.workspaces import Workspaces, usable_roots
from lodemap.tools import INSTRUCTIONS, Reply, Toolbox, render
from lodemap.tools.table import tool_named, tools
from lodemap.tools.toolbox import error_reply
from lodemap.workspace.paths import printable

_THREADS = 32
# A call is awaited synchronously for this long. Most lookups end by then, and going through the event loop
# would double their time.
_QUICK_SECONDS = 0.004
_PROGRESS_SECONDS = 0.2
_STATUS_SECONDS = 5
# The first build starts after this delay, so that it does not compete with the handshake for the GIL.
_HEAD_START_SECONDS = 0.1
_SEVERAL_ROOTS = "\nIf several roots are open, a call asks them all, unless its `root` names one."
_READ_ONLY = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)


class Service:
    """Serves `roots` or, given none, those of its one client. A call waits at most `patience` seconds."""

    def __init__(self, roots: Sequence[Path], workspaces: Workspaces, patience: float) -> None:
        self._roots, self._workspaces, self._patience = roots, workspaces, patience
        self._client_roots = ClientRoots()
        self._offered: list[str] | None = None
        self._toolbox: Toolbox | None = None
        self._preparing: asyncio.Task[None] | None = None
        self._threads = ThreadPoolExecutor(_THREADS, "lodemap-call")
        self.server: Server[Any] = Server(
            "lodemap",
            version=version("lodemap"),
            instructions=INSTRUCTIONS + ("" if len(roots) == 1 else _SEVERAL_ROOTS),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        self.server.middleware.clear()  # The SDK adds tracing, which lodemap does not export.
        for method, handler in (
            ("initialized", self._initialized),
            ("roots/list_changed", self._roots_changed),
        ):
            self.server.add_notification_handler(f"notifications/{method}", types.NotificationParams, handler)

    def start(self) -> None:
        """Start building now, for a server whose first client may be long in coming."""
        self._workspaces.toolbox(self._roots)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workspaces.close()

    async def _initialized(self, ctx: ServerRequestContext, _: object) -> None:
        self._prepare(ctx)

    async def _roots_changed(self, ctx: ServerRequestContext, _: object) -> None:
        await self._client_roots.forget()
        self._preparing = None
        self._prepare(ctx)

    async def _list_tools(self, ctx: ServerRequestContext, _: object) -> types.ListToolsResult:
        self._prepare(ctx)
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=tool.name,
                    description=tool.description,
                    input_schema=tool.schema(several_roots=len(self._roots) != 1),
                    annotations=_READ_ONLY,
                )
                for tool in tools().values()
            ]
        )

    async def _call_tool(
        self, ctx: ServerRequestContext, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            tool_named(params.name)
        except LodemapError as error:
            raise MCPError(code=types.INVALID_PARAMS, message=str(error)) from None
        self._client_roots.record_answer(params)
        try:
            if (toolbox := await self._open(ctx)) is None:
                return QUESTION
            reply = await self._answer(ctx, toolbox, params.name, params.arguments or {})
        except (LodemapError, OSError) as error:
            reply = error_reply(error)
        return types.CallToolResult(content=[types.TextContent(text=reply.text)], is_error=reply.is_error)

    def _prepare(self, ctx: ServerRequestContext) -> None:
        """Start the first build before any call needs it."""

        async def prepare() -> None:
            await asyncio.sleep(_HEAD_START_SECONDS)
            with contextlib.suppress(LodemapError, OSError):  # The first tool call will report it.
                await self._open(ctx)

        self._preparing = self._preparing or asyncio.create_task(prepare())

    async def _open(self, ctx: ServerRequestContext) -> Toolbox | None:
        offered = [] if self._roots else await self._client_roots.folders(ctx)
        if offered is None:
            return None
        if self._toolbox is None or offered != self._offered:
            self._toolbox = None
            self._toolbox = self._workspaces.toolbox(self._roots or usable_roots(offered))
            self._offered = offered
        return self._toolbox

    async def _answer(
        self, ctx: ServerRequestContext, toolbox: Toolbox, name: str, arguments: dict[str, Any]
    ) -> Reply:
        started, cancelled = time.monotonic(), threading.Event()

        def run() -> Reply:
            with Lodemap.cancel_on(cancelled):
                return toolbox.call(name, arguments)

        running = self._threads.submit(run)
        with contextlib.suppress(TimeoutError):
            return running.result(_QUICK_SECONDS)
        call = asyncio.wrap_future(running)
        try:
            while not (await asyncio.wait([call], timeout=_PROGRESS_SECONDS))[0]:
                waited, state = time.monotonic() - started, _build_state(toolbox)
                # During a long build, a status request returns early with the progress so far.
                is_due = arguments.get("status") and state and waited >= _STATUS_SECONDS
                if is_due or waited >= self._patience:
                    return _not_yet(state, waited)
                # MCP requires progress to increase, but each stage counts from 0, so report seconds.
                await ctx.session.report_progress(round(waited, 2), message=state or "working")
            return call.result()
        except asyncio.CancelledError:
            # Only a cancelled call is stopped. One that timed out runs on, and warms the caches for a retry.
            cancelled.set()
            raise
        finally:
            call.cancel()


def _build_state(toolbox: Toolbox) -> str:
    return "; ".join(
        f"{printable(repo.root.name)}: {render.progress(step) if (step := repo.progress) else 'starting'}"
        for repo in toolbox.repos
        if not repo.is_ready()
    )


def _not_yet(state: str, waited: float) -> Reply:
    if state:
        text = f"The index is still being built ({state}). That goes on: repeat this call in a moment."
    else:
        text = f"No answer after {waited:.0f} s. Repeat the call, or narrow it with paths or a lower depth."
    return Reply(text, is_error=True)
