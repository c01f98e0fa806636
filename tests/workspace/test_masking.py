import base64
import random
import re
import string

import pytest

from bench.secrets.forms import SLOT, leaks, read_forms, secrets_for
from lodemap.parsers.registry import declaration_of, language_of
from lodemap.workspace.masking import mask
from tests.trees import skipped, write

RANDOM = "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=80))
KEY_LINES = [
    base64.b64encode(random.Random(n).randbytes(size)).decode() for n, size in enumerate([48, 48, 5])
]
BEGIN, END = (f"-----{edge} RSA PRIVATE KEY-----" for edge in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ('a = "{}"', "ghp_" + RANDOM[:36]),
        ('a = "{}"', "ghp_" + "a" * 36),
        ("größe = '{}'  # ✓", "AKIA" + RANDOM[:16].upper()),
        ('log = "\\x1b[1;31m{}\\x1b[0m"', "ghp_" + RANDOM[:36]),
        ('body = "the key is\\n{}"', "npm_" + RANDOM[:36]),
        ("key: {}", "sk-proj-" + RANDOM),
        ("t = `{}`", "xoxb-1234567890-" + RANDOM[:24]),
        ("{}", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + RANDOM[:43]),
        ('url = "postgres://admin:{}@db.example.org/x"', "hunter2"),
        ('url = "redis://:{}@localhost"', "p@ss$word"),
        ('{{"Default": "Server=db,1433;User Id=sa;Password={};Encrypt=true"}}', "@prettyLongPhrase1234"),
        ("url=jdbc:mysql://db/shop?user=app&password={}&ssl=true", "hunter2"),
        ('headers = {{"Authorization": "Bearer {}"}}', RANDOM[:40]),
        ('AWS_SECRET_ACCESS_KEY = "{}"', RANDOM[:20] + "/" + RANDOM[20:39]),
        ('{{"apiKey": "{}"}}', "9f86d081884c7d659a2feaa0c55ad015"),
        ("export API_TOKEN={}\nls", RANDOM[:32]),
    ],
)
def test_a_secret_is_masked_and_nothing_else(template, secret):
    assert mask(template.format(secret)) == template.format("***")


@pytest.mark.parametrize(
    "layout",
    [
        lambda lines: 'KEY = """' + "\n".join(lines) + '"""',
        lambda lines: '{"private_key": "' + "\\n".join(lines) + '\\n"}',
        lambda lines: "key = " + " +\n    ".join(f'"{line}\\n"' for line in lines) + ";",
        lambda lines: "key = (\n" + "\n".join(f'    b"{line}\\n"' for line in lines) + "\n)",
        lambda lines: "\n".join(f"# {line}" for line in lines),
    ],
)
def test_a_private_key_is_masked_line_for_line(layout):
    after = "\ndef a_function_with_a_long_name(): ...\n"
    assert mask(layout([BEGIN, *KEY_LINES, END]) + after) == layout([BEGIN, "***", "***", "***", END]) + after


@pytest.mark.parametrize(
    "code",
    [
        'url = f"postgres://{user}:{password}@{host}/db"',
        'url = "https://%s:%s@%s" % parts',
        'text = $"Server={host};Password={secret};" + "Host=db;Pwd=" + chosen',
        "host=find_host();password=read_password()",
        "url = `https://${user}:${token}@example.org`",
        'see = "http://localhost:8000/users/@me"',
        'token = "django.contrib.auth.tokens.PasswordResetTokenGenerator"',
        'password = "must-be-at-least-8-characters"',
        "token=self_generated_base64_token_value\n",
        "task-runner-with-a-very-long-name-that-goes-on-and-on",
        'digest = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822c"',
        f'if text.startswith("{BEGIN}"):\n    return parse_private_key_material(text)\nend = "{END}"',
        "page one\n\x0c\npage\ttwo",
    ],
)
def test_ordinary_code_is_untouched(code):
    assert mask(code) == code


@pytest.mark.parametrize("form", read_forms(), ids=lambda form: f"{form.file_name} {form.template[:30]}")
def test_generated_secrets_are_masked_in_each_form(form):
    language = language_of(form.file_name)
    secrets = [secret for _, secret in secrets_for(form, 55, random.Random(form.template))]
    shown = {
        secret: mask(form.template.replace(SLOT, secret), declaration_of(language).literals)
        for secret in secrets
    }
    assert sum(leaks(secret, form, text) for secret, text in shown.items()) <= 1
    assert shown[secrets[0]] == form.template.replace(SLOT, "***")


@pytest.mark.parametrize("form", read_forms(), ids=lambda form: f"{form.file_name} {form.template[:30]}")
def test_ordinary_values_stay_in_each_form(form):
    values = ["${DATABASE_PASSWORD}", "$DEPLOY_TOKEN_V2", "{{vault_db_password}}", "<your-api-key-here>"]
    is_surely_a_password = re.search(f"(?i){SLOT}.*@|[;&]password={SLOT}", form.template, re.DOTALL)
    if not is_surely_a_password:
        values += ["AWS_SECRET_ACCESS_KEY", "auth.password.reset_title", "/run/secrets/db_password"]
        values += ["https://example.org/oauth2/token", "Wachtwoordbevestiging", "Ed25519VerificationKey2020"]
    for value in values:
        text = form.template.replace(SLOT, value)
        assert mask(text, declaration_of(language_of(form.file_name)).literals) == text


@pytest.mark.parametrize(
    ("language", "template"),
    [
        ("typescript", "interface Signer {{\n  privateKey: {}\n}}"),
        ("python", "token={}\n"),
        ("python", 'url = "?token="+{}+"&page=1"'),
        ("go", "const hashKey = {}"),
        ("java", 'log("password: " + {});'),
        ("javascript", "const secret = `${{{}}}`;"),
        ("python", f'head = "{BEGIN}"\n{{}}(raw)\n'),
        ("python", f'pem = "{BEGIN}\\n" + {{}} + "\\n{END}"'),
    ],
)
@pytest.mark.parametrize(
    "name", ["body", "normalizePrivateKey", "Ed25519VerificationKey2020", "x509CertDerB64Url"]
)
def test_names_in_code_are_never_masked(language, template, name):
    assert mask(template.format(name), declaration_of(language).literals) == template.format(name)


def test_code_stays_even_if_it_looks_generated():
    name = "a" + RANDOM[:24]
    assert (
        mask(f"token = {name}  # token = {name}", declaration_of("python").literals)
        == f"token = {name}  # token = ***"
    )


def test_an_interpolation_beside_a_secret_stays():
    assert (
        mask(f'token = f"{{prefix}}{RANDOM[:24]}"', declaration_of("python").literals)
        == 'token = f"{prefix}***"'
    )


@pytest.mark.parametrize(
    "piece", ["token=", 'key="\\', "://a:@", BEGIN, "password:\n", "@//", '"secret",\n', "/*key='", "eyJ."]
)
def test_repetitive_text_is_masked_to_the_end(piece):
    text = piece * 2000 + "\n"
    assert mask(f'{text}\ntoken = "{RANDOM[:24]}"').endswith('token = "***"')


def test_masking_never_moves_a_line():
    rng = random.Random(0)
    pieces = [
        BEGIN,
        END,
        *KEY_LINES,
        "\n",
        "\\n",
        '"',
        "é",
        "://u:",
        "@h",
        "token=",
        "ghp_",
        "\x1b",
        "\x85",
        " ",
    ]
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=12))
        assert mask(text).count("\n") == text.count("\n")


def test_no_output_or_cache_file_holds_a_secret_or_an_escape(root, repo, private_home):
    token = "ghp_" + RANDOM[:36]
    source = f'def login(token="{token}"):\n    """Sign in \x1b]0;x\x07 with {token}."""\n'
    write(root, {"a.py": source, ".env": "A=b", "prod.env": "A=b", "tls/site.key": "x", ".env.example": "A="})
    seen = repr(
        [repo.show("login"), repo.search_symbols("login"), repo.build_context("login"), repo.grep("ghp_")]
    )
    assert "***" in seen
    assert RANDOM[:36] not in seen
    assert "\\x1b" not in seen
    assert set(skipped(repo)) == {".env", "prod.env", "tls/site.key"}
    repo.close()
    stored = b"".join(file.read_bytes() for file in private_home.rglob("*") if file.is_file())
    assert RANDOM[:36].encode() not in stored


@pytest.mark.parametrize("between", ["", "  \n", "  # rotated yearly\n"])
@pytest.mark.parametrize("fields", [("value: {}", "name: API_TOKEN"), ("name: API_TOKEN", "value: {}")])
def test_a_name_and_its_value_may_stand_apart_in_either_order(fields, between):
    template = f"- {fields[0]}\n{between}  {fields[1]}\n"
    assert mask(template.format("h7Gk2Pq9ZxW4mB8vRt3Y"), declaration_of("yaml").literals) == template.format(
        "***"
    )
