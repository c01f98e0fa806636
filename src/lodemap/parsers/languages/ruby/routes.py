"""The routes of Rails. Each block of `routes.rb` changes the path, controller and name of those inside it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lodemap.parsers.routing.framework import ANY, Action, Declaration, Framework, verbs
from lodemap.parsers.routing.inflection import plural, singular
from lodemap.parsers.routing.syntax import Code, Expression, Syntax

SYNTAX = Syntax(
    calls={"call"},
    arguments={"argument_list"},
    strings={"string", "simple_symbol", "hash_key_symbol", "bare_symbol", "bare_string", "delimited_symbol"},
    holes={"interpolation"},
    lists={"array", "symbol_array", "string_array", "hash"},
    pairs={"pair"},
    functions={"do_block", "block", "lambda"},
    wrappers={"parenthesized_statements"},
)

_VERBS = verbs() | {"match": ANY, "root": "GET"}
_RESOURCES = ("resources", "resource")
_ACTIONS = (
    Action("index", "GET", "collection"),
    Action("create", "POST", "collection"),
    Action("new", "GET", "new"),
    Action("edit", "GET", "member"),
    Action("show", "GET", "member"),
    Action("update", "PATCH", "member"),
    Action("update", "PUT", "member"),
    Action("destroy", "DELETE", "member"),
)


class _Place(NamedTuple):
    """A path, and the words that it adds to the names of its routes."""

    path: str = ""
    name: tuple[str, ...] = ()

    def below(self, path: str, *name: str) -> _Place:
        return _Place(f"{self.path}/{path}" if path else self.path, (*self.name, *filter(None, name)))


class _Scope(NamedTuple):
    place: _Place = _Place()
    module: str = ""
    controller: str = ""
    resource: dict[str, _Place] | None = None
    """Inside a resource: the places of its `collection`, a `member`, its `new` form and what is `nested`."""
    on: str = ""
    unnested: _Place = _Place()
    """The place without the resources around it, where the members of a shallow resource are."""
    is_shallow: bool = False

    @property
    def here(self) -> _Place:
        return self.resource[self.on or "nested"] if self.resource else self.place


def _option(call: Expression, *slot: int | str) -> str:
    return "".join(call.literals(slot)[:1])


def _rails_routes(code: Code) -> Iterator[Declaration]:
    for call in code.calls({*_VERBS, *_RESOURCES}):
        for scope in [] if call.receiver else _scopes_around(call):
            if call.name in _VERBS:
                yield from _single(call, scope)
            else:
                for name in (each.literal for each in call.items if each.is_string):
                    yield from _resource_routes(call, _resource(call, name, scope))


def _scopes_around(call: Expression, concerns: tuple[str, ...] = ()) -> list[_Scope]:
    """The scope of a call. Inside a concern there is one for each place that uses the concern."""
    scopes = [_Scope()]
    for block in reversed([each for each in call.around() if each.is_call]):
        if block.name != "concern":
            scopes = [inner for scope in scopes for inner in _entered(block, scope)]
        elif (name := _option(block, 0)) in concerns:
            return []
        else:
            scopes = [
                inner
                for user in call.code.calls({"concerns", *_RESOURCES})
                if name in (user.literals(("concerns",)) or [each.literal for each in user.items])
                and (user.name == "concerns" or "concerns" in user.options)
                for scope in _scopes_around(user, (*concerns, name))
                for inner in _entered(user, scope)
            ]
    return scopes


def _entered(call: Expression, scope: _Scope) -> list[_Scope]:
    """The scopes inside the block of a call."""
    first = _option(call, 0)
    match call.name:
        case "resources" | "resource":
            return [_resource(call, each.literal, scope) for each in call.items if each.is_string]
        case "member" | "collection" | "new":
            return [scope._replace(on=call.name)]
        case "controller":
            return [scope._replace(controller=first)]
        case "shallow":
            return [scope._replace(is_shallow=True)]
        case "namespace" | "scope":
            default = first if call.name == "namespace" else ""
            path, module, name = (
                _option(call, key) if key in call.options else value
                for key, value in (("path", first), ("module", default), ("as", default))
            )
            inner = scope._replace(
                module=f"{scope.module}/{module}" if module else scope.module,
                controller=_option(call, "controller") or scope.controller,
                unnested=scope.unnested.below(path, name),
                is_shallow=scope.is_shallow or "shallow" in call.options,
            )
            is_moved = path or name
            return [inner._replace(place=scope.here.below(path, name), resource=None) if is_moved else inner]
    return [scope]


def _resource(call: Expression, name: str, scope: _Scope) -> _Scope:
    path = _option(call, "path") if "path" in call.options else name
    called, parameter = _option(call, "as") or name, _option(call, "param") or "id"
    shallow = call.options.get("shallow")
    is_shallow = shallow.text == "true" if shallow else scope.is_shallow
    if call.name == "resource":
        places = dict.fromkeys(("collection", "member", "nested"), scope.here.below(path, called))
        places["new"] = places["member"].below("new")
    else:
        one, above = singular(called), scope.unnested if is_shallow else scope.here
        places = {
            "collection": scope.here.below(path, f"{called}_index" if one == called else called),
            "new": scope.here.below(f"{path}/new", one),
            "member": above.below(f"{path}/:{parameter}", one),
            "nested": above.below(f"{path}/:{one}_{parameter}", one),
        }
    module = _option(call, "module")
    return scope._replace(
        module=f"{scope.module}/{module}" if module else scope.module,
        controller=_option(call, "controller") or (plural(name) if call.name == "resource" else name),
        resource=places,
        on="",
        is_shallow=is_shallow,
    )


def _resource_routes(call: Expression, scope: _Scope) -> Iterator[Declaration]:
    for member, method, on, *_ in _ACTIONS:
        is_wanted = "only" not in call.options or member in call.literals(("only",))
        if (
            is_wanted
            and member not in call.literals(("except",))
            and (member, call.name) != ("index", "resource")
        ):
            place = scope._replace(on=on).here
            name = "_".join([member] * (member in ("new", "edit")) + list(place.name))
            path = f"{place.path}/edit" if member == "edit" else place.path
            yield Declaration(call, (method,), path, _controller(scope, scope.controller), member, name)


def _single(call: Expression, scope: _Scope) -> Iterator[Declaration]:
    """`get "a/b"`, `get :a`, `get "a" => "b#c"` or `root "a#b"`."""
    target = _option(call, "to")
    paths = [each.literal for each in call.items if each.is_string]
    if call.name == "root":
        paths, target = [""], target or _option(call, 0)
    elif not paths and call.pairs:
        paths, target = [call.pairs[0][0].literal], call.pairs[0][1].literal
    on = _option(call, "on") or scope.on
    if (
        scope.resource
        and not on
        and (call.name == "root" or scope.resource["nested"] == scope.resource["member"])
    ):
        on = "collection" if call.name == "root" else "member"
    place = scope._replace(on=on).here
    methods = tuple(ANY if each == "all" else each for each in call.literals(("via",))) or (
        _VERBS[call.name],
    )
    for path in paths:
        words = path.strip("/").replace("-", "_") if re.fullmatch(r"[\w/-]+", path) else ""
        implied = words.replace("/", "#") if words.count("/") == 1 else words
        controller, _, action = (target or _option(call, "action") or implied).rpartition("#")
        owner = _controller(scope, controller or _option(call, "controller") or scope.controller)
        is_canonical = bool(on and scope.resource) and path in (
            "index",
            "create",
            "new",
            "show",
            "update",
            "destroy",
        )
        own = _option(call, "as") or ("root" if call.name == "root" else words.replace("/", "_"))
        name = "_".join([own, *place.name] if on and scope.resource else [*place.name, own]) if own else ""
        full = place.below(_option(call, "path") or ("" if is_canonical else path)).path
        yield Declaration(call, methods, full, owner, action, name)


def _controller(scope: _Scope, name: str) -> str:
    """`admin/user_roles` is the class `Admin.UserRolesController`."""
    parts = (name if name.startswith("/") else f"{scope.module}/{name}").split("/")
    return ".".join(part.title().replace("_", "") for part in parts if part) + "Controller" if name else ""


_RAILS = Framework(
    "Rails",
    markers=("draw",),
    sign="",
    read=_rails_routes,
    words=(*_VERBS, *_RESOURCES),
    paths=r"(?:^|/)(?:config/routes/.*|routes)\.rb$",
    controllers=r"(?i)controller",
    has_exact_controllers=True,
    name_forms=("{}_path", "{}_url"),
    named_links=r"(?<![\w:@$])(\w+)_(?:path|url)\b(?!:| = )",
)

FRAMEWORKS = (_RAILS,)
