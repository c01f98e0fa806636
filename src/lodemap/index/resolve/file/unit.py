"""The tables of one file, as the resolver reads them. Each table is built when it is first needed."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from lodemap.index.resolve.file.bindings import Bindings
from lodemap.index.resolve.file.occurrences import CapturedSites, LexicalSites, Sites
from lodemap.index.resolve.file.tables import Span
from lodemap.parsers.uses import ImportFact


class Unit(Bindings):
    """One file, with its text, definitions, scopes, bindings, uses and imports."""

    @cached_property
    def sites(self) -> Sites:
        return LexicalSites(self) if self.language.lexical_uses else CapturedSites(self)

    @cached_property
    def bare_names(self) -> list[str]:
        """The unqualified names that the file uses outside its imports."""
        sites = self.sites.between(0, len(self.source))
        bare = (site for site in sites if not site.receiver and not self.declares(site.start))
        return sorted({site.name for site in bare if not self.imports_at(site.start)})

    @cached_property
    def imports(self) -> list[ImportFact]:
        return [ImportFact(*fact) for fact in self._snapshot.imports(self.path)]

    def starts_path(self, name: str, offset: int) -> bool:
        """Whether the name at an offset is the start of a path of modules, as in `name::item`."""
        return self.language.imports_from_scope and self.source.startswith(f"{name}::".encode(), offset)

    def array_around(self, offset: int) -> Span | None:
        """The array literal that has an element starting at an offset."""
        return self._arrays.get(offset)

    @cached_property
    def _arrays(self) -> dict[int, Span]:
        return {
            element: (start, end) for element, start, end in zip(*self.columns("element", 3), strict=True)
        }

    def imports_at(self, offset: int) -> list[ImportFact]:
        """The clauses of the import statement around an offset."""
        starts = self._import_starts
        last = bisect_right(starts, offset)
        if not last or self.imports[last - 1].end <= offset:
            return []
        return self.imports[bisect_left(starts, starts[last - 1]) : last]

    @cached_property
    def _import_starts(self) -> list[int]:
        return [fact.start for fact in self.imports]
