"""What a package.json says of its project, and the files that JavaScript's frameworks start from."""

import re
from collections.abc import Iterator

from lodemap.parsers.jsonc import read_jsonc
from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Fact, Landmark, Manifest, Topic, task
from lodemap.parsers.languages.javascript.projects.manifests import read_object
from lodemap.parsers.manifests import Table, table_at, text_at
from lodemap.parsers.modules import join
from lodemap.workspace.paths import name_of, path_and_ancestors

_MANAGERS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
    "pnpm-workspace.yaml": "pnpm",
}
_FOLDERS_OF_ROUTES = "app/pages/*.vue pages/*.vue server/api/*.ts src/pages/*.astro"
"""Nuxt and Astro make a route of each file."""
_USUAL_SCRIPTS = ("test", "start", "build", "lint", "dev")
_WITHOUT_RUN = {"npm": ("test", "start"), "pnpm": _USUAL_SCRIPTS, "yarn": _USUAL_SCRIPTS, "bun": ()}
"""The scripts that need no `run`. Another name may be a command of the manager's own, as `bun test` is."""


def _manager(manifest: Manifest) -> str:
    """That of the nearest lock file. The field `packageManager` chooses among several, or with none."""
    locked = [_MANAGERS[name_of(lock)] for lock in manifest.nearest(_MANAGERS)]
    if len(set(locked)) != 1:
        for folder in path_and_ancestors(manifest.home):
            field = text_at(read_object(manifest.tree, join(folder, "package.json")), "packageManager")
            if (stated := field.partition("@")[0]) in (locked or _WITHOUT_RUN):
                return stated
    return locked[0] if locked else "npm"


def _read_package(manifest: Manifest) -> Iterator[Fact]:
    package, manager = read_jsonc(manifest.text), _manager(manifest)
    yield Fact(Topic.PACKAGES, text_at(package, "name"))
    yield Fact(Topic.ABOUT, text_at(package, "description"))
    yield from _entries(manifest, package)
    for name in table_at(package, "scripts"):
        body = text_at(package, "scripts", name)
        # `npm init` writes a test script that only prints an error.
        if body and not re.fullmatch(r"echo [^&;|]*+(?:&& exit \d)?|exit \d|true", body):
            yield task(manager if name in _WITHOUT_RUN[manager] else f"{manager} run", name, [body])


def _entries(manifest: Manifest, package: Table) -> Iterator[Fact]:
    programs = table_at(package, "bin") or {text_at(package, "name").rpartition("/")[2]: package.get("bin")}
    for name in programs:
        if file := text_at(programs, name):
            yield Fact(Topic.ENTRY, name, join(manifest.home, file))
    stated = (text_at(package, key) for key in ("source", "module", "main", "exports"))
    if main := next(filter(manifest.tree.has, (join(manifest.home, each) for each in stated if each)), ""):
        yield Fact(Topic.ENTRY, main, weight=0.8)


def _read_page(manifest: Manifest) -> Iterator[Fact]:
    """Vite starts from the modules that the page beside a package.json loads."""
    for tag in re.findall(r"<script\b[^<>]*+>", manifest.text) if manifest.has("package.json") else ():
        source = re.search(r"""\bsrc=["']/?([^"']*+)""", tag)
        if source and "module" in tag and manifest.tree.has(file := join(manifest.home, source[1])):
            yield Fact(Topic.ENTRY, file)


def _read_gulpfile(manifest: Manifest) -> Iterator[Fact]:
    for stated, exported in re.findall(
        r"""(?m)^(?:gulp\.task\(["']([\w:-]++)|exports\.(\w++) =)""", manifest.text
    ):
        yield task("npx gulp", stated or exported)._replace(weight=0.7)


def _scripts(stems: str, extensions: str = "ts tsx js jsx mjs") -> str:
    return " ".join(f"{stem}.{extension}" for stem in stems.split() for extension in extensions.split())


ECOSYSTEMS = (
    Ecosystem(
        "JavaScript",
        ("javascript", "typescript", "tsx", "vue", "svelte", "astro"),
        readers={"package.json": _read_package, "index.html": _read_page, "gulpfile.js": _read_gulpfile},
        tool=_manager,
        defaults=(Default("package.json", Topic.SETUP, "{tool} install"),),
        landmarks=(
            Landmark(Topic.ENTRY, _scripts("src/main src/server server/index server"), in_package=True),
            Landmark(Topic.ENTRY, _scripts("src/index index src/app app main"), in_package=True, weight=0.7),
            Landmark(
                Topic.ENTRY,
                _scripts(
                    "src/app/layout app/layout app/_layout app/root src/pages/_app pages/_app", "tsx jsx js"
                )
                + " app/app.vue app.vue",
                in_package=True,
                weight=0.8,
            ),
            Landmark(
                Topic.ROUTES,
                mentions="createRouter createBrowserRouter Routes createFileRoute VueRouter",
                text=r"\bcreate(?:Browser)?Router\(|: Routes =|<Routes>|\b(?:createFileRoute|VueRouter)\(",
            ),
            Landmark(Topic.ROUTES, "+page.svelte +server.ts +server.js"),
            Landmark(Topic.ROUTES, _FOLDERS_OF_ROUTES, in_package=True, is_folder=True),
            Landmark(
                Topic.SETTINGS,
                _scripts(
                    "src/config server/config defaults/config config/index src/config/index src/env config"
                )
                + " src/environments/*.ts",
                in_package=True,
                weight=0.8,
            ),
            Landmark(Topic.SETTINGS, _scripts("next.config nuxt.config"), in_package=True, weight=0.7),
        ),
        programs={
            Topic.TEST: r"jest|vitest|mocha|ava|playwright test|cypress run|(?:bun|deno|ng) test|node --test",
            Topic.FORMAT: r"prettier .*(?:--write|-w)|(?:eslint|biome) .*--(?:fix|write)",
            Topic.LINT: r"eslint|oxlint|stylelint|biome (?:check|lint|ci)|prettier .*--check"
            r"|(?:vue-)?tsc .*--noEmit",
        },
        launchers=r"npx|bunx|pnpm exec|cross-env(?: \w+=\S*)*",
        task_calls=r"(?:npm|pnpm|yarn|bun) (?:run(?:-script)? )?+",
    ),
)
