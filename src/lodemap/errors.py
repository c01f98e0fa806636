"""What lodemap raises. Each message is written for the user, and says what to try."""


class LodemapError(Exception):
    """The base of every error that lodemap raises on purpose."""


class UsageError(LodemapError, ValueError):
    """The request itself is wrong: an empty task, a negative limit, a bad pattern."""


class ConfigError(LodemapError):
    """A settings file cannot be used."""


class RootError(LodemapError):
    """The root is missing, or is not a folder that should be indexed."""


class NotFoundError(LodemapError, LookupError):
    """No indexed file or symbol has that name."""


class AmbiguousError(LodemapError, LookupError):
    """A target names several symbols; each of `candidates` is a target that names one."""

    def __init__(self, message: str, candidates: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates


class IncompleteIndexError(LodemapError):
    """A huge tree is still being indexed, and the part that is done gives no answer to trust."""


class StorageError(LodemapError):
    """The cache folder cannot be written."""


class EmbedderError(LodemapError):
    """The embedder is missing, or failed."""


class CancelledError(LodemapError):
    """The caller cancelled the work."""
