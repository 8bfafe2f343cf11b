"""The sound device, if there is one."""

import sys
from pathlib import Path
from typing import Protocol

lazy from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices

from app.media.mixdown import SAMPLE_RATE

_BUFFER_SECONDS = 0.25


class Speaker(Protocol):
    """Takes float32 stereo at the mixdown's rate."""

    def bytes_free(self) -> int: ...
    def write(self, samples: bytes) -> None: ...
    def seconds_played(self) -> float: ...
    def close(self) -> None: ...


def default_speaker() -> Speaker | None:
    try:
        return _Device()
    except ImportError, OSError:  # Qt's multimedia library needs PulseAudio's, even to load.
        return None


def is_mute() -> bool:
    """Whether no program can make a sound here. Qt alone does not see a card that has no sound server."""
    if sys.platform != "linux" or Path("/dev/snd").exists():
        return False
    if speaker := default_speaker():
        speaker.close()
    return speaker is None


class _Device:
    def __init__(self) -> None:
        layout = QAudioFormat()
        layout.setSampleRate(SAMPLE_RATE)
        layout.setChannelCount(2)
        layout.setSampleFormat(QAudioFormat.SampleFormat.Float)
        device = QMediaDevices.defaultAudioOutput()
        if device.isNull():
            raise OSError("no sound device")
        self._sink = QAudioSink(device, layout)
        self._sink.setBufferSize(layout.bytesForDuration(round(_BUFFER_SECONDS * 10**6)))
        self._stream = self._sink.start()
        if self._stream is None:
            raise OSError("the sound device did not open")

    def bytes_free(self) -> int:
        return self._sink.bytesFree()

    def write(self, samples: bytes) -> None:
        self._stream.write(samples)

    def seconds_played(self) -> float:
        return self._sink.processedUSecs() / 10**6

    def close(self) -> None:
        self._sink.reset()
        self._sink.deleteLater()
