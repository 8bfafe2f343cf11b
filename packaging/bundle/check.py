"""Tests a built bundle as a user meets it: moved away from the checkout, with nothing on the path.

CUTAWAY_BUNDLE names the bundle, if it is not in dist/. On Linux, CUTAWAY_BUNDLE_ROOT may name a bare system,
such as debootstrap makes, to run it in with bubblewrap.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np
import opentimelineio as otio
import pysubs2
import pytest
from huggingface_hub.constants import HF_HUB_CACHE

ROOT = Path(__file__).parents[2]
BUILT = Path(os.environ.get("CUTAWAY_BUNDLE") or ROOT / "dist/Cutaway")
CAMERAS = ["front.mp4", "head.mp4", "side.mp4"]
KINDS = ["cutaway", "mp4", "mov", "otio", "xml", "fcpxml", "edl", "srt", "vtt"]
NETWORK_SETTINGS = ["/etc/hosts", "/etc/resolv.conf", "/etc/ssl/certs/ca-certificates.crt"]

pytestmark = pytest.mark.timeout(1200)  # The first run may download the models.
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="written for Linux")


class User:
    def __init__(self, home):
        self.home, self.programs = home, home / "bin"
        if sys.platform == "linux":
            subprocess.run([BUILT / "install.sh"], env={"HOME": str(home), "PATH": os.defpath}, check=True)
            self.programs = home / ".local/bin"
        else:
            shutil.copytree(BUILT, self.programs, symlinks=True)
        for name in CAMERAS:
            shutil.copy(ROOT / "resources/sample" / name, home)
        passed_on = ("HF_", "SSL_", "HTTPS_PROXY", "SYSTEMROOT", "PROGRAMFILES", "HOMEDRIVE", "USERNAME")
        self.environment = {
            **{name: value for name, value in os.environ.items() if name.upper().startswith(passed_on)},
            **dict.fromkeys(("HOME", "USERPROFILE", "TEMP", "CUTAWAY_HOME"), str(home)),
            "PATH": str(self.programs),
            "HF_HUB_CACHE": HF_HUB_CACHE,
            "LANG": "C.UTF-8",
        }

    def start(self, program, *arguments, environment=(), **options):
        command = [self.programs / program, *arguments]
        if root := os.environ.get("CUTAWAY_BUNDLE_ROOT"):
            system = ["--bind", root, "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]
            shared = [word for path in (self.home, HF_HUB_CACHE) for word in ("--bind", path, path)]
            shared += [word for path in NETWORK_SETTINGS for word in ("--ro-bind", path, path)]
            command = [shutil.which("bwrap"), "--die-with-parent", *system, *shared, *command]
        return subprocess.Popen(command, cwd=self.home, env=self.environment | dict(environment), **options)

    def cutaway(self, *arguments, **options):
        process = self.start("cutaway", *arguments, stdout=subprocess.PIPE, encoding="utf-8", **options)
        output, _ = process.communicate()
        assert process.returncode == 0
        return output


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    home = tmp_path_factory.mktemp("bundle") / "Zoë van Dijk"
    home.mkdir()
    yield User(home)
    shutil.rmtree(home / (".local/lib" if sys.platform == "linux" else "bin"))


@pytest.fixture(scope="module")
def cut(user):
    outputs = [word for kind in KINDS for word in ("-o", f"cut.{kind}")]
    return json.loads(user.cutaway("auto", *CAMERAS, *outputs, "--json"))


def seconds(project):
    return sum(shot["end"] - shot["start"] for shot in project["shots"])


def assert_plays(path, expected_seconds):
    with av.open(path) as video:
        levels = [frame.to_ndarray(format="gray").mean() for frame in video.decode(video=0)]
        assert len(levels) / video.streams.video[0].average_rate == pytest.approx(expected_seconds, abs=0.1)
        assert min(levels) > 20
    with av.open(path) as video:
        assert max(np.abs(frame.to_ndarray()).max() for frame in video.decode(audio=0)) > 0.05


def test_it_syncs_the_cameras_and_cuts_between_them(cut):
    assert [camera["offset"] for camera in cut["cameras"]] == pytest.approx([0, 1.5, 3.2], abs=0.02)
    assert [camera["role"] for camera in cut["cameras"]] == ["exo", "ego", "exo"]
    assert {"front", "head"} <= {shot["camera"] for shot in cut["shots"]}


@pytest.mark.parametrize("kind", ["mp4", "mov"])
def test_videos_decode(user, cut, kind):
    assert_plays(user.home / f"cut.{kind}", seconds(cut))


@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_captions_hold_what_was_said(user, cut, kind):
    said = " ".join(cue.plaintext for cue in pysubs2.load(user.home / f"cut.{kind}")).lower()
    assert all(word in said for word in ("tower", "orange", "watching"))


@pytest.mark.parametrize("kind", ["otio", "xml"])
def test_timelines_read_back(user, cut, kind):
    user.cutaway("read-back", "cut.cutaway", f"cut.{kind}", "-o", f"{kind}.cutaway")
    shots = json.loads(user.cutaway("show", f"{kind}.cutaway", "--json"))["shots"]
    assert [(one["start"], one["camera"]) for one in shots] == [
        (one["start"], one["camera"]) for one in cut["shots"]
    ]


def test_other_readers_open_the_edl_and_fcpxml(user, cut):
    rate = float(Fraction(cut["timeline"]["rate"]))
    timeline = otio.adapters.read_from_file(str(user.home / "cut.edl"), rate=rate)
    assert len(timeline.video_tracks()[0].find_clips()) == len(cut["shots"])
    clips = ElementTree.parse(user.home / "cut.fcpxml").find(".//sequence/spine")
    assert sum(Fraction(clip.get("duration")[:-1]) for clip in clips) == pytest.approx(seconds(cut), abs=0.01)


def test_a_query_makes_a_reel_in_each_codec(user):
    options = ["--query", "a tower of blocks", "--length", "6", "-o", "reel.cutaway", "--json"]
    reel = json.loads(user.cutaway("auto", "head.mp4", *options))
    assert 3 < seconds(reel) < 7
    for name, codec, options in (
        ("reel.mp4", "hevc", ["--codec", "hevc", "--burn-captions"]),
        ("reel.mov", "prores", ["--preset", "prores"]),
    ):
        user.cutaway("export", "reel.cutaway", "-o", name, *options)
        assert_plays(user.home / name, seconds(reel))
        with av.open(user.home / name) as video:
            assert video.streams.video[0].cctx.codec.canonical_name == codec


def test_it_learns_a_style(user, cut):
    user.cutaway("learn", "views", "cut.mp4", "cut.mov", "--name", "mine")  # One has too few cuts.
    assert json.loads(user.cutaway("auto", *CAMERAS, "--style", "mine", "--json"))["shots"]


def test_it_downloads_a_model(user):
    empty = {"HF_HUB_CACHE": str(user.home / "downloads"), "CUTAWAY_HOME": str(user.home / "uncached")}
    (curve,) = json.loads(user.cutaway("score", "head.mp4", "--json", environment=empty))
    assert np.ptp(curve["scores"]) > 0
    assert any((user.home / "downloads").rglob("model.safetensors"))


@on_linux
def test_the_demo_has_its_sample(user, cut):
    user.cutaway("demo")
    assert_plays(user.home / "demo/sample.mp4", seconds(cut))


@on_linux
def test_other_programs_get_the_users_environment(user):
    # doctor runs nvidia-smi as the editor runs xdg-open.
    spy = user.programs / "nvidia-smi"
    spy.write_text('#!/bin/sh\n/usr/bin/env >"$HOME/seen"\nexit 1\n')
    spy.chmod(0o755)
    report = user.cutaway("doctor", environment={"LD_LIBRARY_PATH": "/opt/mine"})
    spy.unlink()
    seen = dict(line.split("=", 1) for line in (user.home / "seen").read_text().splitlines())
    *added, own = seen["LD_LIBRARY_PATH"].split(":")
    assert own == "/opt/mine"
    assert not any(map(os.path.isdir, added))  # OpenCV adds a folder that does not exist.
    assert "QT_PLUGIN_PATH" not in seen
    assert "libx264" in report
    assert "Window ready" in " ".join(report.split())


@on_linux
def test_every_library_has_its_licence():
    folder = BUILT / "licences"
    page = (folder / "README.md").read_text()
    assert "Not identified" not in page
    assert all(f"| {name} |" in page for name in ("x264", "x265", "torch", "PySide6_Essentials"))
    assert [
        name for name in re.findall(r"\b(?:texts|packages)/[\w.-]*[\w*]", page) if not any(folder.glob(name))
    ] == []


@contextmanager
def ending(process):
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@on_linux
def test_the_window_cuts_exports_and_plays(user):
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24"]
    with ending(subprocess.Popen(server, stdout=subprocess.PIPE, text=True)) as screen:
        display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        uncached = {"CUTAWAY_HOME": str(user.home / "window")}
        with ending(user.start("cutaway-gui", *CAMERAS, environment=display | uncached)) as editor:

            def on_screen(*command):
                return subprocess.run(command, env=os.environ | display, capture_output=True, text=True)

            def wait_for(condition):
                deadline = time.monotonic() + 300
                while not (found := condition()):
                    assert editor.poll() is None
                    assert time.monotonic() < deadline
                    time.sleep(0.5)
                return found

            def focus(title):
                search = "xdotool", "search", "--onlyvisible", "--name", title
                window = wait_for(lambda: on_screen(*search).stdout.split())[-1]
                on_screen("xdotool", "windowfocus", "--sync", window, "sleep", "1")

            def save_as(name):
                on_screen("xdotool", "key", "ctrl+a", "type", name)
                on_screen("xdotool", "key", "Return")
                wait_for((user.home / name).exists)

            try:
                focus(". Cutaway$")  # The title names the project once the first cut is made.
                on_screen("xdotool", "key", "ctrl+s")
                focus("^Save")
                save_as("window.cutaway")
                focus(". Cutaway$")
                on_screen("xdotool", "key", "ctrl+e")
                focus("^Export$")
                on_screen("xdotool", "key", "Return", "sleep", "2")
                focus("^Export$")
                save_as("window.mp4")
                focus(". Cutaway$")
                on_screen("xdotool", "key", "space", "sleep", "5", "key", "space", "sleep", "1")
            finally:
                (ROOT / "build").mkdir(exist_ok=True)
                on_screen("import", "-window", "root", ROOT / "build/window.png")
            on_screen("xdotool", "key", "v")
            process = on_screen("xdotool", "getwindowfocus", "getwindowpid").stdout.strip()
            loaded = Path("/proc", process, "maps")
            wait_for(lambda: "vlc/plugins/video_output" in loaded.read_text())
            on_screen("xdotool", "sleep", "2")
            on_screen("import", "-window", "root", ROOT / "build/vlc.png")
            assert not any(str(path) in loaded.read_text() for path in (ROOT, sys.prefix))
            on_screen("xdotool", "key", "Escape", "sleep", "1", "key", "ctrl+q")
            assert editor.wait(60) == 0
    assert_plays(
        user.home / "window.mp4", seconds(json.loads(user.cutaway("show", "window.cutaway", "--json")))
    )
