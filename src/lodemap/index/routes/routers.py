"""Follow a router to where it is made and mounted, to find the prefixes of its routes.

A router is identified by where it comes from: the call that makes it, a list of routes, a function that is
handed it, or a file.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice

from lodemap.index.resolve.file.types import Meaning, Meanings, SymbolId, Variable
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.recursion import Memo, recursive
from lodemap.index.routes.sources import MAX_CHOICES, Sources
from lodemap.parsers.modules import Module, shared_depth
from lodemap.parsers.routing.framework import Framework, Group, Mount
from lodemap.parsers.routing.paths import UNKNOWN, standard
from lodemap.parsers.routing.reading import call_names, mounts_in
from lodemap.parsers.routing.syntax import Code, Expression, Slot
from lodemap.parsers.uses import Binding, Role

type Router = Expression | Variable | str
"""An expression, a parameter, or the path of a file."""
type Prefix = tuple[str, ...]
"""Standard paths, outermost first."""


class Routers:
    """The routers of one framework. `files` gives the files that may have its mounts."""

    def __init__(self, sources: Sources, framework: Framework, files: Callable[[], Iterable[Code]]) -> None:
        self.memo = Memo()
        self._sources, self._framework, self._files = sources, framework, files
        self._program = sources.program

    def prefixes_at(self, call: Expression) -> list[Prefix]:
        """The prefixes of whatever a call or an annotation adds to its receiver."""
        routers = self._receivers(call)
        if call.is_annotation and not routers and (symbol := self._sources.annotated(call)):
            function = self._sources.function(symbol)
            routers = (function,) if function in self._mounts else ()
        return _distinct(
            each for router in routers or [self._around(call)] for each in self._prefixes(router)
        )

    def group_under(self, call: Expression) -> Group | None:
        """The rule that makes the receiver of a call, if that is certainly a router."""
        made = (self._group(each) for each in self._receivers(call) if isinstance(each, Expression))
        return next(filter(None, made), None)

    def is_on_parameter(self, call: Expression) -> bool:
        return any(isinstance(each, Variable) for each in self._receivers(call))

    def written(self, call: Expression, slot: Slot, *, is_regex: bool = False) -> list[str]:
        """The prefixes that a call states. What cannot be known of one is left out."""
        argument = call.argument(slot)
        texts = self._sources.texts(argument) if argument else ()
        return [standard(each.replace(UNKNOWN, ""), is_regex=is_regex) for each in texts] or [""]

    def _receivers(self, call: Expression) -> tuple[Router, ...]:
        return self._origins(call.receiver) if call.receiver else ()

    def _group(self, call: Expression) -> Group | None:
        if not call.is_call:
            return None
        named = next((each for each in self._framework.groups if re.fullmatch(each.names, call.name)), None)
        return named or (Group(call.name) if self._makes_router(call) else None)

    @recursive(False)
    def _makes_router(self, call: Expression) -> bool:
        """Whether a call returns a new, bare router. Each call of such a function is a router of its own."""
        if not (function := self._callee(call)):
            return False
        match [router for result in function.results() for router in self._origins(result)]:
            case [Expression() as made] if _is_inside(made, function) and self._group(made):
                adding = function.code.calls(call_names(self._framework))
                is_bare = not (made.items or made.pairs or self._receivers(made))
                return is_bare and not any(_is_inside(each, function) for each in adding)
        return False

    def _callee(self, call: Expression) -> Expression | None:
        # A long chain is walked once, and not once for each of its calls.
        sources, receiver = self._sources, call.receiver
        is_plain = (
            not receiver or not receiver.is_call or receiver.name in sources.unit(call).language.loaders
        )
        meanings = sources.meanings(call) if is_plain else ()
        return next(map(sources.function, filter(sources.is_function, meanings)), None)

    @recursive(())
    def _origins(self, expression: Expression) -> tuple[Router, ...]:
        """The routers that an expression may give. Any call on a router is taken to return that router."""
        sources, framework = self._sources, self._framework
        first_call = None
        for each in expression.receivers():
            if not each.is_call:
                return self._of_value(each) or ((first_call,) if first_call else ())
            if each.name in framework.wrappers + sources.unit(each).language.loaders:
                return self._included(each.items[-1]) if each.items else ()
            if (function := self._callee(each)) and not self._makes_router(each):
                results = (router for result in function.results() for router in self._origins(result))
                return tuple(dict.fromkeys(results)) or (function,)
            if self._group(each):
                return (each,)
            first_call = each
        return (first_call,) if first_call else ()

    def _of_value(self, value: Expression) -> tuple[Router, ...]:
        if value.is_list or value.is_function:
            return (value,)
        if value.is_join:
            operands = (each for each in value.parts() if isinstance(each, Expression))
            return tuple(router for each in operands for router in self._origins(each))
        if self._framework.facade and re.fullmatch(self._framework.facade, value.text):
            return ()
        meanings = self._sources.meanings(value)
        found = self._of_meanings(meanings)
        if found and not any(map(self._sources.is_function, meanings)):
            return found
        # A property of a router, such as `router.urls`, stands for the router.
        routers = self._origins(value.receiver) if value.receiver else ()
        return tuple(each for each in routers if isinstance(each, Expression) and self._group(each)) or found

    def _of_meanings(self, meanings: Meanings) -> tuple[Router, ...]:
        return next(filter(None, map(self._of_meaning, meanings)), ())

    def _of_meaning(self, meaning: Meaning) -> tuple[Router, ...]:
        if isinstance(meaning, Module):
            return meaning.files if len(meaning.files) == 1 else ()
        if not (found := self._program.binding(meaning)):
            return ()
        unit, binding = found
        if unit.text(binding.start, binding.end) == self._framework.file_routes:
            return (unit.path,)
        if self._sources.is_function(meaning):
            return tuple(filter(None, [self._sources.function(meaning)]))
        if isinstance(meaning, Variable) and (binding.role == Role.PARAMETER or _is_subject(unit, binding)):
            return (meaning,)
        value = self._sources.value(meaning)
        return self._origins(value) if value else ()

    def _included(self, child: Expression) -> tuple[Router, ...]:
        """The argument of a wrapper: a router, the name of a module, or either with a namespace."""
        if child.is_list and len(child.items) == 2 and child.items[1].is_string:
            child = child.items[0]
        if child.is_string:
            return self._of_meanings(
                self._sources.resolver.imports.loaded(self._sources.unit(child), child.literal)
            )
        return self._origins(child)

    def _named_file(self, child: Expression) -> tuple[Router, ...]:
        """The nearest file whose path ends like a string in the expression."""
        ending = re.findall(r"([\w./-]+\.\w+)['\"]", child.text)[-1:]
        parts = [part for each in ending for part in each.split("/") if part.strip(".")]
        named = self._sources.snapshot.files_named(parts[-1]) if parts else []
        found = [path for path in named if f"/{path}".endswith("/" + "/".join(parts))]
        return (max(found, key=lambda path: shared_depth(path, child.code.path)),) if found else ()

    @cached_property
    def _mounts(self) -> dict[Router, list[tuple[Expression, Mount]]]:
        found = defaultdict(list)
        for code in self._files() if self._framework.mounts else ():
            for call, child, rule in mounts_in(code, self._framework):
                for router in self._named_file(child) if rule.names_file else self._origins(child):
                    found[router].append((call, rule))
        return dict(found)

    def _around(self, expression: Expression) -> Router:
        """The router of code that names none: the nearest group or mounted thing around it, else its file."""
        has_blocks = bool(self._framework.facade)
        for each in expression.around():
            is_block = has_blocks and self._group(each) and expression.start > each.name_span[1]
            if is_block or each in self._mounts:
                return each
        return expression.code.path

    @recursive(())
    def _prefixes(self, router: Router) -> list[Prefix]:
        group = self._group(router) if isinstance(router, Expression) else None
        own = self.written(router, group.prefix) if isinstance(router, Expression) and group else [""]
        found: list[Prefix] = []
        for call, rule in self._mounts.get(router, ()):
            is_given = call.argument(rule.prefix) not in (None, call.argument(rule.child))
            given = self.written(call, rule.prefix, is_regex=rule.is_regex) if is_given else [""]
            kept = [""] if is_given and rule.replaces_prefix else own
            found += [(*above, a, b) for above in self.prefixes_at(call) for a in given for b in kept]
        return _distinct(found or ((*above, each) for above in self._unmounted(router) for each in own))

    def _unmounted(self, router: Router) -> list[Prefix]:
        if isinstance(router, str):
            defaults = self._framework.file_prefixes
            return [tuple(defaults[end] for end in defaults if f"/{router}".endswith(f"/{end}"))]
        if isinstance(router, Variable):
            return self._of_parameter(router)
        # A router may be made from another, as in `Api(blueprint)`.
        made_from = self._origins(router.items[0]) if self._group(router) and router.items else ()
        parents = [each for each in made_from if isinstance(each, Expression) and self._group(each)]
        return [each for parent in parents for each in self._prefixes(parent)] or self.prefixes_at(router)

    def _of_parameter(self, parameter: Variable) -> list[Prefix]:
        """A parameter is the router that its function is mounted on, or that a call passes."""
        function = self._sources.function(parameter)
        if function is not None and function in self._mounts:
            return self._prefixes(function)
        routers = [router for argument in self._arguments(parameter) for router in self._origins(argument)]
        found = [each for router in routers for each in self._prefixes(router)]
        return found or self._prefixes(self._around(function) if function else parameter.path)

    def _arguments(self, parameter: Variable) -> Iterator[Expression]:
        unit = self._program.unit(parameter.path)
        binding = unit.binding(parameter.row)
        scope = unit.function_of(unit.scopes.at(binding.start))
        rows = unit.value_parameters(scope.ordinal) if scope.ordinal >= 0 else []
        is_subject = scope.ordinal >= 0 and _is_subject(unit, binding)
        if not is_subject and parameter.row not in rows:
            return
        keyword = unit.text(binding.start, binding.end)
        for call in self._calls(SymbolId(unit.path, scope.ordinal)):
            if (
                argument := call.receiver
                if is_subject
                else call.argument((keyword, rows.index(parameter.row)))
            ):
                yield argument

    def _calls(self, function: SymbolId) -> Iterator[Expression]:
        """The calls of a function. One that does not resolve counts if nothing else has that name."""
        name = self._program.definition(function).name
        default = self._program.defined(name) if len(self._program.defined(name)) == 1 else []
        paths = filter(self._sources.serves, sorted(self._program.mentioning(name) | {function.path}))
        for unit in filter(None, map(self._program.parsed, paths)):
            for site in (each for each in unit.sites.named(name) if each.is_call):
                targets = self._sources.resolver.uses.targets(unit, site) or default
                if function in targets and (code := self._sources.code(unit.path)):
                    around = code.at(site.start, site.end).around()
                    yield from islice((each for each in around if each.is_call), 1)


def _is_inside(inner: Expression, outer: Expression) -> bool:
    return inner.code is outer.code and outer.start <= inner.start < outer.end


def _is_subject(unit: Unit, binding: Binding) -> bool:
    """Whether a name is the parameter by which an extension method takes its receiver."""
    return unit.subject(unit.scopes.at(binding.start)) == (binding.type_start, binding.type_end)


def _distinct(prefixes: Iterable[Prefix]) -> list[Prefix]:
    return list(dict.fromkeys(tuple(filter(None, each)) for each in prefixes))[:MAX_CHOICES]
