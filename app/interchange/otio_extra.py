"""Whether OpenTimelineIO is installed. It is an extra, since it has to be compiled."""

import os
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

from app.base.errors import OutputError


def require_for(path: Path) -> None:
    if path.suffix.lower() == ".otio" and not find_spec("opentimelineio"):
        raise OutputError(
            f"{path} needs OpenTimelineIO, which is not installed. Choose .xml, which Resolve reads too, "
            f"or install a C++ compiler and run: {_install_command()}"
        )


def _install_command() -> str:
    """Its build finds the system's Python unless it is told which one to build for."""
    setting = f"-DPYTHON_EXECUTABLE={sys.executable}"
    if os.name == "nt":
        return f'set "CMAKE_ARGS={setting}" && "{sys.executable}" -m pip install opentimelineio'
    return f"CMAKE_ARGS={shlex.quote(setting)} {shlex.quote(sys.executable)} -m pip install opentimelineio"
