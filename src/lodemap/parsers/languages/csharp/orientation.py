"""What a .NET project says of itself, and the commands of `dotnet`."""

from collections.abc import Iterator

from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Fact, Landmark, Manifest, Topic
from lodemap.parsers.manifests import load_xml


def _read_project(manifest: Manifest) -> Iterator[Fact]:
    project = load_xml(manifest.text)
    yield Fact(Topic.PACKAGES, project.findtext("{*}PropertyGroup/{*}PackageId", ""))
    yield Fact(Topic.ABOUT, project.findtext("{*}PropertyGroup/{*}Description", ""))


_SOLUTIONS = "*.sln *.slnx"

ECOSYSTEMS = (
    Ecosystem(
        ".NET",
        ("csharp", "razor"),
        readers={"*.csproj": _read_project},
        defaults=(
            Default(_SOLUTIONS, Topic.BUILD, "dotnet build {file}"),
            Default("*.csproj", Topic.BUILD, "dotnet build {file}", weight=0.5),
            Default(_SOLUTIONS, Topic.TEST, "dotnet test {file}", "(?i)test"),
            Default("*.csproj", Topic.TEST, "dotnet test {file}", r"Test\.Sdk|MSTest|xunit", weight=0.5),
            Default(_SOLUTIONS, Topic.FORMAT, "dotnet format {file}", beside=".editorconfig"),
            Default("*.csproj", Topic.RUN, "dotnet run", r"Sdk\.Web\b", weight=0.3),
            Default("*.csproj", Topic.RUN, "dotnet run", r"Aspire\.AppHost|IsAspireHost"),
        ),
        landmarks=(
            Landmark(Topic.ENTRY, "Program.cs AppHost.cs", in_package=True),
            Landmark(Topic.ENTRY, "Startup.cs MauiProgram.cs App.xaml.cs", in_package=True, weight=0.5),
            Landmark(Topic.SETTINGS, "appsettings.json"),
        ),
        programs={
            Topic.TEST: "dotnet test",
            Topic.BUILD: "dotnet build",
            Topic.LINT: "dotnet format .*--verify-no-changes",
        },
    ),
)
