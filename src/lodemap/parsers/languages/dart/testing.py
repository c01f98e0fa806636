from lodemap.parsers.languages.runners import Runner

_DART = Runner(("dart", "test"), project_files=("pubspec.yaml",), test_path=r"_test\.dart$")

RUNNERS = (_DART._replace(command=("flutter", "test"), project_text=r"sdk:\s*flutter"), _DART)
