from lodemap.parsers.languages.runners import Runner

RUNNERS = (
    Runner(("vendor/bin/pest",), project_files=("composer.json",), project_text='"pestphp/pest"'),
    Runner(("vendor/bin/phpunit",), project_files=("composer.json",), test_path=r"Test\.php$"),
)
