"""Lodemap's tools for agents: one table, as schemas for a model's API, and a dispatcher for its calls."""

from typing import TYPE_CHECKING

from lodemap import lazy

if TYPE_CHECKING:
    from lodemap.tools.table import INSTRUCTIONS, anthropic_tools, openai_tools
    from lodemap.tools.toolbox import Reply, Toolbox

__all__ = ["INSTRUCTIONS", "Reply", "Toolbox", "anthropic_tools", "openai_tools"]

# Names load on first use, since each command imports `render` from here and needs none of them.
__getattr__ = lazy.exports(
    __name__,
    dict.fromkeys(("INSTRUCTIONS", "anthropic_tools", "openai_tools"), "lodemap.tools.table")
    | dict.fromkeys(("Reply", "Toolbox"), "lodemap.tools.toolbox"),
)
