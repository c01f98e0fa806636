from lodemap.parsers.languages.runners import Runner

_PYTEST = ("python", "-m", "pytest")
_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "requirements*.txt")

RUNNERS = (
    Runner(_PYTEST, project_files=("pytest.ini", "pytest.toml")),
    Runner(_PYTEST, project_files=_SETTINGS, project_text=r"\bpytest\b"),
    Runner(("python", "manage.py", "test"), "{module}", project_files=("manage.py",), project_text="django"),
    Runner(("python", "runtests.py"), "{module}", project_files=("runtests.py",), project_text="django"),
    Runner(_PYTEST),
)
