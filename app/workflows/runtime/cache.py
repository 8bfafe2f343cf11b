"""Results of slow work, stored under a hash of their inputs. Losing any of them costs only time."""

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
    """The path of a result. `made_from` names all that it depends on: files, versions and settings.

    A MediaFile stands for its `file_key` at this moment, so no result outlives a change to the file. Call
    this before reading the file. If the file is then replaced, the result is not stored under the new
    content's key.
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
            if stored.zip is None or stored.zip.comment != _layout_hash(path, arrays):
                return None
    except Exception:  # For a damaged file, zipfile and NumPy raise many kinds with no other common base.
        return None
    touch(path)
    return arrays


def store(path: Path, arrays: Arrays) -> None:
    with suppress(OutputError):
        # No fsync is needed, since the checksums reveal an entry that a power cut has damaged.
        with replacing(path, make_folder=True, durable=False) as partial, partial.open("wb+") as file:
            np.savez(file, allow_pickle=False, **arrays)
            with zipfile.ZipFile(file, "a") as archive:
                archive.comment = _layout_hash(path, arrays)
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
    """Count a new entry against the size limit.

    Every process appends a byte to one tally file for each `_MARK_BYTES` that it stores. The whole cache is
    scanned and trimmed only when that file grows long.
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


def _layout_hash(path: Path, arrays: Arrays) -> bytes:
    """A hash of the entry's name and its arrays' names, types and shapes.

    Zip's checksums cover only values.
    """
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
