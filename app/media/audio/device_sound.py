"""Converting the mixdown's sound for a device that does not take it as it is."""

from dataclasses import dataclass

import av
import numpy as np

from app.media.audio.take_sound import SAMPLE_RATE

MIXDOWN_FRAME_BYTES = 8  # Two channels of float32.


@dataclass(frozen=True)
class SoundFormat:
    sample_rate: int
    channels: int
    sample_format: str  # By FFmpeg's name: u8, s16, s32 or flt.


MIXDOWN_FORMAT = SoundFormat(SAMPLE_RATE, 2, "flt")


class SoundConverter:
    """For one unbroken stream, since the resampler carries samples over from block to block."""

    def __init__(self, to: SoundFormat) -> None:
        self._to, self._layout = to, "mono" if to.channels == 1 else "stereo"
        self._resampler = av.AudioResampler(to.sample_format, self._layout, to.sample_rate)

    def __call__(self, samples: bytes) -> bytes:
        if self._to == MIXDOWN_FORMAT:
            return samples
        sound = np.frombuffer(samples, np.float32).reshape(-1, 2)
        if self._to.channels == 1:  # FFmpeg's own downmix would be 3 dB louder, and could clip.
            sound = sound.mean(axis=1, keepdims=True)
        frame = av.AudioFrame.from_ndarray(sound.reshape(1, -1), "flt", self._layout)
        frame.sample_rate = SAMPLE_RATE
        blocks = (one.to_ndarray().reshape(-1, sound.shape[1]) for one in self._resampler.resample(frame))
        # The first two channels of any device are its front left and right. The rest stay silent.
        others = (0, 0), (0, self._to.channels - sound.shape[1])
        silence = 128 if self._to.sample_format == "u8" else 0
        return b"".join(np.pad(block, others, constant_values=silence).tobytes() for block in blocks)
