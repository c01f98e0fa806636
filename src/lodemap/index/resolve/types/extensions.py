"""Find the extension methods and trait methods that a type has only where they are in scope."""

from lodemap.index.resolve.file.scopes import Scope, ScopeKind
from lodemap.index.resolve.file.types import External, Meanings, SymbolId, Value, symbol_of
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.names.lookup import Names
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.recursion import recursive
from lodemap.index.resolve.types.annotations import Annotations
from lodemap.index.resolve.types.hierarchy import Hierarchy
from lodemap.index.resolve.types.members import Members
from lodemap.index.resolve.types.overloads import Fit, Overloads


class Extensions:
    def __init__(
        self,
        program: Program,
        names: Names,
        hierarchy: Hierarchy,
        members: Members,
        annotations: Annotations,
        overloads: Overloads,
    ) -> None:
        self.memo = program.memo
        self._program = program
        self._names = names
        self._hierarchy = hierarchy
        self._members = members
        self._annotations = annotations
        self._overloads = overloads

    def member(self, unit: Unit, container: Value | None, name: str, offset: int) -> Meanings:
        """What `container.name` means at an offset: a real member if there is one, or else an extension."""
        own = self._members.member(container, name, unit)
        if not container or (own and not isinstance(own[0], External)):
            return own
        if unit.language.extension_blocks:
            return self._from_blocks(unit, container, name, offset, own)
        if not unit.language.extension_methods:
            return own
        fits = {
            each: fit
            for each in self._named(unit.family, name)
            if self._is_visible(unit, each, offset) and (fit := self._fit(container, each))
        }
        return tuple(each for each in fits if fits[each] == max(fits.values())) or own

    def unqualified(self, unit: Unit, name: str, offset: int) -> Meanings:
        """The member that a name with no receiver means through an extension block."""
        if not unit.language.extension_blocks:
            return ()
        extended = (self._extended(unit, scope) for scope in unit.scopes.at(offset).outwards())
        container = next(filter(None, extended), None) or self._hierarchy.enclosing(unit, offset)
        return tuple(
            each for each in self.member(unit, container, name, offset) if isinstance(each, SymbolId)
        )

    def _from_blocks(self, unit: Unit, container: Value, name: str, offset: int, own: Meanings) -> Meanings:
        """The members that extension blocks add to a type, or else `own`.

        The bases of an external type are not known. So the answer is unknown if a block extends another type.
        """
        extended = dict(self._in_blocks(unit.family, name))
        seen = [
            each
            for each in self._program.visible(unit, tuple(extended))
            if isinstance(each, SymbolId) and self._is_in_scope(unit, each, offset)
        ]
        return tuple(each for each in seen if self._is_a(container, extended[each])) if seen else own

    @recursive(())
    def _in_blocks(self, family: str, name: str) -> tuple[tuple[SymbolId, Value], ...]:
        """The members of extension blocks that are called `name`, each with the type that it extends."""
        found = []
        for each in self._program.defined(name):
            unit = self._program.unit(each.path)
            block = unit.placed(each.ordinal).parent if unit.family == family else None
            if block and (extended := self._extended(unit, block)):
                found.append((each, extended))
        return tuple(found)

    def _extended(self, unit: Unit, scope: Scope) -> Value | None:
        """The type that a scope adds members to, if the scope is an extension block."""
        if scope.kind is not ScopeKind.TYPE:
            return None
        span = scope.owner if scope.ordinal < 0 else unit.subject(scope)
        return self._annotations.type_named(unit, unit.text(*span), span[0]) if span else None

    def _is_in_scope(self, unit: Unit, member: SymbolId, offset: int) -> bool:
        """A block that has a name applies only where that name is in scope."""
        is_unnamed = self._program.unit(member.path).own_scopes[member.ordinal].owner is not None
        return is_unnamed or member.path == unit.path or self._is_visible(unit, member, offset)

    def _is_a(self, given: Value, wanted: Value) -> bool:
        """Whether a type is, or states that it derives from, another. External types are compared by name."""
        source = symbol_of(given)
        ancestors = self._hierarchy.linearization(source) if source else ()
        if not isinstance(wanted, External):
            return symbol_of(wanted) in ancestors
        bases = (base for each in ancestors for base in self._hierarchy.bases(each))
        names = {each.name.lower() for each in (given, *bases) if isinstance(each, External) and each.name}
        return wanted.name.lower() in names

    @recursive(())
    def _named(self, family: str, name: str) -> tuple[SymbolId, ...]:
        return tuple(
            each
            for each in self._program.defined(name)
            if (unit := self._program.unit(each.path)).family == family
            and (unit.subject(unit.placed(each.ordinal)) or self._trait(each))
        )

    def _trait(self, member: SymbolId) -> SymbolId | None:
        parent = SymbolId(member.path, self._program.definition(member).parent)
        return parent if parent.ordinal >= 0 and self._program.definition(parent).kind == "trait" else None

    def _is_visible(self, unit: Unit, extension: SymbolId, offset: int) -> bool:
        """Whether an extension method, or the type that declares it, is in scope."""
        return any(
            each in self._names.lookup(unit, self._program.definition(each).name, offset, skip_variables=True)
            for each in (extension, self._hierarchy.declaring_type(extension))
            if each
        )

    def _fit(self, container: Value, extension: SymbolId) -> Fit:
        if trait := self._trait(extension):
            # The type has no `impl` of this trait, so assume a blanket one for types with its supertraits.
            needed = filter(None, map(symbol_of, self._hierarchy.bases(trait)))
            fits = [self._overloads.fit(container, base) for base in needed]
            return min(fits, default=Fit.ANYTHING) if symbol_of(container) else Fit.NONE
        unit = self._program.unit(extension.path)
        start, end = unit.subject(unit.placed(extension.ordinal)) or (0, 0)
        wanted = self._annotations.type_named(unit, unit.text(start, end), start)
        fit = self._overloads.fit(container, wanted)
        # An external type whose name is unknown may have a real method of this name.
        return Fit.NONE if isinstance(container, External) and not container.name else fit
