"""The command that lists and downloads the grammars that have no wheel."""

from typing import Annotated

from typer import Option

from lodemap.cli import output
from lodemap.cli.options import Json
from lodemap.parsers import pack
from lodemap.parsers.registry import declarations


def grammars(
    download: Annotated[bool, Option("--download", help="Fetch the missing ones over the network.")] = False,
    as_json: Json = False,
) -> None:
    """List the optional grammars, or download them.

    \b
    Examples:
      lodemap grammars
      lodemap grammars --download
    """
    names = [name for name, language in declarations().items() if language.is_downloaded]
    if download:
        pack.download(names)
    present = pack.downloaded()
    if as_json:
        output.print_json([{"language": name, "downloaded": name in present} for name in names])
    else:
        output.print_lines(f"{name:8} {'downloaded' if name in present else 'missing'}" for name in names)
