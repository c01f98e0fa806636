"""The settings in a bundler's configuration, read from its syntax tree. The script is never run."""

import posixpath
import re
from collections.abc import Iterator
from importlib import import_module

from tree_sitter import Language, Node, Parser

from lodemap.parsers.languages.javascript import JAVASCRIPT, TYPESCRIPT
from lodemap.parsers.modules import join

# Values are worked out as on a disk where the tree lies in this folder.
_ROOT = "/<root>"
_MAX_STEPS = 200
_ALIAS_TABLES = re.compile(r"(?:^|\.)(?:alias|aliases|addAliases|addWebpackAlias)$")
_PREFIX_PATTERN = re.compile(r"\^?((?:[\w@~#/-]|\\\W)+)(\(\.[*+]\))?(\$)?")
# These sections configure the tests or the server, and their aliases stand for mocks.
_OTHER_BUILDS = ("test", "nitro")


class ConfigScript:
    """A path that it returns starts with `./` if it is relative to the root of the tree."""

    def __init__(self, path: str, text: str) -> None:
        self._file = f"{_ROOT}/{path}"
        self._folder = posixpath.dirname(self._file)
        module, function, *_ = (TYPESCRIPT if path.endswith("ts") else JAVASCRIPT).grammar
        parser = Parser(Language(getattr(import_module(module), function)()))
        self._nodes = list(_walk(parser.parse(text.encode()).root_node))
        declared = (node for node in self._nodes if node.type == "variable_declarator")
        self._constants = {_field(node, "name"): node.child_by_field_name("value") for node in declared}
        self._steps = 0

    def folders(self, *keys: str) -> list[str]:
        """The paths under a key, such as `resolve`, `modules`, relative to the root of the tree."""
        pairs = (node for node in self._nodes if node.type == "pair" and _is_under(node, keys))
        values = (self._resolved(pair.child_by_field_name("value")) for pair in pairs)
        texts = (text for value in values for text in self._texts(value))
        return [_in_tree(posixpath.join(self._folder, text)) for text in texts]

    def aliases(self) -> Iterator[tuple[str, str]]:
        """Each alias and its target, in source order. A name that ends with `*` is a bare prefix."""
        for node in self._nodes:
            for name, value in self._alias_entries(node):
                yield from ((name, self._target(text)) for text in self._texts(self._resolved(value)) if name)

    def _alias_entries(self, node: Node) -> Iterator[tuple[str, Node | None]]:
        match node.type:
            case "pair" if _field(node, "key") == "alias":
                yield from self._table(node.child_by_field_name("value"))
            case "shorthand_property_identifier" if _text(node) == "alias":
                yield from self._table(node)
            case "assignment_expression" if left := node.child_by_field_name("left"):
                if _ALIAS_TABLES.search(_text(left)):
                    yield from self._table(node.child_by_field_name("right"))
                elif _ALIAS_TABLES.search(_field(left, "object")):
                    yield _field(left, "index") or _field(left, "property"), node.child_by_field_name("right")
            case "call_expression" if arguments := _arguments(node):
                function = node.child_by_field_name("function")
                if function and _field(function, "property") == "set" and _is_alias_chain(function):
                    yield _text(arguments[0]), arguments[-1]
                elif function and _ALIAS_TABLES.search(_field(function, "property") or _text(function)):
                    yield from self._table(arguments[0])

    def _table(self, node: Node | None) -> Iterator[tuple[str, Node | None]]:
        """The entries of an object, or of a list of objects with `find` and `replacement`."""
        pending, seen = [node], set()
        while pending:
            if (table := self._resolved(pending.pop())) is None or table.id in seen:
                continue
            seen.add(table.id)
            pairs = {_field(each, "key"): each.child_by_field_name("value") for each in _pairs(table)}
            if (find := pairs.get("find")) and "replacement" in pairs:
                yield (
                    _alias_name(_field(find, "pattern") or _text(find), find.type == "regex"),
                    pairs["replacement"],
                )
                continue
            yield from ((_alias_name(key, key.startswith("^")), value) for key, value in pairs.items())
            if table.type in ("object", "array", "spread_element"):
                pending += [each for each in reversed(table.named_children) if each.type != "pair"]

    def _resolved(self, node: Node | None) -> Node | None:
        """The expression that a constant stands for."""
        if node and node.type in ("identifier", "shorthand_property_identifier"):
            return self._constants.get(_text(node)) or node
        return node

    def _texts(self, node: Node | None) -> Iterator[str]:
        for each in node.named_children if node and node.type == "array" else [node]:
            self._steps = 0
            if (text := self._evaluate(each)) is not None:
                yield text

    def _target(self, text: str) -> str:
        """Resolve an alias's target. A bare one may name a package; in Vite, `/` is the project's folder."""
        text = re.sub(r"(?:\$|\\+)1", "*", text)
        if not text.startswith((".", "/")):
            return text
        absolute = text if text.startswith(_ROOT) else f"{self._folder}/{text}"
        return f"./{_in_tree(absolute)}" + "/" * text.endswith("/")

    def _evaluate(self, node: Node | None) -> str | None:
        self._steps += 1
        if node is None or self._steps > _MAX_STEPS:
            return None
        match node.type, _text(node):
            case _, "__dirname" | "import.meta.dirname" | "import.meta.dir" | "process.cwd()":
                return self._folder
            case _, "__filename" | "import.meta.filename" | "import.meta.url":
                return self._file
            case (("string" | "string_fragment"), text):
                return text
            case "identifier", name:
                return self._evaluate(self._constants.get(name))
            case "member_expression", _ if _field(node, "property") in ("pathname", "href"):
                return self._evaluate(node.child_by_field_name("object"))
            case (("call_expression" | "new_expression"), _):
                return self._called(node)
            case "binary_expression", _ if _field(node, "operator") != "+":
                return None
            case (
                (
                    "binary_expression"
                    | "template_string"
                    | "template_substitution"
                    | "parenthesized_expression"
                ),
                _,
            ):
                parts = self._all(node.named_children)
                return None if parts is None else "".join(parts)
        return None

    def _all(self, nodes: list[Node]) -> list[str] | None:
        values = [self._evaluate(each) for each in nodes]
        return None if None in values else [value for value in values if value is not None]

    def _called(self, node: Node) -> str | None:
        if not (values := self._all(_arguments(node))):
            return None
        match _field(node, "function") or _field(node, "constructor"):
            case "require.resolve" if not values[0].startswith((".", "/")):
                return values[0]
            case name if name.endswith("dirname"):
                return posixpath.dirname(values[0].rstrip("/"))
            case name if name.endswith("join"):
                return posixpath.join(self._folder, "/".join(values))
            case "URL":
                return posixpath.join(posixpath.dirname(values[-1]), values[0])
        # `path.resolve`, `fileURLToPath`, and the helpers that scripts define for paths in their project.
        return posixpath.join(self._folder, *values)


def _walk(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type != "pair" or _field(node, "key") not in _OTHER_BUILDS:
            yield node
            pending += reversed(node.named_children)


def _text(node: Node) -> str:
    """The source of a node; of a string, without the quotes."""
    text = (node.text or b"").decode(errors="replace")
    return text[1:-1] if node.type == "string" else text


def _field(node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return _text(child) if child else ""


def _arguments(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return [each for each in arguments.named_children if each.type != "comment"] if arguments else []


def _pairs(table: Node) -> list[Node]:
    return [each for each in table.named_children if each.type == "pair"]


def _is_under(pair: Node, keys: tuple[str, ...]) -> bool:
    if _field(pair, "key") != keys[-1]:
        return False
    outer = pair.parent and pair.parent.parent
    return len(keys) == 1 or bool(outer and _is_under(outer, keys[:-1]))


def _is_alias_chain(function: Node | None) -> bool:
    """Whether a call is one of `config.resolve.alias.set(...).set(...)`."""
    while function and _field(function, "property") == "set":
        owner = function.child_by_field_name("object")
        function = owner and (owner.child_by_field_name("function") or owner)
    return bool(function and _field(function, "property") == "alias")


def _alias_name(text: str, is_pattern: bool) -> str:
    """Of regular expressions, only those that match a plain prefix are understood."""
    if not is_pattern:
        return text
    if not (parts := _PREFIX_PATTERN.fullmatch(text)):
        return ""
    return parts[1].replace("\\", "") + ("$" if parts[3] and not parts[2] else "*")


def _in_tree(absolute: str) -> str:
    path = posixpath.normpath(absolute)
    return join("", f".{path.removeprefix(_ROOT)}") if path.startswith(_ROOT) else ".."
