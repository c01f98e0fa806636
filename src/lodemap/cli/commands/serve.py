"""The command that starts the MCP server."""

import os
import signal
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from lodemap import lazy
from lodemap.cli import output
from lodemap.cli.options import Embedder
from lodemap.cli.session import named_roots
from lodemap.errors import UsageError
from lodemap.mcp_server.workspaces import Workspaces, usable_roots
from lodemap.workspace.paths import find_root

if TYPE_CHECKING:
    import secrets

    from lodemap.mcp_server import http as http_transport
    from lodemap.mcp_server import service as mcp_service
    from lodemap.mcp_server import stdio as stdio_transport
else:
    secrets = lazy.module("secrets")
    http_transport = lazy.module("lodemap.mcp_server.http")
    stdio_transport = lazy.module("lodemap.mcp_server.stdio")
    mcp_service = lazy.module("lodemap.mcp_server.service")


_PORT = 7425


def serve(
    ctx: Context,
    http: Annotated[bool, Option("--http", help="Serve streamable HTTP on 127.0.0.1, not stdio.")] = False,
    port: Annotated[
        int | None, Option(min=0, max=65535, metavar="N", help=f"0 picks a free one. [default: {_PORT}]")
    ] = None,
    patience: Annotated[
        float, Option(min=0, metavar="SECONDS", help="How long a call may wait for the first build.")
    ] = 25,
    embedder: Embedder = None,
) -> None:
    """Serve the tools to an agent, over MCP.

    The roots are those of -C, else the client's, else the project around the current folder.
    HTTP clients send the token in LODEMAP_TOKEN; without it, a new one is made and printed.

    \b
    Examples:
      lodemap serve
      lodemap -C ~/src/api -C ~/src/web serve --http --port 8000
    """
    if port is not None and not http:
        raise UsageError("--port goes with --http")
    roots = list(dict.fromkeys(map(find_root, named_roots(ctx))))
    if http:
        _serve_http(
            mcp_service.Service(roots or usable_roots([]), Workspaces(embedder), patience),
            _PORT if port is None else port,
        )
    else:
        if output.is_terminal(sys.stdin):
            output.note("waiting for an MCP client on stdin; `lodemap install` sets one up; Ctrl-C stops")
        stdio_transport.serve_stdio(mcp_service.Service(roots, Workspaces(embedder), patience))


def _serve_http(service: mcp_service.Service, port: int) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    chosen = os.environ.get("LODEMAP_TOKEN", "").strip()
    token = chosen or secrets.token_urlsafe()
    with http_transport.listen(port) as listener:
        address = f"http://{http_transport.HOST}:{listener.getsockname()[1]}/mcp"
        output.note(f"serving {address} with Authorization: Bearer {'$LODEMAP_TOKEN' if chosen else token}")
        http_transport.serve_http(service, listener, token)
