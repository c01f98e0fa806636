from lodemap.parsers.languages.runners import Runner

RUNNERS = (
    Runner(
        ("dotnet", "test", "--filter"),
        "FullyQualifiedName~{stem}",
        separator="|",
        project_files=("*.csproj",),
    ),
)
