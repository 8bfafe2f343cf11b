"""Reading a file of bounded size, and writing one so that it is either whole or untouched."""

import errno
import os
import secrets
import shutil
import time
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from app.base.activity import writing
from app.base.errors import NameTakenError, OutputError

_ABANDONED_AFTER_SECONDS = 24 * 3600
_LONGEST_STEM_BYTES = 235  # With a number and a suffix, within the 255 that file systems allow.

FileState = tuple[int, int] | None


def read_at_most(path: Path, most_bytes: int) -> bytes | None:
    """None if the file is larger. The read is limited too, since a pipe or a device reports no size."""
    if path.stat().st_size > most_bytes:
        return None
    with path.open("rb") as file:
        data = file.read(most_bytes + 1)
    return data if len(data) <= most_bytes else None


def remove_abandoned(folder: Path) -> None:
    """Remove old temporary files, as a power cut leaves. Another machine may still be writing new ones."""
    for partial in folder.glob(".cutaway-*.partial"):
        with suppress(OSError):
            if partial.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                partial.unlink()


def file_state(path: Path) -> FileState:
    """The size and modification time, which change when the file is written. None if it is missing."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def free_name(wanted: Path, taken: Collection[Path] = ()) -> Path:
    """`wanted`, with a number added if a file has that name or any Cutaway is writing one that will."""

    def is_free(path: Path) -> bool:
        is_being_written = any(path.parent.glob(f"{_partial_prefix(path)}*.partial"))
        return not (os.path.lexists(path) or is_being_written or path.resolve() in taken)

    stem = wanted.stem
    while len(os.fsencode(stem)) > _LONGEST_STEM_BYTES:
        stem = stem[:-1]
    numbered = (wanted.with_stem(f"{stem} {number}" if number > 1 else stem) for number in count(1))
    return next(filter(is_free, numbered))


@contextmanager
def replacing(
    path: Path, *, make_folder: bool = False, durable: bool = True, is_output: bool = False
) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` if the block succeeds.

    An output is a file that the user asked for. Its name is reserved when the block starts. Once finished it
    is never thrown away. If someone else wrote `path` meanwhile, it is kept under another name.
    """
    target = path.resolve()
    partial = target.with_name(f"{_partial_prefix(target)}{secrets.token_hex(8)}.partial")
    state_before, obstacle = file_state(target), None
    with writing(partial):
        try:
            if make_folder:
                target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists() and not os.access(target, os.W_OK):  # A rename would ignore that.
                raise PermissionError(errno.EACCES, "it is read-only")
            if is_output:
                partial.touch()
            yield partial
            if durable:
                _flush(partial)
            with suppress(OSError):
                shutil.copymode(target, partial)
            if is_output:
                obstacle = _renamed_unless_taken(partial, target, state_before)
            else:
                partial.replace(target)
            if durable:
                _sync(target.parent)
        except OSError as error:
            raise unwritable(path, error) from error
        finally:
            if not obstacle:
                with suppress(OSError):
                    partial.unlink()
    if obstacle:
        raise NameTakenError(f"Cannot replace {path}: {obstacle}. {_keep_under_new_name(partial, target)}")


def is_disk_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def unwritable(what: Path | str, error: OSError) -> OutputError:
    remedy = "Free some space, or choose another drive" if is_disk_full(error) else "Choose another place"
    return OutputError(f"Cannot write {what}: {error.strerror}. {remedy}.")


def _partial_prefix(target: Path) -> str:
    """Shows other processes which name is being written. A digest, since the name may be too long."""
    return f".cutaway-{zlib.crc32(os.fsencode(target.name.lower())):08x}-"


def _renamed_unless_taken(partial: Path, target: Path, state_before: FileState) -> str | None:
    """None once the file is renamed. Otherwise, the reason why it could not be."""
    if file_state(target) not in (state_before, None):
        return "something else wrote it meanwhile"
    try:
        partial.replace(target)
    except OSError as error:  # Windows refuses while a player or an editor has the old file open.
        return f"another program may have it open ({error.strerror or error})"
    return None


def _keep_under_new_name(finished: Path, target: Path) -> str:
    """Keep a finished file under another name, since `target` is taken. Returns a message for the user."""
    spare = free_name(target.with_stem(f"{target.stem} new"))
    try:
        finished.rename(spare)
    except OSError:  # A virus scanner may hold the temporary file itself, which can still be read.
        try:
            with writing(spare):
                shutil.copyfile(finished, spare)
                _flush(spare)
        except OSError:
            with suppress(OSError):
                spare.unlink()
            return f"The new file is whole, at {finished}. Rename it today, or it is cleared away."
        with suppress(OSError):
            finished.unlink()
    _sync(spare.parent)
    return f"The new file is whole, and is kept as {spare}"


def _flush(path: Path) -> None:
    with path.open("rb+") as written:
        os.fsync(written.fileno())


def _sync(folder: Path) -> None:
    """So that a rename survives a power cut. This does nothing on Windows, which cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
