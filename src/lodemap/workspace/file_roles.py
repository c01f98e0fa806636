"""What names say about files and folders: secrets, binaries, build output, tests, docs."""

import re
from collections.abc import Collection, Mapping
from enum import IntEnum


class Role(IntEnum):
    """What a file is for. Among equal matches, a lower role comes first."""

    SOURCE = 0
    TEST = 1
    DOC = 2
    DATA = 3
    GENERATED = 4
    VENDORED = 5


# The patterns stay strings, so that a command that lists no folder compiles none of them.
_SECRET_FILE = (
    r"\.env(?![\w.-]*\.(?:example|sample|template|dist)$)(?:rc|[._-].*)?|.+\.env|\.dev\.vars"
    r"|.*\.(?:pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|tfstate|tfstate\.backup)|id_(?:[rd]sa|ecdsa|ed25519)[\w-]*"
    r"|[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials)|credentials(?:\.json)?"
)
_BINARY_FILE = (
    r".*\.(?:a|avif|bin|bmp|bz2|class|db|dll|dylib|eot|exe|gif|gz|ico|jar|jpe?g|mo|mov|mp[34]|np[yz]|o|onnx|otf"
    r"|parquet|pdf|png|py[co]|safetensors|so|sqlite3?|tar|tgz|tiff?|ttf|wasm|wav|webp|whl|woff2?|xz|zip|zst)"
)
_MINIFIED_FILE = r".*[.-]min\.(?:[cm]?js|css)|.*\.(?:[cm]?[jt]s|css)\.map"
_LEFT_OUT_FILE = f"(?is)(?:({_SECRET_FILE})|({_BINARY_FILE})|({_MINIFIED_FILE}))"
_FILE_REASONS = ("", "may hold secrets", "binary", "minified")

_DEPENDENCIES = {"node_modules", "bower_components", "jspm_packages", "site-packages", "Pods", ".yarn"}
_CACHES = (
    r"__pycache__|.+\.egg-info"
    r"|\.(?:eggs|gradle|hypothesis|next|nox|nuxt|svelte-kit|terraform|tox|turbo|venv|\w+[_-]cache)"
)
_MARKERS = {
    "pyvenv.cfg": "virtual environment",
    "conda-meta": "virtual environment",
    "CACHEDIR.TAG": "build output",
    "CMakeCache.txt": "build output",
}
OUTPUT_NAMES = {"_build", "build", "coverage", "dist", "htmlcov", "obj", "out", "target"}
_MANIFEST = (
    r"package\.json|pyproject\.toml|setup\.(?:py|cfg)|conf\.py|Cargo\.toml|pom\.xml|build\.(?:gradle.*|sbt)"
    r"|CMakeLists\.txt|mix\.exs|.+\.csproj"
)
_HAND_WRITTEN = (
    r"(?i).+(?<!\.d)\.(?:py|go|rs|java|kt|scala|swift|c|cc|cpp|cs|rb|php|lua|sh|[cm]?tsx?|vue|svelte)"
)
_BUILT = (
    r"lib|(?:lib|bdist|temp)\..+|classes|[Dd]ebug|[Rr]elease|static|assets|doctrees|index\.html|lcov.+"
    r"|.*bundle\.js|.+\.(?:map|d\.ts|min\.js|o|class|jar|whl|assets\.json)"
)

_VENDORED = (
    r"(?:^|/)(?:_?vendor(?:ed)?|third[_-]?party|3rdparty|node_modules|bower_components|c?extern|externals)/"
    r"|-\d+\.\d+(?:\.\d+)?\.(?:js|css)$"
)
# Here a vendor is one of the application's own subjects, as in a shop.
_OWN_VENDOR = (
    r"(?:^|/)(?:(?:pages|routes|controllers|models|features|api)|src/main/(?:java|kotlin)(?:/[^/]+)+)/vendor/"
)
_GENERATED = (
    r"(?:^|/)(?:_*generated_*/|package-lock\.json$|pnpm-lock\.yaml$|go\.sum$)|(?:^|/)dist/.*\.(?:[cm]?js|d\.ts)$"
    r"|(?:^|/)public/(?:build|packs|bundles)/"
    r"|(?:\.lock|\.snap|\.pb\.\w+|\.pb\.gw\.go|_pb2(?:_grpc)?\.pyi?|_pb\.(?:[jt]s|d\.ts|rb)|[._]generated\.\w+"
    r"|\.gen\.(?:[jt]s|go|dart)|\.(?:g|gr|freezed)\.dart|\.(?:g|[Dd]esigner)\.cs)$"
)
_TEST_FOLDER = (
    r"(?:^|/)(?:\w+[_-]tests|[Tt]ests|tests[_-]\w+|__tests__|__mocks__|testdata|e2e|cypress|integration_test"
    r"|[\w.]+\.(?:Unit|Integration|Functional)?Tests?|[A-Z]\w*Tests|src/(?:test(?:[A-Z]\w*)?|[a-z]\w*Test))/"
    r"|^(?:test|spec|testing)/|(?:^|/)test/.*\.(?:[cm]?[jt]sx?|rb|exs|dart)$|(?:^|/)spec/.*\.rb$"
)
# Only some languages call a test a spec. In the others, a spec is a specification.
_TEST_FILE = (
    r"(?:^|/)(?:test_[^/]*(?<!\.[jt]sx)(?<!\.html)|tests\.(?:py|rs)|conftest\.py)$|(?:[._-]test|_tests|_unittest)\.\w+$"
    r"|(?:[._]spec|\.e2e-spec|\.cy)\.(?:[cm]?[jt]sx?|coffee|rb|cr|lua|exs)$"
    r"|[a-z0-9](?:Tests?\.(?:java|kt|cs|scala|swift|php|js)|Spec\.js)$"
)
# Maven and Gradle keep tests out of these folders, so a name such as `SpeedTest` means nothing there.
_MAIN_SOURCES = r"(?:^|/)src/(?:main|[a-z]+Main)/(?:java|kotlin|scala)/"
_DOC = (
    r"(?i)\.(?:md|mdx|markdown|rst|adoc)$|(?:^|/)(?:readme|changelog|changes|licen[cs]e|authors|news)(?:\.txt)?$"
    r"|(?:^|/)(?:docs?|documentation)/.*\.(?:txt|html)$"
)


def why_leave_out_file(name: str) -> str:
    match = re.fullmatch(_LEFT_OUT_FILE, name)
    return _FILE_REASONS[match.lastindex or 0] if match else ""


def why_leave_out_folder(
    name: str, contents: Collection[str], siblings: Collection[str], *, top: bool
) -> str:
    """Why a folder with no tracked file is not the project's own source, if it is not."""
    if name in _DEPENDENCIES or (name == "vendor" and "__init__.py" not in contents):
        return "untracked dependencies"
    if re.fullmatch(_CACHES, name):
        return "build output"
    if all(part in contents for part in ("HEAD", "objects", "refs")):
        return "a bare git repository"
    if _any(_HAND_WRITTEN, contents):
        return ""
    if marker := next((marker for marker in _MARKERS if marker in contents), None):
        return _MARKERS[marker]
    # A name alone proves nothing: `build` is as often a package.
    if name in OUTPUT_NAMES and (top or _any(_MANIFEST, siblings)):
        compiled = "tsconfig.json" in siblings and _any(r"(?:index|main)\.[cm]?js", contents)
        return "build output" if name == "dist" or compiled or _any(_BUILT, contents) else ""
    return ""


def _any(pattern: str, names: Collection[str]) -> bool:
    return any(map(re.compile(pattern).fullmatch, names))


def declaration(states: Mapping[Role, bool | None]) -> bytes:
    """The roles that a file is declared to have or not to have, as pairs of bytes: the role, then 1 or 0."""
    return bytes(
        byte for role, state in sorted(states.items()) if state is not None for byte in (role, state)
    )


def role_of(path: str, *, is_code: bool, says_generated: bool, declared: bytes = b"") -> Role:
    """`declared` is a `declaration`, which overrules the file's name and its header."""
    states = dict(zip(declared[::2], declared[1::2], strict=True))
    if states.get(Role.VENDORED, re.search(_VENDORED, path) and not re.search(_OWN_VENDOR, path)):
        return Role.VENDORED
    if states.get(Role.GENERATED, says_generated or re.search(_GENERATED, path)):
        return Role.GENERATED
    if re.search(_TEST_FOLDER, path) or (re.search(_TEST_FILE, path) and not re.search(_MAIN_SOURCES, path)):
        return Role.TEST
    if states.get(Role.DOC) or re.search(_DOC, path):
        return Role.DOC
    return Role.SOURCE if is_code else Role.DATA
