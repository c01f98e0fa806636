"""Module resolution as the TypeScript compiler and Node do it, with built files traced to their sources."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from lodemap.parsers.facts import Definition
from lodemap.parsers.languages.javascript.loading import read_loads, statement_condition
from lodemap.parsers.languages.javascript.projects.aliases import Aliases, Patterns
from lodemap.parsers.languages.javascript.projects.manifests import mapped
from lodemap.parsers.languages.javascript.projects.packages import Packages
from lodemap.parsers.languages.javascript.projects.tsconfig import Config, Configs
from lodemap.parsers.manifests import text_at
from lodemap.parsers.modules import Module, ModuleRules, join
from lodemap.parsers.tree import FileTree
from lodemap.parsers.uses import ImportFact

_TYPED_FIRST = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".json", ".vue", ".svelte")
_PLAIN_FIRST = (".js", ".jsx", *_TYPED_FIRST)
_SOURCES_OF = {
    ".js": (".ts", ".tsx", ".d.ts", ".js", ".jsx"),
    ".jsx": (".tsx", ".ts", ".jsx"),
    ".mjs": (".mts", ".d.mts", ".mjs"),
    ".cjs": (".cts", ".d.cts", ".cjs"),
}
_CODE_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILD_FOLDERS = re.compile(r"^(?:(?:dist|build|lib|out|esm|cjs|commonjs|types|dts)/)+")


class Rules(ModuleRules):
    def __init__(self, tree: FileTree) -> None:
        super().__init__(tree)
        packages = self._packages = Packages(tree)
        self._configs = Configs(tree, lambda folder, name: (to for _, to in packages.targets(folder, name)))
        self._aliases = Aliases(tree, packages)
        self._located = cache(self._locate)
        self._loads = cache(lambda path: read_loads(tree.text(path)))
        self._nicknames = cache(self._find_nicknames)

    def locate(self, path: str, module: str) -> Module | None:
        return self._located(path, module, 0)

    def imported_files(self, path: str, fact: ImportFact) -> Sequence[str]:
        module = self._located(path, fact.module, fact.line)
        return module.files if module else ()

    def offers(self, path: str, name: str, definition: Definition | None) -> bool:
        # A name with no keyword before it follows a comma in a list; a method is one of `module.exports`.
        starts = ("export", "module.exports", f"{name} ", f"{name}:", f"{name}=")
        return name != "default" and (
            not definition or definition.kind == "method" or definition.signature.startswith(starts)
        )

    def spellings(self, path: str) -> Iterable[str]:
        folder, _, name = path.rpartition("/")
        stem = _CODE_SUFFIX.sub("", name)
        found = [stem, stem.rpartition(".")[0] or stem]
        if stem.partition(".")[0] == "index":
            found += [folder, "."]
        for home in self._packages.around(folder):
            found += self._packages.specifiers(home)
            found += (
                ["."] if path in (self._entry(home, _TYPED_FIRST), self._entry(home, _PLAIN_FIRST)) else []
            )
        for base, patterns in (*self._all_paths, *self._aliases.everywhere(path)):
            for alias, targets in patterns.items():
                found += [each for target in targets for each in self._spelled(path, base, alias, target)]
        return found

    def _spelled(self, path: str, folder: str, alias: str, target: str) -> Iterable[str]:
        """The aliases by which a file may be imported without its own name."""
        before, star, after = target.removeprefix("./").partition("*")
        if not star:
            return [alias.partition("*")[0]] if path in self._nicknames(folder, target) else ()
        if not target.startswith("./"):
            return [alias.partition("*")[0]] if self._packages.provides(folder, before) else ()
        return path[len(before) :].split("/") if after and path.startswith(before) else ()

    def _find_nicknames(self, folder: str, target: str) -> set[str | None]:
        """The files that a target with no wildcard stands for."""
        bases = (
            [join("", target)] if target.startswith("./") else list(self._in_packages(folder, target, None))
        )
        orders = (_TYPED_FIRST, _PLAIN_FIRST)
        return {self._file(base, order) or self._entry(base, order) for base in bases for order in orders}

    @cached_property
    def _all_paths(self) -> list[tuple[str, Patterns]]:
        """Each distinct entry of `paths` in the tree. Many projects may inherit the same ones."""
        tables = (self._configs.load(each).paths or {} for each in self._configs.everywhere())
        entries = {(alias, target) for table in tables for alias in table for target in table[alias]}
        return [("", {alias: [f"./{target}"]}) for alias, target in entries]

    def _locate(self, path: str, module: str, line: int) -> Module | None:
        """`line` tells apart the imports of one module by one file; 0 means the first."""
        # A bundler takes its options from a query after the path, and webpack its loaders from before it.
        specifier = module.rpartition("!")[2].partition("?")[0]
        # To a JavaScript file, the code beside a declaration file matters more than the declarations.
        suffixes = _PLAIN_FIRST if path.endswith(tuple(_SOURCES_OF)) else _TYPED_FIRST
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        variants = self._configs.governing(path)[0].module_suffixes or ("",)
        for base in self._bases(path, specifier, line):
            files = (self._file(base, suffixes, variant) for variant in variants if not is_folder)
            if file := next(filter(None, files), None) or self._entry(base, suffixes, variants):
                return Module((file,))
        return None

    def _bases(self, path: str, specifier: str, line: int) -> Iterator[str]:
        """The paths that a specifier may mean, before a suffix or an index file is added."""
        folder = posixpath.dirname(path)
        configs = self._configs.governing(path)
        if specifier.partition("/")[0] in (".", ".."):
            yield (base := join(folder, specifier))
            roots = configs[0].root_dirs
            for rest in (base[len(root) :] for root in roots if not root or base.startswith(f"{root}/")):
                yield from (join(root, rest.lstrip("/")) for root in roots)
            return
        for config in configs:
            yield from (targets := [join("", each) for each in mapped(config.paths or {}, specifier)])
            if not targets and config.base_url is not None:
                yield join(config.base_url, specifier)
        for home, patterns in self._aliases.around(path):
            for target in mapped(patterns, specifier):
                yield from (
                    [join("", target)] if target.startswith("./") else self._in_packages(home, target, None)
                )
        if self._packages.provides(folder, specifier):
            yield from self._in_packages(
                folder, specifier, self._conditions(path, specifier, line, configs[0])
            )

    def _conditions(self, path: str, specifier: str, line: int, config: Config) -> set[str]:
        """The keys of `exports` and `imports` that apply to an import."""
        how = next((how for at, how in self._loads(path).get(specifier, ()) if at >= line), "statement")
        if how == "statement":
            own = next(iter(self._packages.around(posixpath.dirname(path))), "")
            how = statement_condition(path, config, text_at(self._packages.manifest(own), "type"))
        active = {"default", how, *config.conditions}
        if config.resolution != "bundler" and config.module != "preserve":
            active.add("node")
        if not path.endswith(tuple(_SOURCES_OF)):
            return active | {"types"}
        return active | {"module-sync"} if "node" in active else active

    def _in_packages(self, folder: str, specifier: str, active: set[str] | None) -> Iterator[str]:
        # The compiler's choice may not be in the tree before a build. Other conditions lead to the source.
        for conditions in (active, None):
            targets = list(self._packages.targets(folder, specifier, conditions))
            yield from (target for _, target in targets)
            yield from (source for home, target in targets for source in self._sources_of(home, target))
        yield from (join(home, "src", target[len(home) :].lstrip("/")) for home, target in targets)

    def _sources_of(self, home: str, built: str) -> Iterator[str]:
        """Where the source of a package's entry point is, if that is the output of a build."""
        stem = _CODE_SUFFIX.sub("", built)
        for config in map(self._configs.load, self._configs.all_in(home)):
            for output in (config.declaration_dir, config.out_dir):
                if output and stem.startswith(f"{output}/"):
                    roots = (join(home, "src"), home) if config.root_dir is None else (config.root_dir,)
                    yield from (join(root, stem[len(output) + 1 :]) for root in roots)
        inner = stem[len(home) :].lstrip("/")
        if _BUILD_FOLDERS.match(inner):
            yield join(home, "src", _BUILD_FOLDERS.sub("", inner).removeprefix("src/"))

    def _file(self, base: str, suffixes: tuple[str, ...], variant: str = "") -> str | None:
        """`variant` is one of `moduleSuffixes`, such as `.ios`."""
        stem, dot, extension = base.rpartition(".")
        sources = [stem + variant + suffix for suffix in _SOURCES_OF.get(dot + extension, ())]
        exact = [] if variant else [base]
        candidates = [*exact, *sources] if suffixes is _PLAIN_FIRST else [*sources, *exact]
        completed = (base + variant + suffix for suffix in suffixes)
        return next(filter(self.tree.has, [*candidates, *completed, f"{stem}.d.{extension}.ts"]), None)

    def _entry(self, folder: str, suffixes: tuple[str, ...], variants: Sequence[str] = ("",)) -> str | None:
        entries = self._packages.entries(folder, suffixes is _TYPED_FIRST)
        bases = (*entries, *(join(each, "index") for each in (*entries, folder)))
        return next(
            filter(None, (self._file(base, suffixes, each) for base in bases for each in variants)), None
        )
