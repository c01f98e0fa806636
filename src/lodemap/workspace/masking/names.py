"""What a name says about the value that it is given."""

import re
from enum import Enum, auto
from functools import lru_cache


class Hint(Enum):
    PASSWORD = auto()
    """The value is a secret, and may be short."""
    KEY = auto()
    """The value is a secret if it is long: the word has other uses too."""
    CALL = auto()
    """A function or command that takes a secret among its arguments."""


# For each hint: the endings that count in any word, as in `pgpassword`, and then those that count only alone.
_WORDS = {
    Hint.PASSWORD: ("password passwd passphrase passcode secret pass pwd pswd", "pw psw"),
    Hint.KEY: (
        "token key keybase credential auth salt",
        "cred authorization bearer basic pepper psk pat sig jwt hmac cookie sessionid "
        "dockerconfigjson identified",
    ),
    Hint.CALL: (
        "connect connection",
        "login authenticate sign encrypt decrypt cipher cipheriv fernet curl mysql mysqldump mysqladmin "
        "mariadb mongosh redis sqlcmd",
    ),
}
HINT_WORDS = sorted({word for groups in _WORDS.values() for group in groups for word in group.split()})

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LOOKALIKES = re.compile("bypass|compass|monkey|turkey|hotkey|[fp]key")
# These words anywhere in a name make a key public, or a key to a table.
_OTHER_KEYS = re.compile(
    "public|pub|pubkey|publishable|site|sitekey|cache|foreign|partition|sort|row|idempotency|routing"
)
# A name that ends with one of these tells about a secret, and does not hold it.
_ABOUT = re.compile(
    "ids?|uuid|guid|names?|url|uri|path|file|dir|ref|type|pattern|regexp?|format|chars|charset|characters"
    "|alphabet|fingerprint|thumbprint|checksum|commit|version|length|index|at"
)
# `KEY_RESULT` names a field. With one of these words after it, `KEY` is still a secret.
_KEY_QUALIFIERS = re.compile("b|base|bytes|dev|hex|live|material|prod|str|string|test|value")


@lru_cache(maxsize=4096)
def hint_of(name: bytes) -> Hint | None:
    text = name.decode("ascii")
    words = _words_of(text)
    if tells_about_a_secret(name):
        return None
    last_part = _words_of(text.rpartition(".")[2])
    if last_part[:1] == ["key"] and not all(map(_KEY_QUALIFIERS.fullmatch, last_part[1:])):
        words.remove("key")
    stems = {
        stem for word in words if not _LOOKALIKES.fullmatch(word) for stem in (word, word.removesuffix("s"))
    }
    for hint, (endings, whole_words) in _WORDS.items():
        if any(stem.endswith(tuple(endings.split())) or stem in whole_words.split() for stem in stems):
            is_other_key = hint is Hint.KEY and any(map(_OTHER_KEYS.fullmatch, words))
            return None if is_other_key else hint
    return None


def tells_about_a_secret(name: bytes) -> bool:
    words = _words_of(name.decode("ascii"))
    return bool(words and _ABOUT.fullmatch(words[-1])) and words[-2:] != ["secret", "id"]


def _words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
