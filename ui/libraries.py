"""The system libraries that the window needs, and the line that installs each. Imports no Qt until asked."""

import ctypes
import importlib.util
import os
import sys
from contextlib import AbstractContextManager, chdir, nullcontext
from pathlib import Path
from typing import Any

lazy import vlc

_QT_PACKAGES = (
    "libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libpulse0 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxcb-xinerama0 "
    "libva2 libva-drm2 libgssapi-krb5-2"
)
QT_REMEDY = f"On Debian or Ubuntu: sudo apt install {_QT_PACKAGES}"
VLC_REMEDY = (
    "On Debian or Ubuntu: sudo apt install libvlc5 vlc-plugin-base vlc-plugin-video-output"
    if sys.platform == "linux"
    else "Install VLC from videolan.org."
)


def missing_for_qt() -> str:
    """The library that the loader says is missing, if any. Qt itself would abort with no useful message."""
    spec = importlib.util.find_spec("PySide6")
    if sys.platform != "linux" or not spec or not spec.origin:
        return ""
    if not os.environ.get("QT_QPA_PLATFORM", "xcb").startswith("xcb"):
        return ""
    try:
        ctypes.CDLL(str(Path(spec.origin).parent / "Qt/plugins/platforms/libqxcb.so"))
    except OSError as error:
        return str(error.__cause__ or error).partition(":")[0]
    return ""


def vlc_instance() -> Any:
    """None where libVLC or its plugins are missing."""
    try:
        # On Windows, python-vlc enters VLC's folder to load it, and stays there if that fails.
        with _working_folder_restored():
            return vlc.Instance("--quiet", "--no-video-title-show", "--no-metadata-network-access")
    # python-vlc raises each on some system, and exits if a variable of its own names a wrong path.
    except ImportError, OSError, KeyError, NameError, NotImplementedError, SystemExit:
        return None


def _working_folder_restored() -> AbstractContextManager[None]:
    try:
        return chdir(Path.cwd())
    except OSError:  # It has been deleted, so there is none to go back to.
        return nullcontext()


def report() -> None:
    """For `cutaway doctor`: a line of subject, state and remedy for each."""
    missing = missing_for_qt()
    print(f"Window\t{missing} is missing\t{QT_REMEDY}" if missing else "Window\tready")
    if vlc_instance():
        print(f"libVLC\t{vlc.libvlc_get_version().decode()}")
    else:
        print(f"libVLC\tmissing, so exports cannot be played in the window\t{VLC_REMEDY}")


if __name__ == "__main__":
    report()
