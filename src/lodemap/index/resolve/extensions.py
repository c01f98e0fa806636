"""Methods that a type gains from elsewhere, in the files that see them: extension functions and traits."""

from typing import TYPE_CHECKING

from lodemap.index.resolve.file.types import Meanings, Outside, SymbolId, Value
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.members import symbol_of
from lodemap.index.resolve.overloads import Fit
from lodemap.index.resolve.recursion import recursive

if TYPE_CHECKING:
    from lodemap.index.resolve.resolver import Resolver


class Extensions:
    def __init__(self, resolver: Resolver) -> None:
        self.memo = resolver.memo
        self._resolver = resolver

    def member(self, unit: Unit, holder: Value | None, name: str, offset: int) -> Meanings:
        """What `holder.name` means at an offset: a member of its own if it has one, else an extension."""
        own = self._resolver.types.member(holder, name, unit)
        if not unit.language.extension_methods or not holder or (own and not isinstance(own[0], Outside)):
            return own
        fits = {
            each: fit
            for each in self._named(unit.family, name)
            if self._is_visible(unit, each, offset) and (fit := self._fit(holder, each))
        }
        return tuple(each for each in fits if fits[each] == max(fits.values())) or own

    @recursive(())
    def _named(self, family: str, name: str) -> tuple[SymbolId, ...]:
        resolver = self._resolver
        return tuple(
            each
            for each in resolver.defined(name)
            if (unit := resolver.unit(each.path)).family == family
            and (unit.subject(unit.placed(each.ordinal)) or self._trait(each))
        )

    def _trait(self, member: SymbolId) -> SymbolId | None:
        parent = SymbolId(member.path, self._resolver.definition(member).parent)
        return parent if parent.ordinal >= 0 and self._resolver.definition(parent).kind == "trait" else None

    def _is_visible(self, unit: Unit, extension: SymbolId, offset: int) -> bool:
        """Whether it, or the type that holds it, is in scope."""
        resolver = self._resolver
        return any(
            each in resolver.names.lookup(unit, resolver.definition(each).name, offset, skip_variables=True)
            for each in (extension, resolver.types.holder(extension))
            if each
        )

    def _fit(self, holder: Value, extension: SymbolId) -> Fit:
        resolver = self._resolver
        if trait := self._trait(extension):
            # A trait in scope with no impl for the type has a blanket one, for all that have its bases.
            needed = filter(None, map(symbol_of, resolver.types.bases(trait)))
            fits = [resolver.overloads.fit(holder, base) for base in needed]
            return min(fits, default=Fit.ANYTHING) if symbol_of(holder) else Fit.NONE
        unit = resolver.unit(extension.path)
        start, end = unit.subject(unit.placed(extension.ordinal)) or (0, 0)
        wanted = resolver.annotations.type_named(unit, unit.text(start, end), start)
        fit = resolver.overloads.fit(holder, wanted)
        # An outside type of unknown name may well have such a method itself.
        return Fit.NONE if isinstance(holder, Outside) and not holder.name else fit
