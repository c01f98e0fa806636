import json

import pytest

from lodemap import BadTarget, ConfigError, NotFoundError
from tests.trees import write

SITE = ".venv/lib/python3.14/site-packages"
TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dF3hJ5"
PYTHON = {
    "web/__init__.py": "open('ran', 'w')\nfrom .errors import HTTPError as HTTPError\nfrom core import *\n",
    "web/compat.py": "class HTTPError: ...\n",
    "web/errors.py": f"from core import Base\n\n\nclass HTTPError(Base):\n    key = '{TOKEN}'\n",
    "web/views.py": "import core\n\n\nclass View(core.Base): ...\n",
    "web-1.2.dist-info/METADATA": "",
    "core.py": "class Base:\n    def describe(self):\n        return 1\n",
}
FILES = {
    "app.py": "import web as w\nimport absent\nfrom web import HTTPError\nw.Base(absent.thing, HTTPError)\n",
    "go.mod": "module x\n\nrequire github.com/acme/gin v1.9.0\n",
    "main.go": 'package main\n\nimport "github.com/acme/gin"\n\nfunc main() { gin.New() }\n',
    ".venv/pyvenv.cfg": "",
    **{f"{SITE}/{path}": text for path, text in PYTHON.items()},
    "ui/package.json": "{}",
    "ui/node_modules/@acme/kit/package.json": '{"exports": {".": {"types": "./t/i.d.ts"}}}',
    "ui/node_modules/@acme/kit/t/i.d.ts": 'export { make as create } from "./make.js";\n',
    "ui/node_modules/@acme/kit/t/make.d.ts": "export declare function make(size: number): void;\n",
    "ui/node_modules/plain/package.json": '{"main": "lib.js"}',
    "ui/node_modules/plain/lib.js": "function pad(text) {}\nmodule.exports = { pad };\n",
    "vendor/github.com/acme/gin/gin.go": "package gin\n\nfunc (c *Context) JSON() {}\nfunc New() {}\n",
    "vendor/composer/installed.json": json.dumps(
        {"packages": [{"name": "a/log", "autoload": {"psr-4": {"Log\\": "src"}}}]}
    ),
    "vendor/a/log/src/Handler/Stream.php": "<?php\nclass Stream {\n function write() {}\n}\n",
    "vendor/serde/src/lib.rs": "pub use crate::ser::Serialize;\n",
    "vendor/serde/src/ser.rs": "pub trait Serialize {}\n",
    "vendor/bundle/ruby/3.4.0/gems/activejob-8.0/lib/a/base.rb": "module ActiveJob\nclass Base\nend\nend",
}


def test_names_lead_to_the_installed_definition(root, repo):
    write(root, FILES)
    expected = {
        "web.HTTPError": f"{SITE}/web/errors.py:4",
        "HTTPError": f"{SITE}/web/errors.py:4",
        "web.compat.HTTPError": f"{SITE}/web/compat.py:1",
        "web.HTTPError.describe": f"{SITE}/core.py:2",
        "web.views.View.describe": f"{SITE}/core.py:2",
        "web/errors.py:HTTPError": f"{SITE}/web/errors.py:4",
        "w.Base": f"{SITE}/core.py:1",
        f"{SITE}/core.py:3": f"{SITE}/core.py:2",
        f"{SITE}/core.py:Base": f"{SITE}/core.py:1",
        "@acme/kit.create": "ui/node_modules/@acme/kit/t/make.d.ts:1",
        "plain.pad": "ui/node_modules/plain/lib.js:1",
        "gin.New": "vendor/github.com/acme/gin/gin.go:4",
        "github.com/acme/gin.Context.JSON": "vendor/github.com/acme/gin/gin.go:3",
        "Log\\Handler\\Stream::write": "vendor/a/log/src/Handler/Stream.php:3",
        "serde::Serialize": "vendor/serde/src/ser.rs:1",
        "ActiveJob::Base": "vendor/bundle/ruby/3.4.0/gems/activejob-8.0/lib/a/base.rb:2",
    }
    found = repo.show_many(expected)
    places = [
        each.error if isinstance(each, BadTarget) else f"{each.path}:{each.start_line}" for each in found
    ]
    assert dict(zip(expected, places, strict=True)) == expected
    assert found[0].note == "installed: web 1.2" and "aB3dE5" not in found[0].content
    assert not list(root.rglob("ran")) and ".venv" not in repo.build_context("web.HTTPError describe").text


def test_a_library_wins_over_a_loose_match_in_the_tree(root, repo):
    write(root, FILES | {"app.py": "import web\n", "tests/web/fakes.py": "class HTTPError: ...\n"})
    assert repo.show("web.HTTPError").path == f"{SITE}/web/errors.py"


def test_what_is_missing_is_named(root, repo):
    write(root, FILES)
    with pytest.raises(NotFoundError, match=r"installed web 1\.2 defines no Nope.*show .*web/__init__\.py"):
        repo.show("web.Nope")
    with pytest.raises(NotFoundError, match=r"from absent, whose source is not inside.*dependency_folders"):
        repo.show("absent.thing")


def test_a_long_definition_is_cut_and_gives_the_rest_as_a_target(root, repo):
    write(root, {f"{SITE}/big.py": "class Big:\n" + "".join(f"    field_{n} = {n}\n" for n in range(2000))})
    start = repo.show("big.Big")
    assert len(start.content) < 12_000
    assert repo.show(start.note.rpartition(" ")[2]).start_line == start.end_line + 1


def test_only_the_users_own_settings_open_a_folder_outside_the_root(root, repo, tmp_path, private_home):
    outside = write(
        tmp_path / "env", {f"lib/python3.14/site-packages/{path}": t for path, t in PYTHON.items()}
    )
    site = outside / "lib/python3.14/site-packages"
    write(
        root,
        {
            "app.py": "",
            ".gitignore": "private.py\n",
            "private.py": "class Base: ...\n",
            "node_modules/a/x.key": "k",
        },
    )
    (root / ".venv").symlink_to(outside)
    (packages := root / "venv/lib/python3.14/site-packages").mkdir(parents=True)
    (packages / "web").symlink_to(site / "web")
    (packages / "core.py").symlink_to(root / "private.py")
    (root / "vendor").symlink_to(root)
    targets = ["web.HTTPError", "core.Base", f"{SITE}/core.py", f"{site}/core.py", "vendor/private.py"]
    targets += ["node_modules/../private.py", "node_modules/a/x.key"]
    assert all(isinstance(each, BadTarget) for each in repo.show_many(targets))
    setting = f"dependency_folders = ['{outside}']\n"
    write(root, {".lodemap.toml": setting})
    with pytest.raises(ConfigError, match="a repository cannot open folders outside"):
        repo.show("web.HTTPError")
    (root / ".lodemap.toml").unlink()
    write(private_home, {"config/lodemap/config.toml": setting})
    assert repo.show("web.HTTPError").path == f"{site}/web/errors.py"


def test_an_editable_install_is_read_only_where_its_source_may_be(root, repo, tmp_path, private_home):
    source = {"src/far/__init__.py": "class Far: ...\n", "flat/__init__.py": "class Flat: ...\n"}
    outside = write(tmp_path / "checkout", source)
    files = {
        "app.py": "import far.sub\nimport flat\n",
        "libs/near/__init__.py": "from .impl import Hidden as Shown\n",
        "libs/near/impl.py": "class Hidden: ...\n",
        f"{SITE}/editable.pth": f"# A comment\nimport os\n{outside}/src\n{root}/libs\n",
        f"{SITE}/__editable___flat_finder.py": f"MAPPING: dict[str, str] = {{'flat': '{outside}/flat'}}\n",
    }
    write(root, files)
    assert repo.show("near.Shown").path == "libs/near/impl.py"
    far, flat = repo.show_many(["far.Far", "flat.Flat"])
    assert "is from far, whose source is not inside the root" in far.error and "not inside" in flat.error
    write(private_home, {"config/lodemap/config.toml": f"dependency_folders = ['{outside}']\n"})
    assert [each.content for each in repo.show_many(["far.Far", "flat.Flat"])] == [
        "class Far: ...",
        "class Flat: ...",
    ]


def test_pnpm_links_lead_from_a_package_to_its_own_dependencies(root, repo):
    store = root / "node_modules/.pnpm"
    write(root, {"web/package.json": "{}"})
    write(store / "kit@1/node_modules/kit", {"index.d.ts": 'export * from "core";\n'})
    write(store / "core@2/node_modules/core", {"index.d.ts": "export declare function make(): void;\n"})
    (store / "kit@1/node_modules/core").symlink_to("../../core@2/node_modules/core")
    (root / "web/node_modules").mkdir()
    (root / "web/node_modules/kit").symlink_to(store / "kit@1/node_modules/kit")
    assert repo.show("kit.make").path == "node_modules/.pnpm/core@2/node_modules/core/index.d.ts"
