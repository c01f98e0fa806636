"""What a go.mod says of its project, and the commands of Go's tools."""

import re
from collections.abc import Iterator

from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Fact, Landmark, Manifest, Topic


def _read_module(manifest: Manifest) -> Iterator[Fact]:
    for name in re.findall(r'(?m)^module[ \t]++"?([^\s"]++)', manifest.text)[:1]:
        yield Fact(Topic.PACKAGES, name)


ECOSYSTEMS = (
    Ecosystem(
        "Go",
        ("go",),
        readers={"go.mod": _read_module},
        defaults=(
            Default("go.mod", Topic.BUILD, "go build ./..."),
            Default("go.mod", Topic.TEST, "go test ./..."),
            Default("go.mod", Topic.LINT, "go vet ./...", weight=0.6),
            Default(".golangci.*", Topic.LINT, "golangci-lint run"),
        ),
        landmarks=(
            Landmark(Topic.ENTRY, defines="main", text=r"(?s)\A(?!.*go:build ignore).*\nfunc main\("),
            Landmark(Topic.SETTINGS, "config/config.go config/env.go", weight=0.9),
            Landmark(Topic.SETTINGS, "config.go", weight=0.5),
        ),
        programs={
            Topic.TEST: "go test|gotestsum",
            Topic.LINT: "go vet|golangci-lint run|staticcheck",
            Topic.BUILD: "go build",
        },
    ),
)
