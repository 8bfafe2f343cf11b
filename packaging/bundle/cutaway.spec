"""PyInstaller's recipe for Linux, Windows and macOS. Build it with `./run bundle`."""

import shutil
import sys
import tomllib
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks.qt import pyside6_library_info as qt

HERE, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
sys.path[:0] = [str(HERE), str(HERE.parents[1])]

import contents  # noqa: E402
import notices  # noqa: E402

VERSION = tomllib.loads((contents.ROOT / "pyproject.toml").read_text())["project"]["version"]
ICON = contents.ROOT / "resources/icons/cutaway.svg"


def icon_file(suffix: str, side_pixels: int) -> str:
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader, path = QImageReader(str(ICON)), str(WORK / f"cutaway{suffix}")
    reader.setScaledSize(QSize(side_pixels, side_pixels))
    if not reader.read().save(path):
        sys.exit(f"Qt could not write {path}.")
    return path


# Chosen here, and not afterwards, so that the libraries behind the other plugins are never collected.
every_plugin = qt.collect_plugins
qt.collect_plugins = lambda kind: [one for one in every_plugin(kind) if contents.is_needed_plugin(one[0])]

found = Analysis(
    [str(HERE / "launch.py")],
    pathex=[str(contents.ROOT)],
    hiddenimports=[*contents.own_modules(), *contents.transformers_modules()],
    excludes=contents.unused_modules(),
    binaries=contents.cuda_libraries(),
    datas=[*contents.resources(), *contents.package_data()],
)
files = contents.pruned(found.binaries + found.datas)
licences = notices.write([*found.pure, *files], WORK / "licences")
modules = PYZ(found.pure)
programs = [
    EXE(
        modules,
        found.scripts,
        name=name,
        console=name == "cutaway",
        exclude_binaries=True,
        icon=icon_file(".ico", 256) if sys.platform == "win32" else None,
    )
    for name in ("cutaway", "cutaway-gui")
]
collected = COLLECT(*programs, files, licences, name="Cutaway")
folder = Path(collected.name)

if sys.platform == "darwin":
    BUNDLE(
        collected,
        name="Cutaway.app",
        icon=icon_file(".icns", 512),
        bundle_identifier="app.cutaway.Cutaway",
        version=VERSION,
        info_plist={"CFBundleExecutable": "cutaway-gui", "LSBackgroundOnly": False},
    )
else:
    (folder / "_internal/licences").rename(folder / "licences")
if sys.platform == "linux":
    (folder / "cutaway-gui").unlink()  # The two differ only in name.
    (folder / "cutaway-gui").hardlink_to(folder / "cutaway")
    shutil.copytree(HERE / "linux", folder, dirs_exist_ok=True)
    shutil.copy(ICON, folder / "share")
