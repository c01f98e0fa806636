import pytest

from lodemap.parsers.languages.ecosystems import Fact, task
from lodemap.parsers.orientation.common import COMMON, ecosystems_of
from lodemap.parsers.orientation.purposes import purpose_of
from lodemap.parsers.registry import declarations

ECOSYSTEMS = [*ecosystems_of(declarations()), COMMON]


def heading(fact):
    purpose = purpose_of(fact, ECOSYSTEMS)
    return purpose and purpose.topic.value


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [
        ("test", "", "Test"),
        ("run-tests", "", "Test"),
        ("test:lint", "", "Lint"),
        ("build:test", "", "Build"),
        ("check-types", "", "Lint"),
        ("format:check", "", "Lint"),
        ("lint:fix", "", "Format"),
        ("check", "go test ./...", "Test"),
        ("check", "ruff check .", "Lint"),
        ("py:types", "poetry run mypy app", "Lint"),
        ("migrate", "alembic upgrade; ruff format", None),
        ("all", "after server client", "Build"),
        ("all", "after check_permissions test", None),
        ("composer_dependencies_dev", "", "Set up"),
        ("pretest", "eslint .", None),
        ("clean-build", "", None),
        ("install-lint-tools", "", None),
        ("--test", "", None),
    ],
)
def test_a_task_is_told_by_its_name_and_then_by_what_it_runs(name, body, expected):
    assert heading(task("make", name, [body])) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("CI=1 uv run --frozen coverage run -m pytest -x", "Test"),
        ("pip install pytest", None),
        ("pytest --version", None),
        ("php vendor/bin/phpstan analyse", "Lint"),
        ("./mvnw -B verify", "Test"),
        ("mvn verify -DskipTests", "Build"),
        ("./gradlew :lint:test", "Test"),
        ("cargo +nightly fmt -- --check", "Lint"),
        ("pnpm run test:unit", "Test"),
        ("isort --check-only src", "Lint"),
        ("npm ci", None),
        ("bash scripts/lint.sh", "Lint"),
    ],
)
def test_a_command_line_is_told_by_its_program(line, expected):
    assert heading(Fact(None, line)) == expected


def test_ecosystems_name_known_languages():
    assert {name for each in ECOSYSTEMS for name in each.languages} <= declarations().keys()
