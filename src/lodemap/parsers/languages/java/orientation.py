"""What Maven's, Gradle's and Android's files say of a project, and the commands of those tools."""

import posixpath
import re
from collections.abc import Callable, Iterator

from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Fact, Landmark, Manifest, Topic
from lodemap.parsers.manifests import load_xml

_LANGUAGES = ("java", "kotlin", "scala")
_ANDROID_NAME = "{http://schemas.android.com/apk/res/android}name"


def _wrapper(script: str, program: str) -> Callable[[Manifest], str]:
    """The project's own script that starts a tool, if it has one."""

    def find(manifest: Manifest) -> str:
        for path in manifest.nearest([script]):
            relative = posixpath.relpath(f"/{path}", f"/{manifest.home}")
            return relative if "/" in relative else f"./{relative}"
        return program

    return find


def _read_pom(manifest: Manifest) -> Iterator[Fact]:
    project = load_xml(manifest.text)
    yield Fact(Topic.PACKAGES, project.findtext("{*}artifactId", ""))
    yield Fact(Topic.ABOUT, project.findtext("{*}description", ""))


def _read_build_script(manifest: Manifest) -> Iterator[Fact]:
    """A script is a program, so only plain assignments are read."""
    yield Fact(Topic.PACKAGES, "")
    for _, description in re.findall(r"""(?m)^description\s*=?\s*(["'])([^\n$]*?)\1""", manifest.text)[:1]:
        yield Fact(Topic.ABOUT, description)


def _read_android_manifest(manifest: Manifest) -> Iterator[Fact]:
    for activity in load_xml(manifest.text).iterfind("application/activity"):
        categories = (each.get(_ANDROID_NAME) for each in activity.iterfind("intent-filter/category"))
        if "android.intent.category.LAUNCHER" in categories:
            yield Fact(Topic.ENTRY, activity.get(_ANDROID_NAME, "").lstrip("."), "launcher activity")


_SCRIPTS = "build.gradle build.gradle.kts"
_GRADLE = r"gradlew?(?: \S+)*? \S*?"

ECOSYSTEMS = (
    Ecosystem(
        "Maven",
        _LANGUAGES,
        readers={"pom.xml": _read_pom},
        tool=_wrapper("mvnw", "mvn"),
        builds_from_top=True,
        defaults=(
            Default("pom.xml", Topic.BUILD, "{tool} package"),
            Default("pom.xml", Topic.TEST, "{tool} test"),
            Default("pom.xml", Topic.LINT, "{tool} spotless:check", "spotless-maven-plugin"),
            Default("pom.xml", Topic.LINT, "{tool} checkstyle:check", "maven-checkstyle-plugin"),
            Default(
                "pom.xml", Topic.RUN, "{tool} spring-boot:run", "spring-boot-maven-plugin", beside="src/main"
            ),
        ),
        programs={
            Topic.TEST: r"mvnw?(?!.*(?:skipTests|test\.skip))(?: \S+)*? (?:test|verify)",
            Topic.BUILD: r"mvnw?(?: \S+)*? (?:package|install|verify)",
        },
    ),
    Ecosystem(
        "Gradle",
        _LANGUAGES,
        readers={_SCRIPTS: _read_build_script, "src/main/AndroidManifest.xml": _read_android_manifest},
        tool=_wrapper("gradlew", "gradle"),
        defaults=(
            Default(f"{_SCRIPTS} settings.gradle settings.gradle.kts", Topic.BUILD, "{tool} build"),
            # A multiplatform build has a test task for each target, and none that is called `test`.
            Default(_SCRIPTS, Topic.TEST, "{tool} test", r"(?si)\A(?!.*multiplatform)"),
            Default(_SCRIPTS, Topic.TEST, "{tool} check", "(?i)multiplatform"),
            Default("settings.gradle settings.gradle.kts", Topic.TEST, "{tool} check", weight=0.3),
            Default(_SCRIPTS, Topic.LINT, "{tool} spotlessCheck", "spotless"),
            Default(_SCRIPTS, Topic.LINT, "{tool} checkstyleMain", r"""["']checkstyle["']"""),
            Default(_SCRIPTS, Topic.LINT, "{tool} detekt", r"""(?:arturbosch|plugins)\.detekt(?!.*false)"""),
            Default(_SCRIPTS, Topic.LINT, "{tool} lint", r"android\.application", weight=0.7),
            Default(_SCRIPTS, Topic.RUN, "{tool} bootRun", r"""org\.springframework\.boot["'](?!.*false)"""),
        ),
        programs={
            Topic.LINT: rf"{_GRADLE}(?:lint\w*|spotlessCheck|detekt|ktlintCheck|checkstyle\w*)(?!:)",
            Topic.TEST: rf"(?!.* -x ){_GRADLE}(?:\btest\w*|Tests?|\bcheck)",
            Topic.BUILD: rf"{_GRADLE}\b(?:build|assemble\w*)",
        },
    ),
    Ecosystem(
        "JVM",
        _LANGUAGES,
        defaults=(
            Default("build.sbt", Topic.BUILD, "sbt compile"),
            Default("build.sbt", Topic.TEST, "sbt test"),
        ),
        landmarks=(
            Landmark(Topic.ENTRY, mentions="SpringBootApplication", text="@SpringBootApplication"),
            Landmark(Topic.ENTRY, defines="main", text=r"(?m)static void main\(|^fun main\(", weight=0.7),
            Landmark(
                Topic.SETTINGS,
                "application*.properties application*.yml application*.yaml application.conf",
            ),
            Landmark(Topic.SETTINGS, mentions="ConfigurationProperties ConfigMapping", weight=0.5),
            Landmark(Topic.ROUTES, "conf/routes"),
        ),
    ),
)
