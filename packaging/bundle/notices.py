"""The bundle's licences folder, made from the files that the bundle really holds."""

import re
import shutil
import sys
import sysconfig
import tomllib
from collections import defaultdict
from importlib import metadata
from pathlib import Path

from contents import ROOT, Entry, owner

HERE = Path(__file__).parent
UNIDENTIFIED = "Not identified"
_LEGAL_FILE = re.compile(r"licen[sc]e|copying|notice|authors|/sboms/.*(cdx|cyclonedx)\.json", re.IGNORECASE)


def write(entries: list[Entry], folder: Path) -> list[Entry]:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(HERE / "licences", folder / "texts")
    shutil.copy(ROOT / "LICENSE", folder / "texts/Cutaway.txt")
    python_folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    shutil.copy(Path(python_folder, "LICENSE.txt"), folder / "texts/Python.txt")
    names = {
        owner(source) for place, source, kind in entries if kind != "SYMLINK" and ".dist-info" not in place
    }
    names.add("pyinstaller")  # Its loader is part of each program.
    packages = [_package(name, folder) for name in sorted(names - {None, "cutaway"}, key=str.lower)]
    page = (HERE / "notices.md").read_text("utf-8")
    page = page.format(packages="\n".join(packages), libraries="\n".join(_libraries(entries)))
    (folder / "README.md").write_text(page, "utf-8")
    files = (path for path in folder.rglob("*") if path.is_file())
    return [(str(path.relative_to(folder.parent)), str(path), "DATA") for path in files]


def _package(name: str, folder: Path) -> str:
    """Copies the wheel's own texts and bills of materials, and gives its row."""
    package = metadata.distribution(name)
    for file in package.files or ():
        is_code = file.suffix in {".py", ".pyc"}
        if file.parts[0].endswith(".dist-info") and _LEGAL_FILE.search(file.as_posix()) and not is_code:
            copy = folder.joinpath("packages", name, *file.parts[1:])
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file.locate(), copy)
    about = package.metadata
    classed = [one.split(" :: ")[-1] for one in about.get_all("Classifier", []) if one.startswith("License")]
    stated = about.get("License", "").partition("\n")[0]
    licence = about.get("License-Expression") or ", ".join(classed) or stated or "See its folder"
    return f"| {name} | {package.version} | {licence} |"


def _libraries(entries: list[Entry]) -> list[str]:
    known = tomllib.loads((HERE / "libraries.toml").read_text("utf-8"))
    files = defaultdict(list)
    for place in sorted(Path(place).as_posix() for place, _, kind in entries if kind == "BINARY"):
        name = next((name for name, one in known.items() if re.search(one["files"], place)), UNIDENTIFIED)
        files[name].append(place)
    if UNIDENTIFIED in files:
        print(f"Add these to libraries.toml: {files[UNIDENTIFIED]}", file=sys.stderr)
    known[UNIDENTIFIED] = {"licence": "", "text": "", "source": ""}
    return [
        f"| {name} | {one['licence']} | {one['text']} | {one['source']} | {', '.join(files[name])} |"
        for name, one in known.items()
        if name in files
    ]
