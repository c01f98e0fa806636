"""Serialise and compress stored values. A checksum turns any corruption into an error."""

import marshal
import threading
from compression import zstd
from typing import Any

_OPTIONS: dict[int, int] = {zstd.CompressionParameter.checksum_flag: True}


class DamagedError(Exception):
    """Stored data is not what was written."""


class _PerThread(threading.local):
    """A compressor is slow to set up, so each thread reuses one."""

    def __init__(self) -> None:
        self.compressor = zstd.ZstdCompressor(options=_OPTIONS)


_per_thread = _PerThread()


def compress(data: bytes) -> bytes:
    return _per_thread.compressor.compress(data, zstd.ZstdCompressor.FLUSH_FRAME)


def decompress(blob: bytes) -> bytes:
    try:
        return zstd.decompress(blob)
    except (zstd.ZstdError, TypeError, MemoryError) as error:
        raise DamagedError(str(error)) from error


def pack(value: Any) -> bytes:
    return compress(marshal.dumps(value, 4))


def unpack(blob: bytes) -> Any:
    return marshal.loads(decompress(blob))
