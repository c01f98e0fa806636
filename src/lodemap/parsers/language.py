"""The declaration of a language: which files are its, how to parse them, and how its names behave."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from lodemap.parsers.facts import Definition
from lodemap.parsers.scan import Scan

SOFT_BREAK = "\r"
"""Ends a line of embedded code without ending a line of the host file. Decoded text never contains it."""


class ImportClause(NamedTuple):
    """One thing that an import statement brings in."""

    module: str
    member: str = ""
    """The name taken from the module: empty for the module itself, `*` for all of its names."""
    alias: str = ""
    """The name that it gets here, if the source states one."""


type SchemaLookup = Callable[[str], Iterable[Definition]]
"""Given a name, returns its definitions in all the files of one schema language."""


class Schema(NamedTuple):
    """How other languages refer to a definition of a format such as protobuf or SQL."""

    implementer_names: Callable[[Definition], Iterable[str]]
    """The names of the hand-written handlers, models and fields that implement it."""
    generated_names: Callable[[Definition], Iterable[str]] = lambda _: ()
    """The names that generated code gives it."""
    quoted_uses: Callable[[bytes, Definition, SchemaLookup], Iterable[tuple[int, bool]]] | None = None
    """Given any file's text: the offset of each use in a query, and whether that use is certain."""


class Accessor(NamedTuple):
    """A method that a macro, an annotation or a framework derives from a member, as `getAge` from `age`.

    In `name` and `source`, `*` is the part that they share. After a letter, that part is capitalised.
    """

    name: str
    source: str
    """The name of the member; empty for a method that comes from the type as a whole."""
    kinds: tuple[str, ...] = ()
    """The kinds of member that it applies to."""
    marker: str = ""
    """A regular expression that must occur before the name of the member, or of its type."""
    returns: Literal["unknown", "value", "owner"] = "unknown"


class FixtureSyntax(NamedTuple):
    """How a test framework passes the result of a function to the parameters that have its name."""

    decorator: str
    """A regular expression for what marks a fixture. Its group `name`, if it matches, renames the fixture."""
    tests: str
    """A regular expression for the names of tests."""
    request: str
    """A regular expression for the text before a string that names a fixture."""
    given: str
    """A regular expression for a decorator that supplies parameters itself, up to the end of their names."""
    plugins: str
    """The variable in one of the `fixture_files` that lists further modules of fixtures."""


class Language(NamedTuple):
    """Every declaration is loaded at start-up, so a hook with slow imports is loaded lazily."""

    name: str
    extensions: tuple[str, ...] = ()
    """In lower case, with the dot. One of two parts, such as `.blade.php`, wins over its last part."""
    file_names: tuple[str, ...] = ()
    interpreters: tuple[str, ...] = ()
    """Programs that a `#!` line may name, without a version."""
    claims: Callable[[bytes], bool] | None = None
    """For an extension that languages share: given a file's first bytes, whether it is in this language."""
    shared_extensions: tuple[str, ...] = ()
    """Extensions that unknown formats have too, so that a file is in this language only if it `claims` it."""
    variants: tuple[str, ...] = ()
    """Other languages that a user also means by this one's name, as `typescript` includes `tsx`."""
    package_files: tuple[str, ...] = ()
    """Names, without an extension, of the file that stands for its folder, such as `__init__`."""

    literals: tuple[bytes, ...] = ()
    """Patterns for comments, and for any strings other than those in single, double or triple quotes.

    Secrets are masked only inside comments and strings, so code is never changed. With no patterns, the
    file counts as plain text and any part may be masked. A match of a group named `code` counts as code.
    """
    may_be_minified: bool = False
    """Whether a file that consists of very long lines is a minifier's output, which is not indexed."""
    has_long_lists: bool = False
    """With `may_be_minified`: whether generators write long, readable lists on one line."""
    key_layout: Literal["", "indented", "sectioned", "bracketed", "returned_array"] = ""
    """For a format of configuration: how its keys nest, as in YAML, TOML, JSON or a PHP array."""

    grammar: tuple[str, ...] = ()
    """A module, its function that returns the grammar, and that function's arguments."""
    is_downloaded: bool = False
    """Whether the grammar and its query come from the language pack, on the user's command."""
    queries: tuple[str, ...] = ()
    """Query files, relative to the `languages` folder. Of two patterns for one name, the first wins."""
    embed: Callable[[str], tuple[str, str]] | None = None
    """For a host format such as Vue: returns the embedded code's language and text, on the same lines."""
    is_markup: bool = False
    """With `embed`: whether the file is mostly markup. It is then ranked and cut into chunks as data is."""
    dialect: Callable[[str], str] | None = None
    """Given a file's text, returns the language of the same family whose grammar should parse it."""
    outline: Callable[[str], list[Definition]] | None = None
    """For a format that has no grammar and no uses: its definitions."""
    scan: Callable[[bytes], Scan] | None = None
    """For a format that has no grammar, but has uses or imports: what its queries would capture."""
    prepare: Callable[[bytes], bytes] | None = None
    """Blanks what the grammar cannot read. Every byte offset and line break must stay in place."""
    line_comment: str = "//"
    indented_blocks: bool = False
    """Whether blocks are marked by indentation. Only error recovery uses this and `line_comment`."""
    split_import: Callable[[str], Iterable[ImportClause]] | None = None
    """Reads the text of an `@import` that has no `@module`, for statements that nest."""
    lexical_uses: bool = False
    """Whether every word outside `@comment` and `@ignore` is a reference, so no query captures them."""
    arrows: bool = False
    """With `lexical_uses`: whether `->` names a member, as `.` does."""
    capitals_are_constants: bool = False
    has_clauses: bool = False
    """Whether definitions of one name that follow each other are the clauses of one function."""

    family: str = ""
    """Shared by languages that can use each other's names. The default is the language's own name."""
    rules: str = ""
    """The folder whose `rules.py` holds the class `Rules`."""
    self_names: tuple[str, ...] = ()
    super_names: tuple[str, ...] = ()
    constructors: tuple[str, ...] = ()
    """Names of the methods that calling a class runs."""
    new_skips_constructors: bool = False
    """Whether `new A()` and `this()` do not run the `constructors`, as with Scala's `apply`."""
    bare_members: Literal["never", "in_body", "always"] = "never"
    """Where a type's members can be named with no receiver: directly in its body, or in its methods too."""
    locals_hoist: bool = False
    """Whether a local hides outer names in all of its scope, and not only after its declaration."""
    locals_outlive_blocks: bool = False
    """Whether a local that a branch assigns is still in scope after the branch."""
    ignores_case: bool = False
    """Whether a call may spell the name of a function or a class in another letter case."""
    global_names: bool = False
    """Whether any file can reach a definition by its `@package` and qualified name."""
    open_types: bool = False
    """Whether other files can add members to a type."""
    structural: bool = False
    """Whether having the methods of an interface is enough to implement it."""
    conditional_files: bool = False
    """Whether files for different builds may define one name, so that the rules must `choose`."""
    overloads: bool = False
    """Whether functions may be overloaded by their parameters."""
    variadic_mark: str = "..."
    """With `overloads`: the text in a parameter's type that lets it take any number of arguments."""
    argument_labels: bool = False
    """With `overloads`: whether the labels of a call's arguments are part of the function's name."""
    hides_inherited: bool = False
    """With `overloads`: whether a member hides the inherited ones that no arguments tell apart from it."""
    trailing_blocks: bool = False
    """Whether a block after a call is its last argument."""
    implicit_parameter: str = ""
    """The name of the first parameter of a block that declares none, such as `it`."""
    functions_apart: bool = False
    """Whether functions have their own namespace, and so may share a name with a field or a module."""
    extension_methods: bool = False
    """Whether a function with a `@subject`, or a trait in scope, adds a method to a type."""
    extension_blocks: bool = False
    """Whether a type with a `@subject`, or an `@extension` of an external type, adds members to that type."""
    chained_packages: bool = False
    """Whether a `@package` is inside the one before it, and an import may start in a package or at a type."""
    flat_packages: bool = False
    """Whether code in the package `a.b` has to import the names of the package `a`."""
    shared_imports: str = ""
    """The keyword that makes an import apply to the whole project, as in C#'s `global using`.

    The query captures the keyword as a `@reference`, and the statement as an `@import.export`.
    """
    imports_reexport: bool = False
    """Whether what a module imports can be imported from it."""
    imports_from_scope: bool = False
    """Whether an import that names no file is a path from a name in scope, such as `use Colour::*`."""
    imports_files: bool = False
    """Whether an import only loads a file, as `#include` does, and never names a namespace."""
    declares_ahead: bool = False
    """Whether a `declaration` may stand for a definition in another file, as a prototype does."""
    open_enums: bool = False
    """Whether the constants of an enum are also names of the namespace that holds it."""
    closed_scope: bool = False
    """Whether a name that no enclosing scope or import binds is a built-in, so it is never guessed."""
    functions_construct: bool = False
    """Whether functions and object literals have members, as in JavaScript."""
    module_values: tuple[str, ...] = ()
    """Export names that replace the whole module with one value, as `module.exports = f` does."""
    comma_ok: bool = False
    """Whether `value, ok = x` gives the first name all of `x`, as after a lookup in Go."""
    loaders: tuple[str, ...] = ()
    """Functions that return the module named by their argument, such as `require`."""
    entering_methods: tuple[str, ...] = ()
    """Methods whose result an `@entered` capture binds, as `with x as y` binds that of `__enter__`."""
    casts: tuple[str, ...] = ()
    """Built-in functions whose first argument is the type of their result."""
    injectors: tuple[str, ...] = ()
    """Functions of libraries that return an instance of the type that they are given, such as `inject`."""
    wrappers: str = ""
    """A regular expression for the functions of libraries whose result stands for their first argument."""
    inferred_types: tuple[str, ...] = ()
    """Type names that ask for the type to be inferred from the value, such as `var`."""
    untyped: tuple[str, ...] = ()
    """Types that say nothing about a value, such as `any`."""
    element_calls: tuple[str, ...] = ()
    """Methods of library containers that return an element."""
    element_callbacks: tuple[str, ...] = ()
    """Methods of library containers that pass each element to a function."""
    result_callbacks: tuple[str, ...] = ()
    """Methods of the `transparent_types` that pass their value to a function, such as `then`."""
    transparent_types: tuple[str, ...] = ()
    """Generic types that stand for their first argument, such as `Optional` or `Box`."""
    transparent_calls: tuple[str, ...] = ()
    """Methods of library types that return their receiver's type, such as `clone`."""
    holder_types: tuple[str, ...] = ()
    """Generic types that wrap one value, such as `Option`. `?` or an `@unwrapped` capture unwraps it."""
    unwrapping_calls: tuple[str, ...] = ()
    """Methods and macros that unwrap one of the `holder_types`."""
    forwarding_members: tuple[str, ...] = ()
    """Members whose type is searched for any member that their own type lacks, as with Rust's `Deref`."""
    factories: tuple[str, ...] = ()
    """Methods that every class has and that return an instance, such as Ruby's `new`."""
    accessors: tuple[Accessor, ...] = ()
    call_operator: str = ""
    """The method that runs when an instance is called."""
    deferred_call: str = ""
    """A regular expression for the text after a function's name that queues a call, such as `.delay(`."""
    relative_modules: tuple[str, ...] = ()
    """Keywords that start a path at the current module or its parent, such as Rust's `self` and `super`."""
    macro_call: str = ""
    """A regular expression for the text after a name that makes it a macro call, as in `name!(`."""
    capitals_export: bool = False
    """Whether a name is public when it starts with a capital. Otherwise a leading `_` makes it private."""
    manifests: tuple[str, ...] = ()
    """The names of the TOML and JSON files that the module rules read. One that is malformed is reported."""
    import_group_lines: tuple[str, ...] = ()
    """The lines that open and close a group of imports, where they are not part of any one import."""

    schema: Schema | None = None
    """For a format whose definitions are implemented and used in other languages."""

    test_files: str = ".*"
    """A regular expression for the names of the test files that the runner runs. Others only support them."""
    inline_test_module: str = ""
    """The name of the module that holds tests inside a source file."""
    fixture_files: tuple[str, ...] = ()
    """The names of files whose definitions are passed, by name, to the tests in and below their folder."""
    fixtures: FixtureSyntax | None = None

    @property
    def chains_constructors(self) -> bool:
        """Whether `super(...)` is a call of the base's constructor."""
        return self.functions_construct or self.overloads

    @property
    def imports_names(self) -> bool:
        """Whether an import that names no file may still name a definition or a namespace."""
        return (self.global_names or self.imports_from_scope) and not self.imports_files
