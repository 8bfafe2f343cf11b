"""One log file for the window, the command line and their workers, and the part of it that is fit to share.

Whatever may hold a name, a path or a user's words goes on private lines, which `diagnostics` leaves out.
"""

import faulthandler
import os
import re
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
lazy import platform
lazy from importlib.metadata import distributions

from app.base.folders import data_folder

_MOST_BYTES = 10**6
_SHARED_LINES = 300
_PRIVATE = "  | "
_PACKAGES = frozenset({"cutaway", "av", "torch", "transformers", "huggingface_hub", "numpy", "pyside6"})
_CODE_FOLDERS = re.compile(r'(?<=File ").*[/\\](?=[^/\\]+[/\\][^/\\]+", line)')


class _LogFile:
    descriptor: int | None = None  # None until `start_log`, and if the file cannot be opened.


_LOG = _LogFile()  # One for each process, like standard error, so that any code can write to it.


def log_path() -> Path:
    return data_folder() / "cutaway.log"


def start_log(role: str) -> None:
    """Rotates the log if it is large. `logging` is not used, since it cannot rotate a shared file."""
    with suppress(OSError):
        if log_path().stat().st_size > _MOST_BYTES:
            log_path().replace(_earlier_path())
    with suppress(OSError):  # The work matters more than its log.
        data_folder().mkdir(parents=True, exist_ok=True)
        _LOG.descriptor = os.open(log_path(), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        faulthandler.enable(_LOG.descriptor)
    note(f"Started {role}")


def note(event: str, private: object = "") -> None:
    """`event` may be shared, so it holds only fixed text. Names, paths and speech belong in `private`."""
    lines = [f"{time.strftime('%Y-%m-%d %H:%M:%S')} [{os.getpid()}] {event}"]
    lines += [_PRIVATE + line for line in str(private)[:4000].splitlines()]
    if _LOG.descriptor is not None:
        with suppress(OSError):
            os.write(_LOG.descriptor, "\n".join([*lines, ""]).encode(errors="backslashreplace"))


def note_error(error: BaseException) -> None:
    """The error's type and traceback may be shared. Its message is private, since it may name a file."""
    places = traceback.walk_tb(error.__traceback__)
    trace = [f'  File "{f.f_code.co_filename}", line {line} in {f.f_code.co_name}' for f, line in places]
    note("\n".join([type(error).__name__, *trace[-12:]]), error)
    if error.__cause__:
        note_error(error.__cause__)


def diagnostics() -> str:
    """Versions and the end of the log, with no footage, file name, path or transcript."""
    installed = {(found.name or "").lower().replace("-", "_"): found for found in distributions()}
    lines = []
    for path in (_earlier_path(), log_path()):
        with suppress(OSError):
            lines += path.read_text("utf-8", "replace").splitlines()
    shared = [_CODE_FOLDERS.sub("", line) for line in lines if _PRIVATE not in line]
    return "\n".join(
        [
            f"{platform.platform()}, {os.cpu_count()} cores, Python {sys.version.split()[0]}",
            ", ".join(f"{name} {installed[name].version}" for name in sorted(_PACKAGES & set(installed))),
            *shared[-_SHARED_LINES:],
        ]
    )


def _earlier_path() -> Path:
    return log_path().with_suffix(".1.log")
