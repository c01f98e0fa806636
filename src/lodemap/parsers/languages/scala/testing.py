from lodemap.parsers.languages.runners import Runner

RUNNERS = (Runner(("sbt",), "*.{stem}", separator=" ", prefix="testOnly ", project_files=("build.sbt",)),)
