"""The declaration of a web framework: the calls and annotations that make its routes.

A *router* is whatever routes are added to: an application, a blueprint, a group, a controller or a file.
An `Endpoint` adds a route to one, a `Group` makes one, and a `Mount` puts one inside another.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from lodemap.parsers.routing.syntax import Code, Expression, Slot

ANY = "ANY"
"""The method of a route that accepts them all."""
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")


def verbs(spell: Callable[[str], str] = str.lower) -> dict[str, str]:
    """Each HTTP method, by the name that `spell` makes of it."""
    return {spell(method): method for method in METHODS}


class Endpoint(NamedTuple):
    """A call or an annotation that declares routes."""

    names: Mapping[str, str]
    """Its names, each with the HTTP method to assume if `methods` gives none. An empty one assumes none."""
    path: Slot = (0,)
    handler: Slot = (-1,)
    """An annotation needs none: its handler is the definition that it is on."""
    methods: Slot = ()
    name: Slot = ()
    """The name by which other code asks for the route's URL."""
    is_regex: bool = False
    is_annotation: bool = False
    handler_verbs: Slot = ()
    """For a handler such as `get(show).post(save)`: where each of those calls has its own handler."""
    is_resource: bool = False
    """Whether the handler is a class that gets a route for each of the framework's `actions` that it has."""
    trailer: str = ""
    """A regular expression for the names of last arguments that follow the handler."""


class Group(NamedTuple):
    """A call that returns a router, or an annotation that makes a class one. Its receiver is its parent."""

    names: str
    """A regular expression."""
    prefix: Slot = ()
    is_single: bool = False
    """Whether it has one path only, so that the calls on it give none."""


class Mount(NamedTuple):
    """A call that puts the routes of a router, a function or a file inside its receiver."""

    names: tuple[str, ...]
    child: Slot
    prefix: Slot = ()
    child_text: str = ""
    """A regular expression for the start of the child. A call that does not match may be an `Endpoint`."""
    names_file: bool = False
    """Whether the child is the path of a file."""
    replaces_prefix: bool = False
    """Whether a prefix that is given here takes the place of the child's own."""
    is_regex: bool = False


class Action(NamedTuple):
    """One route of a resource, and the member of its class that handles it."""

    member: str
    method: str
    path: str
    """Below the resource's own path. `{id}` stands for the parameter that picks one item."""
    name: str = ""
    bases: str = ""
    """A regular expression for the library's base classes that supply the member."""


class Declaration(NamedTuple):
    """A route as one file states it, before its prefixes are known."""

    at: Expression
    """The call or annotation. It decides the router, and the route's place."""
    methods: tuple[str | Expression, ...]
    path: str | Expression
    handler: Expression | str | None = None
    """A string is the qualified name of a class. None means the definition that `at` is on."""
    member: str = ""
    """The method that handles the route, if `handler` is a class."""
    name: str = ""
    is_regex: bool = False
    is_resource: bool = False


class Framework(NamedTuple):
    name: str
    markers: tuple[str, ...]
    """A tree uses the framework only if a file mentions one of these, if there are any.

    `/word` stands for a word of an import.
    """
    sign: str
    """A regular expression that every file with its routes or mounts matches. No other file is parsed."""
    endpoints: tuple[Endpoint, ...] = ()
    groups: tuple[Group, ...] = ()
    mounts: tuple[Mount, ...] = ()
    read: Callable[[Code], Iterable[Declaration]] | None = None
    """Reads the declarations that `endpoints` cannot describe."""
    words: tuple[str, ...] = ()
    """Names of which each of its files mentions one. The default is those of its endpoints and mounts."""
    paths: str = ""
    """A regular expression that the paths of its files match."""

    routers: str = ""
    """Where clients have the same calls: a regular expression for receivers that count as routers anyway.

    Any other receiver must come from one of the `groups`, or be given a function.
    """
    facade: str = ""
    """A regular expression for receivers that stand for the group or the list around the call."""
    wrappers: tuple[str, ...] = ()
    """Calls that stand for the router that is their last positional argument, such as `include`."""
    file_routes: str = ""
    """The variable that stands for all the routes of its file."""
    file_prefixes: Mapping[str, str] = {}
    """The prefixes that files have unless a mount is found, by the end of their path."""
    root_prefix: tuple[str, ...] = ()
    """Calls whose first argument is a prefix for all the routes in and below their file's folder."""
    settings: tuple[str, ...] = ()
    """The names of configuration files that give folders a prefix."""
    read_settings: Callable[[str], Iterable[tuple[str, str]]] | None = None
    """Given the text of one: each folder, relative to the file, with its prefix. A later one wins."""
    absolute: tuple[str, ...] = ()
    """Starts of a path that make it ignore its prefixes."""
    needs_path: bool = False
    """Whether an annotation declares no route unless it or its class gives a path."""
    tokens: Callable[[str, str], Mapping[str, str]] | None = None
    """Given the names of a handler's class and of the handler, the text to replace in its path."""
    keeps_slash: bool = False
    """Whether `/a/` and `/a` are different routes."""

    plain_views: str = ""
    """Where a class handles each HTTP method with the member of that name: a regular expression for the
    library's base classes that handle none themselves."""
    actions: tuple[Action, ...] = ()
    extra_actions: Callable[[Code], Iterable[tuple[Expression, Action]]] | None = None
    """The annotations in a file that add an action to the resource whose member they are on."""
    item_parameter: tuple[str, ...] = ()
    """The fields of a resource's class that may name its `{id}`, and last the default."""
    model_field: str = ""
    """The field of a resource's class whose model gives the resource its default name."""
    controllers: str = ""
    """A regular expression for the paths of files whose classes are named by strings in declarations."""
    has_exact_controllers: bool = False
    """Whether such a string is the full name of its class, and not only the end of it."""

    named_links: str = ""
    """A regular expression for code that asks for a URL by its route's name, which is the only group."""
    name_forms: tuple[str, ...] = ("{}",)
    """The words that such code makes of a name."""
    name_separator: str = ":"
    """What follows the namespace in a name."""
    namespaces: str = ""
    """A regular expression for code that declares its file's namespace, which is the only group."""
    names_handlers: bool = False
    """Whether a route with no name of its own has that of its handler."""
