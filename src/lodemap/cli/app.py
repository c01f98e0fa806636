"""The table of commands, and the mapping from errors to messages and exit statuses."""

import os
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from lodemap import lazy
from lodemap.cli import output
from lodemap.cli.plain_values import skip_validation_of_plain_values
from lodemap.errors import LodemapError, UsageError

if TYPE_CHECKING:
    from importlib import metadata
else:
    metadata = lazy.module("importlib.metadata")

# Each module holds functions named after its commands.
COMMANDS = {
    "find": ("context", "symbols", "search", "grep"),
    "read": ("outline", "show", "history", "map"),
    "graph": ("imports", "deps", "refs", "callers", "callees", "trace", "impact", "graph"),
    "index": ("index", "status", "watch"),
    "grammars": ("grammars",),
    "serve": ("serve",),
    "setup": ("install", "doctor", "config", "clean"),
}
_ALL = {name: module for module, names in COMMANDS.items() for name in names}


def _print_version(wanted: bool) -> None:
    if wanted:
        output.write(f"lodemap {metadata.version('lodemap')}\n")
        raise typer.Exit


def lodemap(
    ctx: typer.Context,
    roots: Annotated[
        list[str] | None,
        typer.Option(
            "-C", metavar="ROOT", help="The project's folder. [default: the git work tree, else this folder]"
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A task in, the code that matters out. Any command brings the index up to date first.

    \b
    Examples:
      lodemap context "login times out after a password reset"
      lodemap symbols bulk_create
      lodemap -C ~/src/shop callers Cart.total --json
      lodemap install claude
    """
    ctx.obj = roots or []


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    name = _asked_for(arguments)
    if name in ("context", "search"):
        arguments = [f" {argument}" if _is_dashed_text(argument) else argument for argument in arguments]
    if name == "context":
        arguments = _with_revision(arguments)
    try:
        needed = [] if list(arguments) == ["--version"] else [name] if name else list(_ALL)
        command = typer.main.get_command(_app(needed))
        skip_validation_of_plain_values(command)
        return int(command.main(list(arguments) or ["--help"], "lodemap", standalone_mode=False) or 0)
    except output.ReaderGoneError:
        return 0
    except typer.TyperException as error:
        if name and getattr(error, "option_name", None) == "-C" and name != "grep":
            return _fail(f"-C goes before the command: lodemap -C ROOT {name}", error.exit_code)
        help_command = f"lodemap {name} --help" if name else "lodemap --help"
        return _fail(f"{error.format_message()} (see {help_command})", error.exit_code)
    except LodemapError as error:
        return _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except SystemExit as stop:
        return int(stop.code or 0)
    except Exception as error:
        if os.environ.get("LODEMAP_DEBUG"):
            raise
        if isinstance(error, OSError):
            return _fail(str(error), 1)
        return _fail(f"internal error: {error!r}; set LODEMAP_DEBUG=1 to see where", 1)


def _app(commands: Collection[str]) -> typer.Typer:
    """The application with only these commands, since loading each one costs milliseconds."""
    app = typer.Typer(
        add_completion=len(commands) > 1,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(lodemap)
    for name in commands:
        command = getattr(lazy.module(f"lodemap.cli.commands.{_ALL[name]}"), name)
        app.command(name, short_help=(command.__doc__ or "").partition("\n")[0])(command)
    return app


def _asked_for(arguments: Sequence[str]) -> str | None:
    rest = iter(arguments)
    for argument in rest:
        if argument != "-C":
            return argument if argument in _ALL else None
        next(rest, None)
    return None


def _is_dashed_text(argument: str) -> bool:
    """Whether this is a task such as "--force is ignored", which would be taken for a flag."""
    return argument.startswith("-") and len(argument.partition("=")[0].split()) > 1


def _with_revision(arguments: Sequence[str]) -> list[str]:
    """Give a bare `--diff` its default. Typer has no option whose value may be left out."""
    following = [*arguments[1:], "-"]
    return [
        "--diff=HEAD" if argument == "--diff" and after.startswith("-") else argument
        for argument, after in zip(arguments, following, strict=True)
    ]


def _fail(message: str, status: int) -> int:
    output.note(message)
    return status
