"""Sets Cutaway up in .venv, then runs it.

./run demo           cut the sample take and open the editor on it
./run gui [FILE...]  open the editor
./run test           run the tests; further arguments go to pytest
./run bundle         build a self-contained application in dist/; further arguments go to PyInstaller
./run check-bundle   test that application; further arguments go to pytest
./run auto ...       any other `cutaway` command, or any program in the venv, such as ruff
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
TARGETS = [".", ".[dev]", ".[dev,bundle]"]  # Each includes those before it.
# From torch 2.15, every CUDA build is for CUDA 13. It needs Turing or later, and this driver.
CUDA_BUILD, LEAST_CAPABILITY, LEAST_DRIVER = "cu132", 7.5, 580
DEVELOPERS_COMMANDS = {"test", "pytest", "ruff", "mypy", "lint-imports"}
MODULES = {
    "test": ["pytest"],
    "bundle": ["PyInstaller", "--noconfirm", "packaging/bundle/cutaway.spec"],
    "check-bundle": ["pytest", "--numprocesses=0", "packaging/bundle/check.py"],
}


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] in {"-h", "--help"}:
        print(__doc__)
        return 0
    name, rest = arguments[0], arguments[1:]
    set_up(TARGETS[2 if name in {"bundle", "check-bundle"} else 1 if name in DEVELOPERS_COMMANDS else 0])
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"}
    if name in MODULES:
        return start([str(PYTHON), "-m", *MODULES[name], *rest], environment, ROOT)
    if name == "gui":
        return start([str(PYTHON), str(ROOT / "main.py"), *rest], environment)
    if program := shutil.which(name, path=PROGRAMS):
        return start([program, *rest], environment)
    return start([str(PYTHON), "-P", "-m", "app.cli.main", *arguments], environment)


def start(command: list[str], environment: dict[str, str], folder: Path = Path()) -> int:
    os.chdir(folder)
    if os.name != "nt":
        os.execve(command[0], command, environment)
    return subprocess.run(command, env=environment).returncode


def set_up(target: str) -> None:
    """Does nothing while the Python, the dependencies and the checkout's place stay the same."""
    lists = (ROOT / "requirements.txt").read_text() + (ROOT / "pyproject.toml").read_text()
    state = hashlib.sha256(os.fsencode(ROOT) + lists.encode()).hexdigest()
    stamp, is_usable = VENV / "set-up", venv_is_usable()
    enough = {f"{state} {one}" for one in TARGETS[TARGETS.index(target) :]}
    if is_usable and stamp.exists() and stamp.read_text() in enough:
        return
    say("Setting Cutaway up in .venv. This takes a few minutes, once.")
    if (
        not is_usable
        and subprocess.run([sys.executable, "-m", "venv", "--clear", VENV], stdout=sys.stderr).returncode
    ):
        sys.exit("Python cannot make a venv. On Debian or Ubuntu: sudo apt install python3.15-venv")
    with tempfile.TemporaryDirectory() as wheels, start_building_otio(Path(wheels)) as building:
        cards = nvidia_cards()
        if reason := why_no_cuda(cards):
            say(reason)
        if not pip_is_configured() and (index := torch_index(sys.platform, cards)):
            pip_install(*re.findall(r"^torch\b\S+", lists, re.MULTILINE), "--index-url", index)
        pip_install("--editable", ".")
        finish_otio(building, Path(wheels), is_required=target != ".")
    if target != ".":
        pip_install("--editable", target)
    stamp.write_text(f"{state} {target}")


def venv_is_usable() -> bool:
    """Whether it is whole, and was made by this version of Python."""
    settings = VENV / "pyvenv.cfg"
    if not (settings.is_file() and PYTHON.exists() and shutil.which("pip", path=PROGRAMS)):
        return False
    version = rf"^version\w* = {sys.version_info.major}\.{sys.version_info.minor}\b"
    return bool(re.search(version, settings.read_text("utf-8"), re.MULTILINE))


def start_building_otio(wheels: Path) -> subprocess.Popen[bytes]:
    """OpenTimelineIO has no wheel for this Python. It is compiled while the other libraries are installed."""
    # Without this, its build would choose the system's Python.
    environment = os.environ | {"CMAKE_ARGS": f"-DPYTHON_EXECUTABLE={PYTHON}"}
    command = [str(PYTHON), "-m", "pip", "wheel", "--no-deps", "--wheel-dir", str(wheels), "opentimelineio"]
    with (VENV / "otio-build.log").open("wb") as log:
        return subprocess.Popen(command, env=environment, stdout=log, stderr=log)


def finish_otio(building: subprocess.Popen[bytes], wheels: Path, *, is_required: bool) -> None:
    if building.poll() is None:
        say("Compiling OpenTimelineIO, for .otio timelines.")
    if building.wait() == 0:
        pip_install(*map(str, wheels.glob("*.whl")))
        return
    cause = "OpenTimelineIO could not be built. It needs a C++ compiler: see .venv/otio-build.log."
    if is_required:
        sys.exit(f"{cause} The tests and the bundle need it.")
    say(f"{cause} Everything but .otio timelines works without it.")


def torch_index(system: str, cards: str) -> str:
    """Empty where PyPI's own build is the right one: CUDA on Linux, and Metal on macOS."""
    build = CUDA_BUILD if listed(cards) and not why_no_cuda(cards) else "cpu"
    if system == "darwin" or (system, build) == ("linux", CUDA_BUILD):
        return ""
    return f"https://download.pytorch.org/whl/{build}"


def why_no_cuda(cards: str) -> str:
    """Empty if torch can use one of the cards, or if there is none."""
    if not listed(cards):
        return ""
    driver, capability = max(listed(cards))
    if capability < LEAST_CAPABILITY:
        return (
            f"Your NVIDIA card has compute capability {capability}, and torch has no build for cards below "
            f"{LEAST_CAPABILITY} (GeForce 16 and 20 series). Cutaway will use the processor."
        )
    if driver < LEAST_DRIVER:
        return (
            f"Your NVIDIA driver is version {driver}, and torch needs {LEAST_DRIVER}. Cutaway will use the "
            "processor. To use the card, update the driver, delete .venv and run this again."
        )
    return ""


def listed(cards: str) -> list[tuple[int, float]]:
    """Each card's driver version and compute capability."""
    found = re.findall(r"^(\d+)\.[\d.]+, (\d+\.\d+)", cards, re.MULTILINE)
    return [(int(driver), float(capability)) for driver, capability in found]


def nvidia_cards() -> str:
    """A line for each, with the driver's version and the card's compute capability."""
    if not (tool := shutil.which("nvidia-smi")):
        return ""
    query = [tool, "--query-gpu=driver_version,compute_cap", "--format=csv,noheader"]
    return subprocess.run(query, capture_output=True, text=True).stdout


def pip_is_configured() -> bool:
    """Someone who gave pip an index of their own wants everything to come from it."""
    listed = subprocess.run([PYTHON, "-m", "pip", "config", "list"], capture_output=True, text=True)
    return bool(re.search(r"index-url|find-links|no-index", listed.stdout))


def pip_install(*arguments: str) -> None:
    if subprocess.run([PYTHON, "-m", "pip", "install", *arguments], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(
            "pip could not install what Cutaway needs. Put right what it says above, and run this again."
        )


def say(message: str) -> None:
    print(message, file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
