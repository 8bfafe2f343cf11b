"""What the window remembers between runs."""

import os
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSettings

from app.base.folders import data_folder

_MOST_RECENT = 8


def settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_projects() -> list[Path]:
    return [
        Path(name) for name in cast(list[str], settings().value("recent", [], list)) if os.path.isfile(name)
    ]


def remember_project(path: Path) -> None:
    others = [other for other in recent_projects() if other != path]
    settings().setValue("recent", [str(one) for one in [path, *others][:_MOST_RECENT]])
    settings().setValue("folder", str(path.parent))  # Where the next file dialog starts.
