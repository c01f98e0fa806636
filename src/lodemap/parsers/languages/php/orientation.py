"""What a composer.json says of its project, and the commands of PHP's tools."""

import shlex
from collections.abc import Iterator

from lodemap.parsers.jsonc import read_jsonc
from lodemap.parsers.languages.ecosystems import Default, Ecosystem, Fact, Landmark, Manifest, Topic, task
from lodemap.parsers.manifests import table_at, text_at, texts_at
from lodemap.parsers.modules import join


def _read_package(manifest: Manifest) -> Iterator[Fact]:
    package = read_jsonc(manifest.text)
    yield Fact(Topic.PACKAGES, text_at(package, "name"))
    yield Fact(Topic.ABOUT, text_at(package, "description"))
    for program in texts_at(package, "bin"):
        yield Fact(Topic.ENTRY, join(manifest.home, program))
    # Composer's own commands of these names hide the scripts.
    for name in (each for each in table_at(package, "scripts") if each not in ("init", "run")):
        yield task("composer", name, texts_at(package, "scripts", name))


def _programs(manifest: Manifest) -> str:
    """The folder in which Composer installs programs."""
    package = join(manifest.home, "composer.json")
    config = table_at(read_jsonc(manifest.tree.text(package)), "config") if manifest.tree.has(package) else {}
    folder = text_at(config, "bin-dir") or f"{text_at(config, 'vendor-dir') or 'vendor'}/bin"
    return shlex.quote(f"{join('', folder)}/")


ECOSYSTEMS = (
    Ecosystem(
        "Composer",
        ("php", "blade"),
        readers={"composer.json": _read_package},
        tool=_programs,
        defaults=(
            Default("composer.json", Topic.SETUP, "composer install"),
            Default("composer.json", Topic.TEST, "{tool}pest", '"pestphp/pest"'),
            Default("phpunit.xml phpunit.xml.dist phpunit.dist.xml", Topic.TEST, "{tool}phpunit", weight=0.9),
            Default("phpstan.neon phpstan.neon.dist phpstan.dist.neon", Topic.LINT, "{tool}phpstan analyse"),
            Default("psalm.xml psalm.xml.dist", Topic.LINT, "{tool}psalm"),
            Default("phpcs.xml phpcs.xml.dist", Topic.LINT, "{tool}phpcs"),
            Default("composer.json", Topic.FORMAT, "{tool}php-cs-fixer fix", '"friendsofphp/php-cs-fixer"'),
            Default("composer.json", Topic.FORMAT, "{tool}pint", '"laravel/pint"'),
            Default("artisan", Topic.RUN, "php artisan serve"),
        ),
        landmarks=(
            Landmark(Topic.ROUTES, "index.php", text=r"""->(?:get|post)\(\s*["']/"""),
            Landmark(Topic.ENTRY, "public/index.php web/index.php web/app.php index.php", in_package=True),
            Landmark(
                Topic.ENTRY, "artisan bin/console bootstrap/app.php app.php", in_package=True, weight=0.8
            ),
            Landmark(Topic.ROUTES, "routes.php config/routes.yaml config/routes/*.yaml config/routing.yml"),
            Landmark(
                Topic.SETTINGS,
                "config/*.php config/packages/*.yaml config*.php app/config/*.yml",
                in_package=True,
            ),
        ),
        programs={
            Topic.TEST: "phpunit|simple-phpunit|paratest|pest|artisan test",
            Topic.LINT: "phpstan|psalm|phpcs|php-cs-fixer .*--dry-run|pint .*--test",
            Topic.FORMAT: "php-cs-fixer fix|phpcbf|pint",
        },
        launchers="php",
        task_calls="composer (?:run(?:-script)? )?+",
    ),
)
