"""Telling files apart by what they hold, at three costs.

- An **identity** reads 16 blocks. It finds a file again, but misses a small edit that keeps the size.
- A **digest** reads every byte, once for as long as the file system shows no change to the file.
- A **content key** reads nothing, and names the file's present content in the cache. Any change gives a new
  key. Once its digest is taken, a copy gets its original's key, and so finds the original's results.
"""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

lazy import xxhash

from app.base.activity import decoding
from app.base.errors import OutputError
from app.base.files import replacing
from app.base.folders import cache_folder

_IDENTITY_BLOCKS = 16
_IDENTITY_BLOCK_BYTES = 1 << 15
# A second change within one tick of the file system's clock would leave the file's times as they were.
_FINE_TICK_SECONDS, _FAT_TICK_SECONDS = 0.02, 2


def file_identity(path: Path) -> str:
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    last_block = max(size - _IDENTITY_BLOCK_BYTES, 0)
    with path.open("rb") as file:
        for block in range(_IDENTITY_BLOCKS):
            file.seek(last_block * block // (_IDENTITY_BLOCKS - 1))
            digest.update(file.read(_IDENTITY_BLOCK_BYTES))
    return digest.hexdigest()[:32]


def file_digest(path: Path) -> str:
    state = _state(path)
    if known := _recall("digest", state):
        return known
    with decoding(path, path.stat().st_size), path.open("rb") as file:
        digest = hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
    if _state(path) == state:  # Otherwise it is still being written, and the digest is of neither content.
        key = _recall("key", digest) or state
        _remember("key", digest, key)
        _remember("key", state, key)
        _remember("digest", state, digest)
        _remember("read", file_identity(path), digest)
    return digest


def content_key(path: Path) -> str:
    try:
        state = _state(path)
    except OSError:
        return ""  # Nothing is cached under this, and opening the file says what is wrong.
    return _recall("key", state) or state


def was_read_whole(identity: str) -> bool:
    """Whether a digest was taken of a file with this identity, so that the cache may hold its results."""
    return bool(_recall("read", identity))


def holds(path: Path, identity: str, digest: str, *, read_whole: bool = True) -> bool:
    """Whether the file is there, with this content. An empty `digest` leaves it to the identity.

    Without `read_whole`, the digest counts only if it has been taken already.
    """
    try:
        if not path.is_file() or file_identity(path) != identity:
            return False
        return not digest or (file_digest(path) if read_whole else known_digest(path)) in (digest, "")
    except OSError:
        return False


def known_digest(path: Path) -> str:
    """Empty unless it has been taken since the file last changed."""
    return _recall("digest", _state(path))


def _state(path: Path) -> str:
    """Differs after any change. An editor can put the modification time back, but not the time of change."""
    status = path.stat()
    is_coarse = status.st_mtime_ns % 10**9 == 0 and status.st_ctime_ns % 10**7 == 0
    tick_seconds = _FAT_TICK_SECONDS if is_coarse else _FINE_TICK_SECONDS
    if 0 <= (age_seconds := time.time() - max(status.st_mtime, status.st_ctime)) < tick_seconds:
        time.sleep(tick_seconds - age_seconds)
        status = path.stat()
    facts = os.path.realpath(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]


def _recall(fact: str, about: str) -> str:
    with suppress(OSError, ValueError):
        value, _, checksum = (path := _record(fact, about)).read_text("ascii").partition(" ")
        if checksum == _checksum(path, value):
            os.utime(path)  # So that the cache's limit does not drop it before the results that it leads to.
            return value
    return ""


def _remember(fact: str, about: str, value: str) -> None:
    path = _record(fact, about)
    with suppress(OutputError), replacing(path, make_folder=True, durable=False) as partial:
        partial.write_text(f"{value} {_checksum(path, value)}", "ascii")


def _record(fact: str, about: str) -> Path:
    return cache_folder() / "contents" / f"{hashlib.sha256(ascii(about).encode()).hexdigest()[:32]}.{fact}"


def _checksum(path: Path, value: str) -> str:
    return hashlib.sha256(f"{path.name} {value}".encode()).hexdigest()[:16]
