"""Read the declarations of routes, and the mounts, in one file."""

import re
from collections.abc import Iterator

from lodemap.parsers.routing.framework import ANY, Declaration, Endpoint, Framework, Mount, verbs
from lodemap.parsers.routing.syntax import Code, Expression

_HANDLER_VERBS = verbs() | {"any": ANY}


def call_names(framework: Framework) -> set[str]:
    """The names of the calls that add a route or a mount."""
    rules: list[Endpoint | Mount] = [*framework.endpoints, *framework.mounts]
    return {name for rule in rules for name in rule.names}


def words_of(framework: Framework) -> set[str]:
    """Names of which every file with a declaration or a mount has one."""
    return {*framework.words} or {*framework.root_prefix, *call_names(framework)}


def mounts_in(code: Code, framework: Framework) -> Iterator[tuple[Expression, Expression, Mount]]:
    """Each call that mounts something, what it mounts, and its rule."""
    for call in code.calls({name for rule in framework.mounts for name in rule.names}):
        if (rule := _mount_rule(call, framework)) and (child := call.argument(rule.child)):
            yield call, child, rule


def _mount_rule(call: Expression, framework: Framework) -> Mount | None:
    for rule in framework.mounts:
        child = call.argument(rule.child) if call.name in rule.names else None
        if child and re.match(rule.child_text, child.text):
            return rule
    return None


def declarations_in(code: Code, framework: Framework) -> Iterator[Declaration]:
    for call in code.calls({name for rule in framework.endpoints for name in rule.names}):
        suited = (rule for rule in framework.endpoints if rule.is_annotation == call.is_annotation)
        rule = next((rule for rule in suited if call.name in rule.names), None)
        if rule and not _mount_rule(call, framework):
            yield from _declared(call, rule)
    if framework.read:
        yield from framework.read(code)


def _declared(call: Expression, rule: Endpoint) -> Iterator[Declaration]:
    path = call.argument(rule.path)
    handler = None if call.is_annotation else call.argument(rule.handler)
    if not handler and not call.is_annotation:
        return
    if handler and rule.trailer and len(call.items) > 2 and re.search(rule.trailer, handler.name):
        handler = call.items[-2]
    if path and handler and path == handler:  # As in `route("/a").get(handler)`.
        path = None
    assumed = rule.names[call.name]
    methods: tuple[str | Expression, ...] = (*call.arguments(rule.methods),) or (
        (assumed,) if assumed else ()
    )
    name = "".join(call.literals(rule.name)[:1])
    is_regex = rule.is_regex or bool(path and path.is_pattern)
    found = Declaration(call, methods, path or "", handler, "", name, is_regex, rule.is_resource)
    if not handler or not rule.handler_verbs:
        yield found
        return
    for each in reversed(list(handler.receivers())):
        if each.is_call and each.name in _HANDLER_VERBS and (own := each.argument(rule.handler_verbs)):
            yield found._replace(methods=(_HANDLER_VERBS[each.name],), handler=own)
