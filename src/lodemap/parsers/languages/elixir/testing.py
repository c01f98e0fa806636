from lodemap.parsers.languages.runners import Runner

RUNNERS = (Runner(("mix", "test"), project_files=("mix.exs",), test_path=r"_test\.exs$"),)
