"""Go modules: go.mod, go.work, `replace` and `vendor`. A package is the files of one folder."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from lodemap.parsers.languages.go.constraints import is_in_usual_build
from lodemap.parsers.modules import Module, ModuleRules, join, shared_depth
from lodemap.parsers.tree import FileTree
from lodemap.workspace.paths import path_and_ancestors

_PACKAGE = re.compile(r"(?:\s|//[^\n]*+|/\*.*?\*/)*+package\s+\w+", re.S)
_IGNORED = re.compile(r"^//(?:go:build| \+build) ignore\b", re.M)
_DIRECTIVE = re.compile(r"^[ \t]*(module|use|replace|require)\b[ \t]*(?:\(([^)]*)\)|(.*))", re.M)
_UNBUILT = re.compile(r"(?:^|/)(?:testdata(?:/|$)|vendor/|[_.])")
_MAJOR_VERSION = re.compile(r"[/.]v\d+$")


class Rules(ModuleRules):
    def __init__(self, tree: FileTree) -> None:
        super().__init__(tree)
        self._mounts = cache(self._find_mounts)
        self._directives = cache(self._read_directives)
        self._clause = cache(self._read_clause)
        self._package = cache(self._find_package)
        self._members = cache(self._find_members)
        self._is_usual = cache(lambda path: is_in_usual_build(path, self._header(path)))
        self._folder = cache(self._find_folder)

    def locate(self, path: str, module: str) -> Module | None:
        folder = self._folder(path.rpartition("/")[0], module)
        return None if folder is None else self._package(folder)

    def bound_name(self, path: str, module: str) -> tuple[str, str]:
        package = self.locate(path, module)
        if package:
            return self._clause(package.files[0])[0], module
        return _MAJOR_VERSION.sub("", module).rpartition("/")[2].removeprefix("go-"), module

    def siblings(self, path: str) -> Sequence[str]:
        name, is_ignored = self._clause(path)
        return () if is_ignored else self._members(path.rpartition("/")[0], name, path.endswith("_test.go"))

    def choose(self, path: str, candidates: Sequence[str]) -> Sequence[str]:
        """Among per-platform variants, a file for one platform uses the variant named for that platform."""
        if self._is_usual(path):
            return list(filter(self._is_usual, candidates)) or candidates
        platform = path.removesuffix("_test.go").removesuffix(".go").rpartition("_")[2]
        return [each for each in candidates if each == path or each.endswith(f"_{platform}.go")] or candidates

    def extenders(self, path: str) -> Sequence[str]:
        return self._sources(path.rpartition("/")[0])

    def spellings(self, path: str) -> Iterable[str]:
        folder = path.rpartition("/")[0]
        mounts = (mount for module in self._modules for mount in self._mounts(module))
        return (folder or self.tree.root.name, ".", *{name for name, place in mounts if place == folder})

    def _find_folder(self, importer: str, module: str) -> str | None:
        if module.startswith("."):
            return join(importer, module)
        home = self._home(importer)
        for prefix, folder in self._mounts(home):
            if not prefix or module == prefix or module.startswith(f"{prefix}/"):
                found = join(folder, module[len(prefix) :].lstrip("/"))
                # A folder with a go.mod of its own is no part of the module around it.
                if self._sources(found) and (not prefix or self._home(found) == self._home(folder)):
                    return found
        # Before modules, a repository's import path ended in the name of its folder.
        _, named, rest = f"{module}/".partition(f"/{self.tree.root.name}/")
        return rest.rstrip("/") if named and home is None else None

    def _home(self, folder: str) -> str | None:
        return next((each for each in path_and_ancestors(folder) if each in self._modules), None)

    def _find_mounts(self, home: str | None) -> list[tuple[str, str]]:
        """Import path prefixes and their folders, as the module in the folder `home` sees them."""
        work, members = self._workspace(home)
        linked = [(self._modules[member], member) for member in members]
        replaced: dict[str, str | None] = {}
        required = {
            words[0]: words[-1] for each in members for words in self._stated(join(each, "go.mod"), "require")
        }
        for manifest in (*work, *(join(member, "go.mod") for member in members)):
            replaced = dict(self._replacements(manifest, required)) | replaced
        linked += [(name, folder) for name, folder in replaced.items() if folder is not None]
        vendor = ("", join(work[0].rpartition("/")[0] if work else home or "", "vendor"))
        # The project's other modules are the sources of the versions that it requires.
        others = [
            (name, folder)
            for folder, name in sorted(
                self._modules.items(), key=lambda each: -shared_depth(home or "", each[0])
            )
            if name not in replaced
            and not _UNBUILT.search(folder)
            and _is_related(name, self._modules.get(home or ""))
        ]
        mounts = sorted([*linked, *others], key=lambda mount: -len(mount[0]))
        return [*mounts, vendor, ("", join(home or "", "vendor"))]

    def _workspace(self, home: str | None) -> tuple[list[str], list[str]]:
        """The go.work that uses a module, if there is one, and the modules that are built together."""
        if home is None:
            return [], []
        for folder in path_and_ancestors(home):
            if self.tree.has(work := join(folder, "go.work")):
                used = [join(folder, words[0]) for words in self._stated(work, "use")]
                if home in used:
                    return [work], [each for each in dict.fromkeys((home, *used)) if each in self._modules]
                break
        return [], [home]

    def _replacements(self, manifest: str, required: dict[str, str]) -> Iterator[tuple[str, str | None]]:
        """Each replaced module and its folder; None if another module takes its place from outside."""
        for words in self._stated(manifest, "replace"):
            old, _, new = (part.split() for part in " ".join(words).partition("=>"))
            if not old or not new or (len(old) > 1 and required.get(old[0], old[1]) != old[1]):
                continue
            if new[0].startswith("."):
                yield old[0], join(manifest.rpartition("/")[0], new[0])
            else:
                folders = (folder for folder, name in self._modules.items() if name == new[0])
                yield old[0], next((folder for folder in folders if not _UNBUILT.search(folder)), None)

    def _stated(self, manifest: str, directive: str) -> list[list[str]]:
        return [words for verb, words in self._directives(manifest) if verb == directive]

    @cached_property
    def _modules(self) -> dict[str, str]:
        """The path of each module, by folder. The standard library's packages have no prefix."""
        return {
            manifest.rpartition("/")[0]: "" if words[0] == "std" else words[0]
            for manifest in self.tree.files_named("go.mod")
            for words in self._stated(manifest, "module")
        }

    def _read_directives(self, manifest: str) -> list[tuple[str, list[str]]]:
        text = re.sub(r'//.*|["`]', "", self.tree.text(manifest)).replace("\\", "/")
        lines = (
            (verb, line)
            for verb, block, one in _DIRECTIVE.findall(text)
            for line in (block or one).split("\n")
        )
        return [(verb, line.split()) for verb, line in lines if line.strip()]

    def _sources(self, folder: str) -> list[str]:
        return [path for path in self.tree.files_in(folder) if path.endswith(".go")]

    def _find_package(self, folder: str) -> Module | None:
        sources = [path for path in self._sources(folder) if not path.endswith("_test.go")]
        names = Counter(name for name, is_ignored in map(self._clause, sources) if not is_ignored)
        return Module(self._members(folder, names.most_common(1)[0][0], False), folder) if names else None

    def _find_members(self, folder: str, name: str, with_tests: bool) -> tuple[str, ...]:
        sources = (path for path in self._sources(folder) if with_tests or not path.endswith("_test.go"))
        return tuple(path for path in sources if self._clause(path) == (name, False))

    def _read_clause(self, path: str) -> tuple[str, bool]:
        """The package that a file declares, and whether every build leaves the file out."""
        header = self._header(path)
        is_hidden = path.rpartition("/")[2].startswith(("_", "."))
        return (header.split()[-1], is_hidden or bool(_IGNORED.search(header))) if header else ("", True)

    def _header(self, path: str) -> str:
        """The text up to the end of the package clause."""
        clause = _PACKAGE.match(self.tree.text(path))
        return clause[0] if clause else ""


def _is_related(module: str, own: str | None) -> bool:
    """Whether a module has the same host and owner as the importer's. If not, it is third-party code."""
    if own is None or "." not in own:
        return "." in module
    length = max(1, min(2, module.count("/"), own.count("/")))
    return module.split("/")[:length] == own.split("/")[:length]
