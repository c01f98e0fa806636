from tests.index.resolve.marked import repository
from tests.trees import write


def uses(found):
    return {
        f"{each.path}:{each.line}": each.where or each.kind + "?" * (each.confidence == "guess")
        for each in found
    }


LINES = [
    (".env.example", "MAIL_HOST=localhost", "set"),
    ("Dockerfile", "ENV MAIL_HOST localhost", "set"),
    ("compose.yml", "environment: [MAIL_HOST=mail]", "set"),
    ("ci.yml", "env: {MAIL_HOST: mail}", "set"),
    ("pod.yaml", "- name: MAIL_HOST", "set"),
    ("a_test.go", 'func f() { t.Setenv("MAIL_HOST", "x") }', "set"),
    ("a.py", "os.environ['MAIL_HOST'] = 'x'", "set"),
    ("a.py", "patch.dict(values, {'MAIL_HOST': 'x'})", "set?"),
    ("a.py", "os.environ.get('MAIL_HOST')", "read"),
    ("a.py", "required('MAIL_HOST')", "read?"),
    ("a.ts", "connect(process.env.MAIL_HOST)", "read"),
    ("a.rb", "ENV.fetch('MAIL_HOST')", "read"),
    ("a.rs", 'fn f() { std::env::var("MAIL_HOST"); }', "read"),
    ("a.php", "<?php env('MAIL_HOST');", "read"),
    ("a.php", "<?php $_SERVER['MAIL_HOST'];", "read"),
    ("a.ts", "const { MAIL_HOST, PORT } = process.env", "read"),
    ("a.ts", "this.config.getOrThrow<string>('MAIL_HOST')", "read"),
    ("a.go", 'type C struct { Host string `envconfig:"MAIL_HOST"` }', "read"),
    ("a.rs", 'fn f() { set_var("MAIL_HOST", "x"); }', "set"),
    ("a.sh", 'ping "${MAIL_HOST:-x}"', "read"),
    ("a.properties", "mail=${MAIL_HOST:localhost}", "read"),
    ("a.py", "# os.getenv('MAIL_HOST')", "comment"),
    ("a.yml", "# MAIL_HOST=x", "comment"),
    ("README.md", "Set MAIL_HOST=x", "docs"),
]


def test_what_a_line_does_with_a_variable(root, repo):
    write(root, {f"{n}/{path}": text for n, (path, text, _) in enumerate(LINES)})
    expected = {f"{n}/{path}:1": kind for n, (path, _, kind) in enumerate(LINES)}
    assert uses(repo.references("MAIL_HOST")) == expected


def test_a_constant_with_the_name_of_its_variable_has_the_uses_of_both(root, repo):
    write(root, {"a.py": "PORT = os.getenv('PORT')\nlisten(PORT)", ".env.sample": "PORT=80"})
    assert uses(repo.references("PORT")) == {"a.py:1": "read", "a.py:2": "use", ".env.sample:1": "set"}
    write(root, {"b.py": "PORT = 1"})
    assert uses(repo.references("PORT"))[".env.sample:1"] == "set"


def test_a_nested_key_is_found_in_each_format_and_spelling(tmp_path):
    files = """
        --- application.yml
        mail:
          pool:
            max-size: 3
          notes: |
            pool:
              max-size: text
        other:
          max-size: 4
        --- application.properties
        mail.pool.maxSize=5
        --- settings.json
        {"mail": {"to": ["a", {"b": 1}],
          "pool": {"max_size": 6}}}
        --- settings.toml
        [mail.pool]
        max-size = 7
        --- Mail.java
        @ConfigurationProperties(prefix = "mail.pool")
        class Mail { @Value("${mail.pool.max-size}") int size; }
        --- compose.yml
        environment: [MAIL_POOL_MAXSIZE=8]
        """
    with repository(tmp_path, files) as repo:
        assert uses(repo.references("mail.pool.max-size")) == {
            "application.yml:3": "set",
            "application.properties:1": "set",
            "settings.json:2": "set",
            "settings.toml:2": "set",
            "Mail.java:2": "read",
            "Mail.java:1": "read?",
            "compose.yml:1": "set?",
        }
        assert uses(repo.callers("mail.pool.max-size")) == {"Mail.java:2": "read", "Mail.java:1": "read?"}


def test_the_first_part_of_a_key_may_be_the_name_of_its_file(root, repo):
    config = "<?php\nreturn [\n  'smtp' => [\n    'port' => 25,\n  ],\n];"
    write(
        root,
        {"config/mail.php": config, "config/sms.php": config, "a.php": "<?php config('mail.smtp.port');"},
    )
    assert uses(repo.references("mail.smtp.port")) == {"config/mail.php:4": "set", "a.php:1": "read"}


def test_a_key_that_is_bound_to_a_member_is_mentioned_by_its_last_part(root, repo):
    files = {"a.json": '{"mailHosts": {"max-size": 1}}', "b.py": "max_size = 2"}
    write(root, {**files, "Options.cs": "class MailHostOptions {\n  int MaxSize { get; }\n}"})
    assert uses(repo.references("mailHosts:max-size")) == {"a.json:1": "set", "Options.cs:2": "code"}


def test_a_key_on_the_line_after_its_call(root, repo):
    write(root, {"a.py": "host = os.getenv(\n    'MAIL_HOST',\n)"})
    assert uses(repo.references("MAIL_HOST")) == {"a.py:2": "read"}
