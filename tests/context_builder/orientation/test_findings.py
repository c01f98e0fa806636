"""What the map says of each ecosystem. The projects are the folders of one tree."""

import pytest

from tests.trees import write

PROJECTS = {
    "uv": (
        {
            "pyproject.toml": '[project]\nname = "shop"\ndescription = "Sells things"\n'
            '[project.scripts]\nshop = "shop.cli:main"\n[tool.pytest]\n[tool.ruff]\n',
            "uv.lock": "",
            "shop/app.py": "from fastapi import FastAPI\napp = FastAPI()\n",
            "shop/views.py": "from shop.app import app\n@app.get('/cart')\ndef cart(): ...\n",
            "shop/client.py": "import requests\n# get the cart\nrequests.get('/cart')\n",
            "shop/settings.py": "import os\nURL = os.environ['URL']\n",
            "examples/demo/pyproject.toml": '[project]\nname = "demo"\n',
        },
        """
        About: "Sells things" (uv/pyproject.toml)
        Packages: shop (uv/pyproject.toml)
        Entry points: `shop` (uv/pyproject.toml: shop.cli:main), uv/shop/app.py
        Routes: uv/shop/views.py
        Settings: uv/shop/settings.py
        Set up: `cd uv && uv sync` (default for uv/pyproject.toml)
        Test: `cd uv && uv run pytest` (default for uv/pyproject.toml)
        Lint: `cd uv && uv run ruff check` (default for uv/pyproject.toml)
        """,
    ),
    "web": (
        {
            "package.json": '{"name": "@a/web", "bin": "./cli.js", '
            '"scripts": {"test": "vitest", "check": "tsc"}}',
            "yarn.lock": "",
            "cli.js": "run()\n",
            "api.js": "import express from 'express'\nconst app = express()\napp.get('/a', () => 1)\n",
            "client.js": "import axios from 'axios'\naxios.get('/a', {})\n",
            "ui/package.json": '{"scripts": {"build": "vite build", "test": "echo \\"Error\\" && exit 1"}}',
            "ui/view.js": "view()\n",
            "docs/package.json": '{"name": "site", "scripts": {"dev": "astro"}}',
        },
        """
        Packages: @a/web (web/package.json), web/ui/package.json, site (web/docs/package.json)
        Entry points: `web` (web/package.json: web/cli.js)
        Routes: web/api.js
        Set up: `cd web && yarn install` (default for web/package.json)
        Build: `cd web/ui && yarn build` (web/ui/package.json: vite build)
        Test: `cd web && yarn test` (web/package.json: vitest)
        Lint: `cd web && yarn run check` (web/package.json: tsc)
        """,
    ),
    "bun": (
        {"package.json": '{"scripts": {"test": "vitest"}}', "bun.lockb": b"\0\1", "a.js": "a()\n"},
        """
        Packages: bun/package.json
        Set up: `cd bun && bun install` (default for bun/package.json)
        Test: `cd bun && bun run test` (bun/package.json: vitest)
        """,
    ),
    "go": (
        {
            "go.mod": "module example.org/x\n",
            "cmd/x/main.go": "package main\nfunc main() {}\n",
            "Makefile": "X := a:b\ndefine T\nlint:\nendef\ntest: GO = 1\n"
            "test:\n\t@echo go\n\tgo test \\\n ./...\nbuild/test.o:\n\tcc\n",
        },
        """
        Packages: example.org/x (go/go.mod)
        Entry points: go/cmd/x/main.go
        Build: `cd go && go build ./...` (default for go/go.mod)
        Test: `cd go && make test` (go/Makefile: go test ./...)
        Lint: `cd go && go vet ./...` (default for go/go.mod)
        """,
    ),
    "cargo": (
        {
            "Cargo.toml": '[workspace]\nmembers = ["a"]\n',
            "a/Cargo.toml": '[package]\nname = "a"\n',
            "a/src/main.rs": "fn main() {}\n",
            "justfile": "lint flags='': fmt\n  cargo clippy\nserve port:\n  x\n[private]\ndev:\n  x\n",
        },
        """
        Packages: cargo/a/Cargo.toml
        Entry points: cargo/a/src/main.rs
        Build: `cd cargo && cargo build --workspace` (default for cargo/Cargo.toml)
        Test: `cd cargo && cargo test --workspace` (default for cargo/Cargo.toml)
        Lint: `cd cargo && just lint` (cargo/justfile: cargo clippy)
          `cd cargo && cargo clippy --workspace` (default for cargo/Cargo.toml)
        Format: `cd cargo && cargo fmt` (default for cargo/Cargo.toml)
        Run: `cd cargo/a && cargo run` (default for cargo/a/Cargo.toml)
        """,
    ),
    "maven": (
        {
            "pom.xml": '<project xmlns="x"><parent><artifactId>p</artifactId></parent>'
            "<artifactId>pets</artifactId></project>",
            "mvnw": "#!/bin/sh\n",
            "src/main/java/com/example/App.java": "@SpringBootApplication\nclass App {}\n",
            "src/main/java/com/example/Pets.java": 'class Pets {\n  @GetMapping("/p")\n  void all() {}\n}\n',
            "src/main/resources/application.yml": "a: 1\n",
        },
        """
        Packages: pets (maven/pom.xml)
        Entry points: maven/src/main/java/com/example/App.java
        Routes: maven/src/main/java/com/example/Pets.java
        Settings: maven/src/main/resources/application.yml
        Build: `cd maven && ./mvnw package` (default for maven/pom.xml)
        Test: `cd maven && ./mvnw test` (default for maven/pom.xml)
        """,
    ),
    "gradle/app": (
        {"../gradlew": "#!/bin/sh\n", "build.gradle.kts": "", "Main.kt": "fun main() {}\n"},
        """
        Packages: gradle/app/build.gradle.kts
        Entry points: gradle/app/Main.kt
        Build: `cd gradle/app && ../gradlew build` (default for gradle/app/build.gradle.kts)
        Test: `cd gradle/app && ../gradlew test` (default for gradle/app/build.gradle.kts)
        """,
    ),
    "net": (
        {"My Shop.sln": "Shop.Tests", "Web/Web.csproj": "<Project/>", "Web/Program.cs": "Run();\n"},
        """
        Packages: net/Web/Web.csproj
        Entry points: net/Web/Program.cs
        Build: `cd net && dotnet build 'My Shop.sln'` (default for net/My Shop.sln)
        Test: `cd net && dotnet test 'My Shop.sln'` (default for net/My Shop.sln)
        """,
    ),
    "rails": (
        {
            "Gemfile": "gem 'rspec-rails'\n",
            "spec/a_spec.rb": "a\n",
            "config/routes.rb": "Rails.application.routes.draw do\n  get 'a', to: 'a#b'\nend\n",
            "Rakefile": "task :lint\nnamespace :db do\n  task :setup\nend\n",
            "Procfile": "release: migrate\nweb: puma\n",
        },
        """
        Packages: rails/Gemfile
        Entry points: `puma` (rails/Procfile: web)
        Routes: rails/config/routes.rb
        Set up: `cd rails && bundle install` (default for rails/Gemfile)
        Test: `cd rails && bundle exec rspec` (default for rails/Gemfile)
        Lint: `cd rails && bundle exec rake lint` (rails/Rakefile)
        """,
    ),
    "php": (
        {
            "composer.json": '{"config": {"bin-dir": "bin"}, "scripts": {"lint": ["phpcs", "psalm"]}}',
            "phpunit.xml.dist": "<phpunit/>",
            "public/index.php": "<?php run();\n",
        },
        """
        Packages: php/composer.json
        Entry points: php/public/index.php
        Set up: `cd php && composer install` (default for php/composer.json)
        Test: `cd php && bin/phpunit` (default for php/phpunit.xml.dist)
        Lint: `cd php && composer lint` (php/composer.json: phpcs; psalm)
        """,
    ),
    "swift": (
        {"Package.swift": 'let p = Package(\n  name: "Kit", targets: [.testTarget(name: "T")])\n'},
        """
        Packages: Kit (swift/Package.swift)
        Build: `cd swift && swift build` (default for swift/Package.swift)
        Test: `cd swift && swift test` (default for swift/Package.swift)
        """,
    ),
    "dart": (
        {
            "pubspec.yaml": "name: dart\ndependencies:\n  flutter:\n    sdk: flutter\n",
            "lib/main.dart": "void main() {}\n",
            "Taskfile.yml": "tasks:\n  build:\n    cmds: [{task: gen}, flutter build]\n"
            "  test:\n    internal: true\n",
        },
        """
        Packages: dart/pubspec.yaml
        Entry points: dart/lib/main.dart
        Set up: `cd dart && flutter pub get` (default for dart/pubspec.yaml)
        Build: `cd dart && task build` (dart/Taskfile.yml: task gen; flutter build)
        Lint: `cd dart && flutter analyze` (default for dart/pubspec.yaml)
        Run: `cd dart && flutter run` (default for dart/pubspec.yaml)
        """,
    ),
    "cmake": (
        {
            "CMakeLists.txt": 'project(tool DESCRIPTION "Does it")\nenable_testing()\n',
            "main.c": "int main() { return 0; }\n",
            "Dockerfile": 'FROM a\nCMD ["old"]\nFROM b\nENTRYPOINT ["tool"]\nCMD ["a b"]\n',
            "README.md": "# Tool\n[![CI](a.svg)](b)\n\n> [!NOTE]\n> This is a thing to note.\n\n"
            "Please join our chat room today.\n\n**Tool** is a [fast](x) counter\nof words.\n",
        },
        """
        About: "Does it" (cmake/CMakeLists.txt)
          "Tool is a fast counter of words." (cmake/README.md)
        Packages: tool (cmake/CMakeLists.txt)
        Entry points: cmake/main.c, `tool 'a b'` (cmake/Dockerfile)
        Build: `cd cmake && cmake -S . -B build && cmake --build build` (default for cmake/CMakeLists.txt)
        Test: `cd cmake && ctest --test-dir build` (default for cmake/CMakeLists.txt)
        """,
    ),
}


def orientation(repo, **options):
    return repo.map(**options).text.partition("Main folders")[0].partition("Most used")[0].splitlines()[1:]


def test_each_ecosystem_is_described_from_its_own_files(root, repo):
    for folder, (files, _) in PROJECTS.items():
        write(root / folder, files)
    found = [line for folder in PROJECTS for line in orientation(repo, paths=folder)]
    assert found == [line[8:] for _, text in PROJECTS.values() for line in text.splitlines()[1:-1]]


GITHUB = """
    on: push
    jobs:
      api:
        defaults: {run: {working-directory: api}}
        env:
          API_TOKEN: ghp_0aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ
        steps:
          - run: |
              pip install pytest
              cat <<EOF
              pytest --in-a-document
              EOF
              if false; then pytest --sometimes; fi
              pytest -k ${{ matrix.name }}
              pytest -x \\
                --cov | tee log
          - run: cd ../missing && flake8
          - run: cd .. && make lint
"""
GITLAB = """
    .setup: &setup [cd api]
    types:
      before_script: [*setup]
      script: [!reference [.other], mypy .]
"""


def test_ci_gives_the_commands_that_run_as_they_stand_with_their_folders(root, repo):
    files = {".github/workflows/ci.yml": GITHUB, ".gitlab-ci.yml": GITLAB}
    write(root, {**files, "api/a.py": "a = 1\n", "Makefile": "lint:\n\truff check\n"})
    assert orientation(repo) == [
        "Test: `cd api && pytest -x --cov` (.github/workflows/ci.yml)",
        "Lint: `make lint` (Makefile: ruff check)",
        "  `cd api && mypy .` (.gitlab-ci.yml)",
    ]


def test_a_scope_keeps_the_nearest_commands_and_a_language_its_own(root, repo):
    files = {
        "pytest.ini": "",
        "core/a.py": "a = 1\n",
        "ui/package.json": '{"scripts": {"test": "jest"}}',
        "ui/src/a.js": "a()\n",
        "Makefile": "build:\n\tx\n",
    }
    write(root, files)
    build, python = "Build: `make build` (Makefile: x)", "Test: `pytest` (default for pytest.ini)"
    assert orientation(repo, paths="core") == orientation(repo, languages="python") == [build, python]
    assert orientation(repo, paths="ui/src")[-2:] == [
        build,
        "Test: `cd ui && npm test` (ui/package.json: jest)",
    ]


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"pnpm-lock.yaml": ""}, "pnpm test"),
        ({"package-lock.json": "{}", "package.json": '{"packageManager": "yarn@4"}'}, "npm test"),
        (
            {"package-lock.json": "{}", "pnpm-lock.yaml": "", "package.json": '{"packageManager": "npm@9"}'},
            "npm test",
        ),
        ({"package.json": '{"packageManager": "yarn@4"}'}, "yarn test"),
        ({"yarn.lock": "", "ui/package-lock.json": "{}"}, "npm test"),
    ],
)
def test_the_nearest_lock_file_chooses_the_package_manager(root, repo, files, command):
    write(root, {"ui/package.json": '{"scripts": {"test": "jest"}}', **files})
    assert f"Test: `cd ui && {command}` (ui/package.json: jest)" in orientation(repo)
