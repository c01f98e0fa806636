"""Serve the client that started this process."""

import asyncio
import contextlib
import os
import signal
import sys
from typing import Any

from mcp.server.stdio import stdio_server

from lodemap.mcp_server.environment import drop_empty_variables
from lodemap.mcp_server.service import Service


class _Output:
    """Takes over stdout. The SDK's own writer goes through a thread for each write and for each flush."""

    def __init__(self) -> None:
        self._wire = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # Stray output would break the protocol.

    async def write(self, text: str) -> None:
        self._wire.write(text.encode())

    async def flush(self) -> None:
        self._wire.flush()


def serve_stdio(service: Service) -> None:
    """Returns when stdin closes."""

    async def serve() -> None:
        async with stdio_server(stdout=output) as (incoming, outgoing):
            with contextlib.redirect_stdout(sys.stderr), contextlib.closing(service):
                await service.server.run(incoming, outgoing, service.server.create_initialization_options())

    def stop(number: int, _: object) -> None:
        # The SDK cannot be cancelled while it waits for a line of stdin.
        service.close()
        os._exit(128 + number if number == signal.SIGINT else 0)

    drop_empty_variables()
    output: Any = _Output()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    with contextlib.suppress(BrokenPipeError):  # The client left without waiting for its answers.
        asyncio.run(serve())
