"""The sound device, if there is one."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol

lazy from PySide6.QtMultimedia import QAudioDevice, QAudioFormat, QAudioSink, QMediaDevices

from app.media.audio.device_sound import MIXDOWN_FRAME_BYTES, SoundConverter, SoundFormat
from app.media.audio.take_sound import SAMPLE_RATE

_BUFFER_SECONDS = 0.25
_SPARE_FRAMES = 2  # A resampled block may come out a frame longer than its share.
_SAMPLE_FORMATS = frozendict(UInt8="u8", Int16="s16", Int32="s32", Float="flt")  # Qt's names and FFmpeg's.


class AudioOutput(Protocol):
    """Takes float32 stereo at the mixdown's rate."""

    def bytes_free(self) -> int: ...
    def write(self, samples: bytes) -> None: ...
    def seconds_played(self) -> float: ...
    def close(self) -> None: ...


def default_audio_output() -> AudioOutput | None:
    try:
        device = QMediaDevices.defaultAudioOutput()
    except ImportError, OSError:  # Qt's multimedia library needs PulseAudio's, even to load.
        return None
    if not device.isNull():
        for layout in filter(device.isFormatSupported, _formats_to_try(device)):
            with suppress(OSError):  # Qt checks only the device's limits, so opening may still fail.
                return _Device(device, layout)
    return None


def is_mute() -> bool:
    """Whether no program can make a sound here. Qt alone does not see a card that has no sound server."""
    if sys.platform != "linux" or Path("/dev/snd").exists():
        return False
    if audio_output := default_audio_output():
        audio_output.close()
    return audio_output is None


def _formats_to_try(device: QAudioDevice) -> Iterator[QAudioFormat]:
    """The mixdown's format, then the device's preferred one, then the nearest within its limits."""

    def made(sample_rate: int, channels: int, sample_format: QAudioFormat.SampleFormat) -> QAudioFormat:
        layout = QAudioFormat()
        layout.setSampleRate(sample_rate)
        layout.setChannelCount(channels)
        layout.setSampleFormat(sample_format)
        return layout

    yield made(SAMPLE_RATE, 2, QAudioFormat.SampleFormat.Float)
    yield device.preferredFormat()
    sample_rate = min(max(SAMPLE_RATE, device.minimumSampleRate()), device.maximumSampleRate())
    channels = min(max(2, device.minimumChannelCount()), device.maximumChannelCount())
    for sample_format in reversed(device.supportedSampleFormats()):  # Qt lists the coarsest first.
        yield made(sample_rate, channels, sample_format)


class _Device:
    def __init__(self, device: QAudioDevice, layout: QAudioFormat) -> None:
        self._sink, self._layout = QAudioSink(device, layout), layout
        self._sink.setBufferSize(layout.bytesForDuration(round(_BUFFER_SECONDS * 10**6)))
        self._stream = self._sink.start()
        if self._stream is None:
            self.close()
            raise OSError("the sound device did not open")
        sample_format = _SAMPLE_FORMATS[layout.sampleFormat().name]
        self._convert = SoundConverter(SoundFormat(layout.sampleRate(), layout.channelCount(), sample_format))

    def bytes_free(self) -> int:
        frames = max(self._layout.framesForBytes(self._sink.bytesFree()) - _SPARE_FRAMES, 0)
        return frames * SAMPLE_RATE // self._layout.sampleRate() * MIXDOWN_FRAME_BYTES

    def write(self, samples: bytes) -> None:
        self._stream.write(self._convert(samples))

    def seconds_played(self) -> float:
        return self._sink.processedUSecs() / 10**6

    def close(self) -> None:
        self._sink.reset()
        self._sink.deleteLater()
