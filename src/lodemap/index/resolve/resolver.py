"""Build the resolver's layers and connect them. One resolver serves every language until the index changes.

`docs/resolution.md` explains the layers and follows one name through them.
"""

from lodemap.index.resolve.inference.aliases import Aliases
from lodemap.index.resolve.inference.callbacks import Callbacks
from lodemap.index.resolve.inference.expressions import Expressions
from lodemap.index.resolve.inference.fixtures import Fixtures
from lodemap.index.resolve.inference.keys import Keys
from lodemap.index.resolve.inference.uses import Uses
from lodemap.index.resolve.inference.values import Values
from lodemap.index.resolve.names.export_statements import ExportStatements
from lodemap.index.resolve.names.exports import Exports
from lodemap.index.resolve.names.imports import Imports
from lodemap.index.resolve.names.lookup import Names
from lodemap.index.resolve.names.namespaces import Namespaces
from lodemap.index.resolve.names.templates import TemplateNames
from lodemap.index.resolve.program import Program
from lodemap.index.resolve.types.annotations import Annotations
from lodemap.index.resolve.types.extensions import Extensions
from lodemap.index.resolve.types.hierarchy import Hierarchy
from lodemap.index.resolve.types.members import Members
from lodemap.index.resolve.types.overloads import Overloads
from lodemap.index.storage.snapshot import Snapshot


def resolver_of(snapshot: Snapshot) -> Resolver:
    if Resolver not in snapshot.memo:
        snapshot.memo[Resolver] = Resolver(snapshot)
    resolver: Resolver = snapshot.memo[Resolver]
    return resolver


class Resolver:
    """The parts of the resolver, lowest first. Start from `uses.targets` to resolve a use of a name.

    Each part is given the lower parts that it calls. Where it must call a higher part, it is given a function
    that returns that part, and sees it only as one of the protocols in `upcalls.py`.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        program = self.program = Program(snapshot)

        namespaces = self.namespaces = Namespaces(program)
        statements = ExportStatements(program, lambda: expressions)
        imports = self.imports = Imports(
            program, statements, lambda: names, lambda: members, lambda: values, lambda: templates
        )
        exports = Exports(program, statements, imports, lambda: members, lambda: values)
        templates: TemplateNames = TemplateNames(program, namespaces, exports, lambda: members)
        self.templates = templates
        names: Names = Names(
            program, namespaces, imports, exports, templates, lambda: hierarchy, lambda: members
        )

        hierarchy: Hierarchy = Hierarchy(
            program, namespaces, lambda: annotations, lambda: values, lambda: expressions
        )
        members: Members = Members(program, namespaces, exports, hierarchy, lambda: values)
        annotations: Annotations = Annotations(program, names, hierarchy, members, lambda: values)
        overloads = Overloads(program, hierarchy, annotations, lambda: expressions)
        extensions = Extensions(program, names, hierarchy, members, annotations, overloads)
        self.hierarchy, self.members, self.overloads = hierarchy, members, overloads

        values: Values = Values(
            program, hierarchy, members, annotations, lambda: expressions, lambda: callbacks
        )
        expressions: Expressions = Expressions(
            program, imports, names, hierarchy, members, annotations, overloads, extensions, values
        )
        self.values, self.expressions = values, expressions
        aliases = self.aliases = Aliases(program, members, expressions, lambda: self.uses)
        keys = Keys(program, hierarchy, members, annotations, values, expressions, aliases, lambda: self.uses)
        fixtures = Fixtures(program, exports, hierarchy, members)
        self.uses: Uses = Uses(
            program,
            namespaces,
            imports,
            names,
            hierarchy,
            members,
            overloads,
            extensions,
            values,
            expressions,
            aliases,
            fixtures,
            keys,
        )
        callbacks: Callbacks = Callbacks(program, annotations, values, fixtures, self.uses)
