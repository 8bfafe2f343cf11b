"""The `cutaway-gui` command."""

import argparse
import multiprocessing
import os
import signal
import sys
from pathlib import Path

lazy from PySide6.QtCore import QTimer
lazy from PySide6.QtWidgets import QApplication

from app.base.log import start_log
from ui.decoding.pool import DecoderPool
from ui.libraries import QT_REMEDY, missing_for_qt
lazy from ui.window import Window

_WARM_AFTER_MILLISECONDS = 1000  # By then the window is painted, and shows a project's first picture.


def main() -> None:
    multiprocessing.freeze_support()
    parser = argparse.ArgumentParser("cutaway-gui", description="Open the Cutaway editor.")
    parser.add_argument("paths", nargs="*", type=Path, metavar="FILE", help="footage, folders, or a project")
    paths = parser.parse_args().paths
    start_log("the window")
    os.environ.setdefault("QT_LOGGING_RULES", "qt.multimedia.*=false")
    if sys.platform == "linux":
        if os.environ.get("DISPLAY"):
            os.environ.setdefault("QT_QPA_PLATFORM", "xcb")  # VLC cannot draw into a Wayland window.
        elif not os.environ.get("WAYLAND_DISPLAY") and not os.environ.get("QT_QPA_PLATFORM"):
            parser.exit(2, "There is no display to open the editor on. In a terminal, use `cutaway auto`.\n")
    if missing := missing_for_qt():
        parser.exit(2, f"The editor needs {missing}, which is not installed.\n{QT_REMEDY}\n")

    decoders = DecoderPool()
    decoders.warm_up()

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Unsaved edits are offered back at the next start.
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Cutaway")
    application.setDesktopFileName("cutaway")
    window = Window(decoders)
    sys.excepthook = window.show_fault
    window.show()
    if paths:
        QTimer.singleShot(0, lambda: window.documents.open(paths))
    QTimer.singleShot(_WARM_AFTER_MILLISECONDS, window, window.jobs.keep_warm)
    code = application.exec()
    decoders.stop()
    sys.exit(code)


if __name__ == "__main__":
    main()
