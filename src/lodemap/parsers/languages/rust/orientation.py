"""What a Cargo.toml says of its project, and Cargo's commands."""

from collections.abc import Iterator

from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Fact, Landmark, Manifest, Topic
from lodemap.parsers.manifests import list_at, table_at, text_at
from lodemap.parsers.modules import join
from lodemap.workspace import toml


def _read_manifest(manifest: Manifest) -> Iterator[Fact]:
    settings = toml.loads(manifest.text)
    if package := table_at(settings, "package"):
        yield Fact(Topic.PACKAGES, text_at(package, "name"))
    shared = text_at(settings, "workspace", "package", "description")
    yield Fact(Topic.ABOUT, text_at(package, "description") or shared)
    for program in list_at(settings, "bin"):
        if path := text_at(program, "path"):
            yield Fact(Topic.ENTRY, text_at(program, "name"), join(manifest.home, path))


def _members(manifest: Manifest) -> str:
    """In a workspace that is also a package, Cargo works on that package alone by default."""
    return " --workspace" if "\n[workspace]" in f"\n{manifest.text}" else ""


ECOSYSTEMS = (
    Ecosystem(
        "Cargo",
        ("rust",),
        readers={"Cargo.toml": _read_manifest},
        tool=_members,
        defaults=(
            Default("Cargo.toml", Topic.BUILD, "cargo build{tool}"),
            Default("Cargo.toml", Topic.TEST, "cargo test{tool}"),
            Default("Cargo.toml", Topic.LINT, "cargo clippy{tool}", weight=0.7),
            Default("Cargo.toml", Topic.FORMAT, "cargo fmt"),
            Default("Cargo.toml", Topic.RUN, "cargo run", beside="src/main.rs"),
        ),
        landmarks=(
            Landmark(Topic.ENTRY, "src/main.rs", in_package=True),
            Landmark(Topic.ENTRY, "src/bin/*.rs", in_package=True, weight=0.7),
            Landmark(Topic.ENTRY, "src/lib.rs", in_package=True, weight=0.2),
            Landmark(Topic.SETTINGS, "config.rs settings.rs config/mod.rs settings/mod.rs", weight=0.6),
        ),
        programs={
            Topic.TEST: r"cargo (?:\+\S+ )?(?:test|nextest run)",
            Topic.LINT: r"cargo (?:\+\S+ )?(?:clippy|fmt .*--check)",
            Topic.BUILD: r"cargo (?:\+\S+ )?build",
        },
    ),
)
