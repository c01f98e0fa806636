from lodemap.parsers.languages.runners import Runner

_ANY = Runner((), project_files=("package.json",), case_names=("describe", "it", "suite", "test"))


def _imported(module: str, *command: str) -> Runner:
    return _ANY._replace(command=command, test_text=rf"""(?:from |require\()["']{module}["']""")


def _declared(text: str, *command: str) -> Runner:
    return _ANY._replace(command=command, project_text=text)


RUNNERS = (
    _imported("@playwright/test", "npx", "playwright", "test"),
    _imported("vitest", "npx", "vitest", "run"),
    _imported("node:test", "node", "--test"),
    _imported("bun:test", "bun", "test")._replace(argument="./{path}"),
    _imported("ava", "npx", "ava"),
    _declared('"cypress"', "npx", "cypress", "run", "--spec")._replace(
        separator=",", test_path=r"\.cy\.|(?:^|/)cypress/"
    ),
    _declared('"@playwright/test"', "npx", "playwright", "test")._replace(test_path=r"(?:^|/)e2e/"),
    _declared('"ng test', "npx", "ng", "test", "--watch=false")._replace(option="--include"),
    _declared('"react-scripts test', "npx", "react-scripts", "test", "--watchAll=false"),
    _declared('"vitest[" ]', "npx", "vitest", "run"),
    _declared('"jest[" ]', "npx", "jest", "--runTestsByPath"),
    _declared('"mocha[" ]', "npx", "mocha"),
    _declared('"jasmine[" ]', "npx", "jasmine"),
    _declared('"node [^"]*--test', "node", "--test"),
    _declared(r'"test"\s*:', "npm", "test", "--"),
)
