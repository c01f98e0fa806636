"""The command that starts the MCP server."""

import os
import signal
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from lodemap.cli import output
from lodemap.cli.options import Embedder
from lodemap.cli.session import named_roots
from lodemap.errors import UsageError
from lodemap.mcp_server.workspaces import Workspaces, usable_roots
from lodemap.workspace.paths import find_root

if TYPE_CHECKING:
    from lodemap.mcp_server.service import Service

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
    from lodemap.mcp_server.service import Service

    if http:
        _serve_http(
            Service(roots or usable_roots([]), Workspaces(embedder), patience),
            _PORT if port is None else port,
        )
    else:
        from lodemap.mcp_server.stdio import serve_stdio

        if output.is_terminal(sys.stdin):
            output.note("waiting for an MCP client on stdin; `lodemap install` sets one up; Ctrl-C stops")
        serve_stdio(Service(roots, Workspaces(embedder), patience))


def _serve_http(service: Service, port: int) -> None:
    import secrets

    from lodemap.mcp_server.http import HOST, listen, serve_http

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    chosen = os.environ.get("LODEMAP_TOKEN", "").strip()
    token = chosen or secrets.token_urlsafe()
    with listen(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/mcp"
        output.note(f"serving {address} with Authorization: Bearer {'$LODEMAP_TOKEN' if chosen else token}")
        serve_http(service, listener, token)
