"""Which file a schema's import names."""

from lodemap.parsers.modules import Module, ModuleRules, join
from lodemap.workspace.paths import ancestors, name_of


class Rules(ModuleRules):
    def locate(self, path: str, module: str) -> Module | None:
        """The compiler's search path is not known. Try each folder above the file, then the nearest other."""
        above = (join(folder, module) for folder in ancestors(path))
        if found := next((each for each in above if each != path and self.tree.has(each)), None):
            return Module((found,))
        named = self.tree.files_named(name_of(module))
        others = [each for each in named if each != path and each.endswith(f"/{module}")]
        nearest = self.choose(path, others) if others else ()
        return Module(tuple(nearest)) if len(nearest) == 1 else None
