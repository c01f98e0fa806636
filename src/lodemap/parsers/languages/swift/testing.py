from lodemap.parsers.languages.runners import Runner

RUNNERS = (Runner(("swift", "test"), "{stem}", option="--filter", project_files=("Package.swift",)),)
