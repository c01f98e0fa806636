"""Ways in which people write a secret into a file, and secrets to put there, drawn at run time."""

import base64
import random
import string
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SLOT = "§"
LENGTHS = (16, 16, 20, 24, 32, 40, 50, 64)
_ALPHANUMERIC = string.ascii_letters + string.digits
ALPHABETS = {
    "alphanumeric": _ALPHANUMERIC,
    "letters": string.ascii_letters,
    "lower case": string.ascii_lowercase,
    "lower case and digits": string.ascii_lowercase + string.digits,
    "base32": string.ascii_uppercase + "234567",
    "hex": "0123456789abcdef",
    "base64": _ALPHANUMERIC + "+/",
    "base64url": _ALPHANUMERIC + "-_",
    "django": string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)",
    "punctuation": _ALPHANUMERIC + "!#$%&()*+,-./:;<=>?@[]^_{|}~",
    "uuid": "",
}


@dataclass(frozen=True)
class Form:
    file_name: str
    banned: str
    """The characters that the format does not let a value hold unescaped."""
    template: str


def read_forms() -> list[Form]:
    """Each line has a file name, the banned characters, and a template with ⏎ for a line break."""
    lines = Path(__file__).with_name("forms.txt").read_text("utf-8").splitlines()
    rows = (line.split(" ¦ ") for line in lines)
    return [Form(name, banned.strip(), text.replace("⏎", "\n") + "\n") for name, banned, text in rows]


def secrets_for(form: Form, count: int, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Pairs of an alphabet's name and a secret, taking the alphabets in turn."""
    names = list(ALPHABETS)
    for index in range(count):
        name = names[index % len(names)]
        if form.banned == "pem":
            body = base64.encodebytes(rng.randbytes(rng.choice((48, 120, 1200))))
            pem = b"-----BEGIN %b-----\n%b-----END %b-----\n" % (b"PRIVATE KEY", body, b"PRIVATE KEY")
            yield "pem", base64.b64encode(pem).decode()
        elif name == "uuid":
            yield name, str(uuid.UUID(int=rng.getrandbits(128), version=4))
        else:
            allowed = [character for character in ALPHABETS[name] if character not in form.banned]
            padding = rng.choice(("", "=", "==")) if name == "base64" else ""
            yield name, "".join(rng.choices(allowed, k=rng.choice(LENGTHS))) + padding


def leaks(secret: str, form: Form, shown: str) -> bool:
    """Whether any six characters in a row of the secret can still be read."""
    pieces = (secret[start : start + 6] for start in range(len(secret) - 5))
    return any(piece in shown and piece not in form.template for piece in pieces)
