from lodemap.parsers.languages.runners import Runner

_CARGO = Runner(("cargo", "test"), "", project_files=("Cargo.toml",))

RUNNERS = (_CARGO._replace(argument="{stem}", option="--test", test_path=r"^tests/[^/]+\.rs$"), _CARGO)
