from lodemap.parsers.languages.runners import Runner

RUNNERS = (Runner(("go", "test"), "./{folder}", project_files=("go.mod",)),)
