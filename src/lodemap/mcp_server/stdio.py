"""Serve the client that started this process."""

import asyncio
import contextlib
import os
import signal
import sys

from mcp.server.stdio import stdio_server

from lodemap.mcp_server.environment import drop_empty_variables
from lodemap.mcp_server.service import Service


def serve_stdio(service: Service) -> None:
    """Returns when stdin closes. The SDK points file descriptor 1 at stderr until then."""

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            with contextlib.redirect_stdout(sys.stderr), contextlib.closing(service):
                await service.server.run(incoming, outgoing, service.server.create_initialization_options())

    def stop(number: int, _: object) -> None:
        # The SDK cannot be cancelled while it waits for a line of stdin.
        service.close()
        os._exit(128 + number if number == signal.SIGINT else 0)

    drop_empty_variables()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    with contextlib.suppress(BrokenPipeError):  # The client left without waiting for its answers.
        asyncio.run(serve())
