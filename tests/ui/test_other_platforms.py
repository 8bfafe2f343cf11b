"""Stand-ins for what Windows, macOS and other sound devices do."""

import io
import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from PySide6.QtMultimedia import QAudioFormat

from ui.monitors import audio_output

Sample = QAudioFormat.SampleFormat
TYPES = {Sample.UInt8: np.uint8, Sample.Int16: np.int16, Sample.Int32: np.int32, Sample.Float: np.float32}


class OneFormatDevice:
    """Qt's device list, device and sink in one. If it `boasts`, it claims formats that it cannot open."""

    def __init__(self, sample_rate, channels, sample_format, boasts):
        self.only, self.boasts, self.heard = QAudioFormat(), boasts, io.BytesIO()
        self.only.setSampleRate(sample_rate)
        self.only.setChannelCount(channels)
        self.only.setSampleFormat(sample_format)

    def defaultAudioOutput(self):
        return self

    def isNull(self):
        return False

    def isFormatSupported(self, layout):
        return self.boasts or layout == self.only

    def preferredFormat(self):
        return self.only

    def sink(self, device, layout):
        self.asked = layout
        return self

    def setBufferSize(self, size):
        self.free = size

    def bytesFree(self):
        return self.free - self.heard.tell()

    def start(self):
        return self.heard if self.asked == self.only else None

    def reset(self):
        self.asked = None

    deleteLater = reset


@pytest.mark.parametrize(
    ("sample_rate", "channels", "sample_format", "boasts"),
    [
        (48000, 2, Sample.Float, False),
        (44100, 2, Sample.Int16, False),
        (16000, 1, Sample.Int16, True),
        (96000, 6, Sample.Int32, True),
        (8000, 4, Sample.UInt8, False),
    ],
)
def test_a_sound_device_plays_in_a_format_that_it_takes(
    monkeypatch, sample_rate, channels, sample_format, boasts
):
    device = OneFormatDevice(sample_rate, channels, sample_format, boasts)
    monkeypatch.setattr(audio_output, "QMediaDevices", device)
    monkeypatch.setattr(audio_output, "QAudioSink", device.sink)
    tone = np.sin(2 * np.pi * 440 * np.arange(48000) / 48000)
    blocks = [block.tobytes() for block in np.split(np.outer(tone, [0.8, 0.4]).astype(np.float32), 100)]
    opened = audio_output.default_audio_output()
    while opened.bytes_free() >= len(blocks[0]):
        opened.write(blocks.pop(0))

    heard = np.frombuffer(device.heard.getvalue(), TYPES[sample_format]).reshape(-1, channels).astype(float)
    zero, full = {Sample.UInt8: (128, 128), Sample.Int16: (0, 2**15), Sample.Int32: (0, 2**31)}.get(
        sample_format, (0, 1)
    )
    levels = [0.6] if channels == 1 else [0.8, 0.4, *[0] * (channels - 2)]
    expected = np.outer(np.sin(2 * np.pi * 440 * np.arange(len(heard)) / sample_rate), levels)
    assert 0.23 < len(heard) / sample_rate <= 0.25
    assert np.abs((heard - zero) / full - expected)[50:].max() < 0.02


def run(script, folder, **environment):
    command = [sys.executable, "-c", textwrap.dedent(script)]
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("variable", ["PYTHON_VLC_MODULE_PATH", "PYTHON_VLC_LIB_PATH"])
def test_a_vlc_that_does_not_load_on_windows_leaves_the_working_folder(tmp_path, variable):
    (installed := tmp_path / "VLC").mkdir()
    script = """
        import ctypes.util, inspect, logging, os, sys
        from ui.libraries import vlc_instance

        ctypes.util.find_library = lambda name: None  # VLC is not on the PATH.
        sys.platform = "win32"  # Which python-vlc's own search then goes by.
        sys.addaudithook(lambda event, args: event == "os.chdir" and print("entered", args[0]))
        print(vlc_instance(), os.getcwd())
    """
    said = run(script, tmp_path, **{variable: str(installed)}).stdout.splitlines()
    assert said[-1] == f"None {tmp_path}"
    assert (f"entered {installed}" in said) == (variable == "PYTHON_VLC_MODULE_PATH")


def test_macos_warning_about_libavdevice_is_the_only_thing_hidden(tmp_path):
    lines = [
        f"objc[81]: Class {name} is implemented in both /av/.dylibs/libavdevice.63.dylib (0x10) and "
        "/cv2/.dylibs/libavdevice.63.dylib (0x20). This may cause spurious casting failures.\n"
        for name in ("AVFFrameReceiver", "AVFAudioReceiver", "Another")
    ]
    (tmp_path / "cv2").mkdir()
    (tmp_path / "cv2/__init__.py").write_text(f"import os\nos.write(2, {''.join(lines).encode()})")
    script = """
        import sys
        from app.base.duplicate_classes import hide_libavdevice_warning

        real, sys.platform = sys.platform, "darwin"
        hide_libavdevice_warning()
        sys.platform = real
        import av, cv2
        print("afterwards", file=sys.stderr)
    """
    assert run(script, tmp_path).stderr == lines[2] + "afterwards\n"
    (tmp_path / "cv2").rename(tmp_path / "unused")
    assert run(script, tmp_path).stderr == "afterwards\n"  # The real packages load the same way.
