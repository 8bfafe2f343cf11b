"""Reading a file of bounded size, and writing one so that it is either whole or untouched."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from app.base.board import writing
from app.base.errors import OutputError

_ABANDONED_AFTER_SECONDS = 24 * 3600


def read_at_most(path: Path, most_bytes: int) -> bytes | None:
    """None if there is more. A pipe or a device has no size, and may have no end."""
    if path.stat().st_size > most_bytes:
        return None
    with path.open("rb") as file:
        data = file.read(most_bytes + 1)
    return data if len(data) <= most_bytes else None


def remove_abandoned(folder: Path) -> None:
    """The temporary files that a power cut left. By age, since their writer may be on another machine."""
    for partial in folder.glob(".cutaway-*.partial"):
        with suppress(OSError):
            if partial.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                partial.unlink()


@contextmanager
def replacing(path: Path, *, make_folder: bool = False, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` if the block succeeds."""
    target = path.resolve()
    partial = target.with_name(f".cutaway-{secrets.token_hex(8)}.partial")
    with writing(partial):
        try:
            if make_folder:
                target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists() and not os.access(target, os.W_OK):  # A rename would take no notice.
                raise PermissionError(errno.EACCES, "it is read-only")
            yield partial
            if durable:
                with partial.open("rb+") as written:
                    os.fsync(written.fileno())
            with suppress(OSError):
                shutil.copymode(target, partial)
            partial.replace(target)
            if durable:
                _sync(target.parent)
        except OSError as error:
            raise unwritable(path, error) from error
        finally:
            with suppress(OSError):
                partial.unlink()


def is_disk_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def unwritable(what: Path | str, error: OSError) -> OutputError:
    remedy = "Free some space, or choose another drive" if is_disk_full(error) else "Choose another place"
    return OutputError(f"Cannot write {what}: {error.strerror}. {remedy}.")


def _sync(folder: Path) -> None:
    """So that the new name, too, outlasts a power cut. Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
