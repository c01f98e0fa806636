"""The ecosystem of the tools that serve any language, and the loading of the others."""

import os
from collections.abc import Iterable
from importlib import import_module

from lodemap.parsers import languages
from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Landmark, Topic
from lodemap.parsers.orientation import ci, deployment, readme, task_files
from lodemap.parsers.registry import LANGUAGES_FOLDER, declaration_of

_FORMATS = ("yml", "yaml", "toml", "json", "ini", "conf", "env", "cfg")
_SAMPLES = ("example", "sample", "dist", "default", "template")

COMMON = Ecosystem(
    "common",
    readers={
        "README.md Readme.md readme.md README.rst README.markdown README.txt README": readme.read_readme,
        "GNUmakefile Makefile makefile": task_files.read_makefile,
        "justfile Justfile .justfile": task_files.read_justfile,
        "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml": task_files.read_taskfile,
        "mise.toml .mise.toml": task_files.read_mise,
        ".github/workflows/*.yml .github/workflows/*.yaml": ci.read_github,
        ".gitlab-ci.yml .gitlab/ci/*.yml": ci.read_gitlab,
        ".circleci/config.yml": ci.read_circleci,
        ".woodpecker.yml .woodpecker.yaml .woodpecker/*.yml .drone.yml": ci.read_woodpecker,
        "docker/Dockerfile Dockerfile Containerfile": deployment.read_dockerfile,
        "Procfile": deployment.read_procfile,
    },
    defaults=(
        Default(".pre-commit-config.yaml", Topic.LINT, "pre-commit run --all-files", weight=0.6),
        Default(
            "compose.yaml compose.yml docker-compose.yaml docker-compose.yml",
            Topic.RUN,
            "docker compose up",
            weight=0.5,
        ),
    ),
    landmarks=(
        Landmark(Topic.SETTINGS, "settings.yml settings.yaml settings.toml"),
        Landmark(Topic.GUIDES, "AGENTS.md CLAUDE.md", in_package=True),
        Landmark(
            Topic.GUIDES,
            "docs/CONTRIBUTING.md .github/CONTRIBUTING.md CONTRIBUTING.* DEVELOPMENT.md development.md "
            "ARCHITECTURE.md docs/architecture.md docs/development.md",
            in_package=True,
            weight=0.9,
        ),
        Landmark(Topic.SETTINGS, " ".join(f".env.{each} *.env.{each}" for each in _SAMPLES), in_package=True),
        Landmark(
            Topic.SETTINGS,
            " ".join(
                [
                    *(f"config.{each} config/*.{each} conf/*.{each}" for each in _FORMATS),
                    *(f"config.{kind}.{each} config.{each}.{kind}" for each in _FORMATS for kind in _SAMPLES),
                    "config/*.hjson *.example.ini",
                ]
            ),
            in_package=True,
            weight=0.8,
        ),
    ),
    programs={Topic.LINT: "pre-commit run|prek run|shellcheck"},
    launchers="sudo|time|xvfb-run(?: -a)?|bash|sh",
    task_calls=r"(?:make|just|task|mise run)(?: -[js]\d*)* +|(?:\./)?(?:scripts?|bin|ci)/|\./",
)


def ecosystems_of(names: Iterable[str]) -> list[Ecosystem]:
    """The ecosystems that are declared beside the queries of some languages, by name."""
    folders = {query.partition("/")[0] for name in names for query in declaration_of(name).queries}
    found = {
        ecosystem.name: ecosystem
        for folder in folders
        if os.path.exists(os.path.join(LANGUAGES_FOLDER, folder, "orientation.py"))
        for ecosystem in import_module(f"{languages.__name__}.{folder}.orientation").ECOSYSTEMS
    }
    return [found[name] for name in sorted(found)]
