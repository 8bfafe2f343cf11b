import ast
import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.footage import make_clip, stamps

ROOT = Path(__file__).parents[1]


@pytest.fixture
def launcher():
    return SimpleNamespace(**runpy.run_path(str(ROOT / "packaging/launcher.py")))


@pytest.mark.parametrize(
    ("system", "cards", "build", "reason"),
    [
        ("linux", "", "cpu", ""),
        ("linux", "NVIDIA-SMI has failed because it couldn't communicate with the driver.\n", "cpu", ""),
        ("linux", "580.95.05, 6.1\n580.95.05, 8.6\n", "", ""),
        ("linux", "535.261.03, 8.6\n", "cpu", "update the driver"),
        ("linux", "580.95.05, 6.1\n", "cpu", "compute capability 6.1"),
        ("linux", "570.169, 12.0\n", "cpu", "update the driver"),
        ("win32", "", "cpu", ""),
        ("win32", "581.57, 7.5\n", "cu132", ""),
        ("darwin", "", "", ""),
    ],
)
def test_run_picks_the_build_of_torch(launcher, system, cards, build, reason):
    assert launcher.torch_index(system, cards).rpartition("/")[2] == build
    said = launcher.why_no_cuda(cards)
    assert reason in said and bool(said) == bool(reason)


def test_run_says_in_one_line_that_python_is_too_old():
    ast.parse((ROOT / "run").read_text(), feature_version=(3, 4))
    as_older = f"import runpy, sys; sys.version_info = 3, 11, 2; runpy.run_path({str(ROOT / 'run')!r})"
    done = subprocess.run([sys.executable, "-c", as_older], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "needs Python 3.15, and this is 3.11" in line


def test_run_does_not_use_a_venv_of_another_python(tmp_path):
    (tmp_path / "packaging").mkdir()
    is_usable = runpy.run_path(shutil.copy(ROOT / "packaging/launcher.py", tmp_path / "packaging"))[
        "venv_is_usable"
    ]
    assert not is_usable()
    venv.create(tmp_path / ".venv")
    (tmp_path / ".venv/bin/pip").touch(0o755)
    assert is_usable()
    (tmp_path / ".venv/pyvenv.cfg").write_text("home = /usr/bin\nversion = 3.11.2\n")
    assert not is_usable()


def test_a_wheel_holds_all_that_the_main_job_needs(tmp_path):
    left_out = shutil.ignore_patterns(
        ".*", "__pycache__", "*.egg-info", "build", "demo", "dist", "docs", "tests"
    )
    source, site = shutil.copytree(ROOT, tmp_path / "source", ignore=left_out), tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source], check=True
    )
    shutil.rmtree(source)
    shipped = [path.relative_to(ROOT) for path in (ROOT / "resources").rglob("*.*") if path.suffix != ".pyc"]
    assert [path for path in shipped if not (site / path).exists()] == []

    # Without site processing, this checkout's editable install is out of reach.
    environment = os.environ | {"PYTHONPATH": f"{site}{os.pathsep}{sysconfig.get_path('purelib')}"}
    make_clip(tmp_path / "clip.mp4", 4, first=3000)
    for command in (["cutaway", "auto", "clip.mp4", "-o", "cut.mp4"], ["cutaway-gui", "--help"]):
        program = [sys.executable, "-S", site / "bin" / command[0]]
        subprocess.run([*program, *command[1:]], cwd=tmp_path, env=environment, check=True)
    assert [stamp.number for stamp in stamps(tmp_path / "cut.mp4")] == list(range(3000, 3120))


@pytest.fixture
def installer(tmp_path):
    """A bundle's install.sh, beside programs that only note their arguments."""
    if sys.platform != "linux":
        pytest.skip("install.sh is for Linux")
    bundle = shutil.copytree(ROOT / "packaging/bundle/linux", tmp_path / "My downloads")
    shutil.copy(ROOT / "resources/icons/cutaway.svg", bundle / "share")
    (bundle / "_internal").mkdir()
    for name in ("cutaway", "cutaway-gui"):
        (bundle / name).write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
        (bundle / name).chmod(0o755)
    return bundle / "install.sh"


def run_at(home, *command):
    environment = {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("name", ["Zoë van Dijk", """100% "$HOME" `id` & it's a\\b"""])
def test_the_desktop_opens_a_project_with_the_installed_editor(installer, tmp_path, name):
    if not all(map(shutil.which, ("gio", "desktop-file-validate", "update-mime-database"))):
        pytest.skip("needs libglib2.0-bin, desktop-file-utils and shared-mime-info")
    home, project = tmp_path / name, tmp_path / "a cut.cutaway"
    project.write_text('{"format": "cutaway"}')
    assert run_at(home, installer).returncode == 0
    shutil.rmtree(installer.parent)
    entry = home / ".local/share/applications/cutaway.desktop"
    validated = run_at(home, "desktop-file-validate", entry)
    assert (validated.returncode, validated.stdout) == (0, "")
    assert "content-type: application/x-cutaway" in run_at(home, "gio", "info", project).stdout
    assert run_at(home, "gio", "open", project).stdout == f"{project}\n"


def test_upgrading_and_uninstalling_leave_only_the_users_files(installer, tmp_path):
    home = tmp_path / "a home"
    taught = home / ".local/share/cutaway/style.safetensors"
    taught.parent.mkdir(parents=True)
    taught.touch()
    installed = home / ".local/lib/cutaway"
    assert run_at(home, installer).returncode == 0
    (installed / "_internal/outdated").touch()
    assert run_at(home, installer).returncode == 0
    assert not (installed / "_internal/outdated").exists()
    assert run_at(home, installed / "install.sh").returncode == 0
    assert run_at(home, home / ".local/bin/cutaway", "a b").stdout == "a b\n"
    assert run_at(home, installed / "install.sh", "--uninstall").returncode == 0
    assert list(home.rglob("*cutaway*")) == [taught.parent]
    assert taught.exists()


def test_another_installation_is_left_alone(installer, tmp_path):
    theirs = tmp_path / ".local/bin/cutaway"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("pip's")
    refused = run_at(tmp_path, installer)
    assert refused.returncode == 2
    assert str(theirs) in refused.stderr
    run_at(tmp_path, installer, "--uninstall")
    assert theirs.read_text() == "pip's"
