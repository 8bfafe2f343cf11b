"""Where both of the bundle's programs start."""

import multiprocessing
import os
import runpy
import sys
from importlib import import_module
from pathlib import Path


def main() -> None:
    _restore_environment()
    multiprocessing.freeze_support()
    if sys.argv[1:3] == ["-P", "-m"]:  # Cutaway starts its own modules as if sys.executable were Python.
        module = sys.argv[3]
        del sys.argv[1:4]
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    else:
        import_module("ui.main" if Path(sys.executable).stem == "cutaway-gui" else "app.cli.main").main()


def _restore_environment() -> None:
    """A file manager that the editor starts must not load the bundle's Qt or OpenSSL.

    This process is unaffected: the loader has read its path already, and Qt has a qt.conf.
    """
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original
    # So that Cutaway's own workers set their path afresh, and do not count on inheriting it.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


if __name__ == "__main__":
    main()
