from lodemap.parsers.languages.runners import Runner

RUNNERS = (
    Runner(
        ("mvn", "test"), "{stem}", separator=",", prefix="-Dtest=", wrapper="mvnw", project_files=("pom.xml",)
    ),
    Runner(
        ("gradle", "test"),
        "{stem}",
        option="--tests",
        wrapper="gradlew",
        project_files=("build.gradle", "build.gradle.kts"),
        project_text=r"\A(?![\s\S]*\bandroid\s*\{)",
        test_path="^src/test/",
    ),
    # An Android build has a task for each variant, and its `test` takes no filter.
    Runner(
        ("gradle", "test"),
        "",
        wrapper="gradlew",
        project_files=("build.gradle", "build.gradle.kts"),
        test_path="^src/test",
    ),
)
