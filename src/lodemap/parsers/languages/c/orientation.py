"""What a CMake project says of itself, and the commands of CMake, Meson and Autotools."""

import re
from collections.abc import Iterator

from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Fact, Landmark, Manifest, Topic

_PROJECT = r"(?im)^[ \t]*+project[ \t]*+\(\s*+([^\s()]++)([^()]*+)"


def _read_lists(manifest: Manifest) -> Iterator[Fact]:
    if project := re.search(_PROJECT, manifest.text):
        yield Fact(Topic.PACKAGES, "" if "$" in project[1] else project[1].strip('"'))
        for description in re.findall(r'\bDESCRIPTION\s++"([^"$]*+)"', project[2]):
            yield Fact(Topic.ABOUT, description)


ECOSYSTEMS = (
    Ecosystem(
        "C",
        ("c", "cpp"),
        readers={"CMakeLists.txt": _read_lists},
        builds_from_top=True,
        defaults=(
            Default("CMakeLists.txt", Topic.BUILD, "cmake -S . -B build && cmake --build build", _PROJECT),
            Default(
                "CMakeLists.txt",
                Topic.TEST,
                "ctest --test-dir build",
                r"(?im)^[ \t]*+(?:enable_testing ?\(|include ?\( ?CTest)",
            ),
            Default("meson.build", Topic.BUILD, "meson setup build && meson compile -C build"),
            Default("meson.build", Topic.TEST, "meson test -C build", r"\btest\(|subdir\('tests?'\)"),
            Default(
                "configure.ac", Topic.BUILD, "autoreconf -i && ./configure && make", beside="Makefile.am"
            ),
            Default("Makefile.am", Topic.TEST, "make check", r"(?m)^TESTS\b"),
        ),
        landmarks=(Landmark(Topic.ENTRY, defines="main"),),
        programs={Topic.TEST: "ctest|meson test", Topic.LINT: "clang-tidy|cppcheck"},
    ),
)
