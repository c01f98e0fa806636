"""Imports follow the settings of each language's build tools."""

import json

import pytest

from tests.index.resolve.marked import check, repository

CASES = {
    "python backends": """
        --- hatch/pyproject.toml
        [tool.hatch.build.targets.wheel]
        packages = ["lib/ham"]
        sources = {
          "impl" = "eggs",
        }
        --- hatch/lib/ham/__init__.py
        --- hatch/lib/unlisted/__init__.py
        --- hatch/impl/__init__.py
        --- tools/pyproject.toml
        [tool.setuptools]
        py-modules = ["single"]
        package-dir = {"acme.billing" = "code"}
        --- tools/single.py
        --- tools/script.py
        --- tools/code/__init__.py
        --- tools/code/tax.py
        --- poetry/pyproject.toml
        [tool.poetry]
        packages = [{include = "verse", from = "lib"}]
        --- poetry/lib/verse/__init__.py
        --- flit/pyproject.toml
        [project]
        name = "Tiny-Mod"
        --- flit/tiny_mod.py
        --- uv/pyproject.toml
        tool.uv.build-backend.module-root = "py"
        --- uv/py/violet/__init__.py
        --- cfg/setup.cfg
        [options]
        package_dir =
            = lib
            other = elsewhere
        --- cfg/lib/conf/__init__.py
        --- cfg/elsewhere/__init__.py
        --- old/setup.py
        FOLDERS = {"ancient": "source"}
        setuptools.setup(package_dir=FOLDERS)
        --- old/source/__init__.py
        --- app/main.py
        import ham                      # imports hatch/lib/ham/__init__.py
        import eggs                     # imports hatch/impl/__init__.py
        import unlisted                 # imports nothing
        import single                   # imports tools/single.py
        import script                   # imports nothing
        from acme.billing import tax    # imports tools/code/tax.py
        import verse                    # imports poetry/lib/verse/__init__.py
        import tiny_mod                 # imports flit/tiny_mod.py
        import violet                   # imports uv/py/violet/__init__.py
        import conf                     # imports cfg/lib/conf/__init__.py
        import other                    # imports cfg/elsewhere/__init__.py
        import ancient                  # imports old/source/__init__.py
        """,
    "a python dependency comes before a namesake": """
        --- a/pyproject.toml
        --- a/src/common/__init__.py
        --- b/pyproject.toml
        project.name = "shop.common"
        --- b/src/common/__init__.py
        --- c/pyproject.toml
        project.dependencies = ["shop-common>=1"]
        --- c/main.py
        import common   # imports b/src/common/__init__.py
        """,
    "cargo targets and patches": """
        --- Cargo.toml
        [package]
        name = "shop"
        edition = "2024"
        [[bin]]
        name = "admin"
        path = "src/admin.rs"
        [dependencies]
        tax = {
          git = "https://example.com/tax.git",
        }
        [patch."https://example.com/tax"]
        tax = { path = "tax" }
        --- src/lib.rs
        pub fn start() {}
        --- src/admin.rs
        mod flags;
        fn start() {}
        --- src/flags.rs
        fn read() {
            crate::start();   // calls src/admin.rs:start
            tax::rate();      // calls tax/src/lib.rs:rate
        }
        --- tests/smoke.rs
        mod common;
        fn run() {
            common::prepare();   // calls tests/common/mod.rs:prepare
        }
        --- tests/common/mod.rs
        pub fn prepare() {}
        --- tests/smoke/common.rs
        pub fn prepare() {}
        --- tax/Cargo.toml
        package = { name = "tax", edition = "2024" }
        --- tax/src/lib.rs
        pub fn rate() {}
        """,
    "go modules that the build does not use": """
        --- go.mod
        module example.com/shop/app
        require example.com/shop/pinned v1.2.0
        replace (
            example.com/shop/pinned v1.0.0 => ./old
            example.com/shop/moved => example.org/fork v1.0.0
        )
        --- main.go
        package main
        import "example.com/shop/fixture"    // imports nothing
        import "example.org/yaml"            // imports nothing
        import "example.com/shop/pinned"     // imports nothing
        import "example.com/shop/moved"      // imports nothing
        import "example.com/shop/app/inner"  // imports nothing
        import "example.com/shop/app/cart"   // imports cart/cart.go
        --- cart/cart.go
        package cart
        --- cart/_draft.go
        package cart
        --- testdata/go.mod
        module example.com/shop/fixture
        --- testdata/a.go
        package fixture
        --- copies/go.mod
        module example.org/yaml
        --- copies/a.go
        package yaml
        --- old/a.go
        package pinned
        --- moved/go.mod
        module example.com/shop/moved
        --- moved/a.go
        package moved
        --- inner/go.mod
        module example.net/inner
        --- inner/a.go
        package inner
        """,
    "compile_flags.txt": """
        --- compile_flags.txt
        -I
        second
        --- main.c
        #include <port.h>   // imports second/port.h
        --- first/port.h
        --- second/port.h
        """,
    "psr-0": """
        --- composer.json
        {"autoload": {"psr-0": {"Shop_": "lib/"}}}
        --- index.php
        <?php
        use Shop_Cart_Item;   // imports lib/Shop/Cart/Item.php
        --- lib/Shop/Cart/Item.php
        <?php class Shop_Cart_Item {}
        """,
    "the load path of ruby": """
        --- Gemfile
        gem "tax", path: "local/tax"
        --- .rspec
        -I helpers
        --- config/application.rb
        --- bin/run.rb
        $LOAD_PATH.unshift File.expand_path("../extra", __dir__)
        require "tax"                            # imports local/tax/lib/tax.rb
        require "fake"                           # imports helpers/fake.rb
        require "more"                           # imports extra/more.rb
        require Rails.root.join("tasks/clean")   # imports tasks/clean.rb
        --- local/tax/lib/tax.rb
        --- helpers/fake.rb
        --- extra/more.rb
        --- tasks/clean.rb
        """,
    "members that the compiler generates": """
        --- Main.java
        import static shop.Size.valueOf;   // imports Size.java
        import shop.Missing;               // imports nothing
        --- Size.java
        package shop;
        public enum Size { SMALL }
        """,
    "c# namespaces that are used without a name": """
        --- Usings.cs
        global using Shop.Money;   // imports Coin.cs
        --- Page.cs
        using Shop.Text;           // imports Casing.cs
        class Page { string Title(string name) => name.Shout(); }
        --- Coin.cs
        namespace Shop.Money;
        class Coin {}
        --- Casing.cs
        namespace Shop.Text;
        static class Casing { public static string Shout(this string text) => text; }
        --- Padding.cs
        namespace Shop.Text;
        static class Padding { public static string Pad(this string text) => text; }
        """,
}


@pytest.mark.parametrize("name", CASES)
def test_imports(tmp_path, name):
    check(tmp_path, CASES[name])


def test_a_package_declaration_is_no_outside_import(tmp_path):
    with repository(tmp_path, "--- A.java\npackage shop;\nimport java.util.*;\nclass A {}\n") as repo:
        assert [each.module for each in repo.imports("A.java")] == ["java.util"]


def test_response_files_are_read_from_an_ignored_build_folder(tmp_path):
    entry = {"directory": "/old/build", "file": "../main.c", "command": "cc @flags.rsp -c ../main.c"}
    check(
        tmp_path,
        f"""
        --- .gitignore
        build/
        --- build/compile_commands.json
        {json.dumps([entry])}
        --- build/flags.rsp
        -O2 @more.rsp @missing.rsp @../../outside.rsp
        --- build/more.rsp
        -I"../second" @flags.rsp
        --- main.c
        #include <port.h>   // imports second/port.h
        --- first/port.h
        --- second/port.h
        """,
    )
