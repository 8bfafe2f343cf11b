"""Results of slow work, kept by what they were made from. Losing any of it costs only time."""

import hashlib
import os
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from app.base.contents import content_key
from app.base.errors import OutputError
from app.base.files import remove_abandoned, replacing
from app.base.folders import cache_folder
from app.edit.take import MediaFile

LIMIT_BYTES = 20 * 10**9
_MARK_BYTES = 10**5
_MARKS_BETWEEN_TRIMS = 2000

Arrays = dict[str, Any]
type FileKey = tuple[object, ...]


def entry(kind: str, *made_from: object, suffix: str = ".npz") -> Path:
    """`made_from` names all that the result depends on: files, versions and settings.

    A file stands for its `file_key` at this moment, so no result outlives a change to it. Name the entry
    before reading the file: if the file is then replaced, the result is not filed under the new content.
    """
    made_from = tuple(file_key(one) if isinstance(one, MediaFile) else one for one in made_from)
    return cache_folder() / kind / (hashlib.sha256(ascii(made_from).encode()).hexdigest()[:32] + suffix)


def file_key(media: MediaFile) -> FileKey:
    """What the file holds now, and how the project reads it."""
    return content_key(media.path), *media.reading


def load(path: Path) -> Arrays | None:
    """None if the entry is missing or damaged, or is not what was stored under this name."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
            arrays = dict(stored)
            if stored.zip is None or stored.zip.comment != _seal(path, arrays):
                return None
    except Exception:  # Damage reaches zipfile and numpy in a dozen ways that share no base.
        return None
    touch(path)
    return arrays


def store(path: Path, arrays: Arrays) -> None:
    with suppress(OutputError):
        # Its checksums would show what a power cut had done, so it need not wait for the disk.
        with replacing(path, make_folder=True, durable=False) as partial, partial.open("wb+") as file:
            np.savez(file, allow_pickle=False, **arrays)
            with zipfile.ZipFile(file, "a") as archive:
                archive.comment = _seal(path, arrays)
        count(path)


def cached(path: Path, make: Callable[[], Arrays]) -> Arrays:
    arrays = load(path)
    if arrays is None:
        arrays = {name: np.asarray(values) for name, values in make().items()}
        store(path, arrays)
    return arrays


def cached_value[Value](
    path: Path,
    kind: TypeAdapter[Value],
    make: Callable[[], Value],
    *,
    store_if: Callable[[Value], bool] = lambda _: True,
) -> Value:
    """Like `cached`, for any value that `kind` can write as JSON."""
    with suppress(ValidationError):
        if stored := load(path):
            return kind.validate_json(stored["json"].tobytes())
    value = make()
    if store_if(value):
        store(path, {"json": np.frombuffer(kind.dump_json(value), np.uint8)})
    return value


def touch(path: Path) -> None:
    """Mark an entry as just used, so that it is the last to go."""
    with suppress(OSError):
        os.utime(path)


def size_bytes() -> int:
    return sum(status.st_size for _, status in _entries())


def count(path: Path) -> None:
    """Count a new entry against the limit.

    Every process adds marks to one tally, so that the whole cache is looked through only now and then.
    """
    with suppress(OSError):
        with (cache_folder() / "tally").open("ab") as tally:
            tally.write(b"|" * (path.stat().st_size // _MARK_BYTES + 1))
            if tally.tell() < _MARKS_BETWEEN_TRIMS:
                return
            tally.truncate(0)
        trim(LIMIT_BYTES - _MARKS_BETWEEN_TRIMS * _MARK_BYTES)


def trim(limit_bytes: int) -> None:
    """Remove the entries unused for longest, until the rest fit. A limit of 0 clears the cache."""
    for folder in cache_folder().glob("*/"):
        remove_abandoned(folder)
    entries = sorted(_entries(), key=lambda found: found[1].st_mtime)
    excess = sum(status.st_size for _, status in entries) - limit_bytes
    for path, status in entries:
        if excess > 0:
            with suppress(OSError):
                path.unlink()
                excess -= status.st_size


def _seal(path: Path, arrays: Arrays) -> bytes:
    """The archive's checksums cover the values. This covers which arrays there are, and whose they are."""
    layout = sorted(
        (name, array.dtype.str, array.shape) for name in arrays for array in [np.asarray(arrays[name])]
    )
    return hashlib.sha256(ascii((path.name, layout)).encode()).hexdigest().encode()


def _entries() -> list[tuple[Path, os.stat_result]]:
    """Only files named as `entry` names them: CUTAWAY_HOME may be a folder that holds other things."""
    found = []
    for path in cache_folder().glob("*/" + "[0-9a-f]" * 32 + ".*"):
        with suppress(OSError):
            found.append((path, path.stat()))
    return found
