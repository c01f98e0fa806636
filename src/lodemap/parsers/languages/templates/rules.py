"""Razor's module rules."""

from lodemap.parsers.facts import Definition
from lodemap.parsers.modules import ModuleRules


class Rules(ModuleRules):
    def offers(self, path: str, name: str, definition: Definition | None) -> bool:
        """What a template defines is a member of its own class, and so is in no namespace."""
        return False
