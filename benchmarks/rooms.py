"""Simulated rooms, microphones and clocks, for measuring sync against a known truth."""

from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from scipy import signal

from app.media.audio.sound import mono_blocks
from app.media.reading.probe import probe

RATE = 16000
_BLOCK = 30 * RATE
_SOUND_METRES_PER_SECOND = 343


@dataclass(frozen=True)
class Microphone:
    """Records from `start` of the scene: scene time = start + source time * (1 + drift_ppm / 10**6).

    The direct sound arrives without delay, so that this is the truth that sync should find.
    """

    start: float
    seconds: float
    drift_ppm: float = 0.0
    snr_db: float = 30.0
    direct_db: float = 6.0  # The energy of the direct sound over that of all the echoes.
    decay_seconds: float = 0.4  # RT60.
    slap: float = 0.0  # The amplitude of one hard reflection, 20-80 ms late, against the direct sound's.
    roam_metres: float = 0.0  # How far it moves towards and away from the sound.
    gain_control: bool = False

    def scene_time(self, source_time):
        return self.start + source_time * (1 + self.drift_ppm / 1e6)


def read(path: Path):
    return np.concatenate(list(mono_blocks(probe(path), 0, RATE)))


def collage(speech, seconds, rng):
    """Any length of speech that never loops: pieces of 0.3-1.2 s, each at its own speed of 0.75-1.33."""
    dense = signal.resample_poly(speech, 4, 1).astype(np.float32)
    scene, at = np.zeros(round((seconds + 2) * RATE), np.float32), 0
    while at < seconds * RATE:
        length, speed = round(rng.uniform(0.3, 1.2) * RATE), 4 * np.exp(rng.uniform(-0.29, 0.29))
        first = rng.integers(len(dense) - round(length * speed) - 1)
        piece = dense[first + (np.arange(length) * speed).astype(int)]
        scene[at : at + length] = piece * signal.windows.tukey(length, 0.05)
        at += length
    return scene[: round(seconds * RATE)]


def babble(seconds, rng):
    """Stands in for speech where there is none: gliding vowels and hisses, with pauses."""
    scene, at = np.zeros(round((seconds + 1) * RATE), np.float32), 0
    while at < seconds * RATE:
        length = round(rng.uniform(0.08, 0.3) * RATE)
        pitch = np.linspace(*rng.uniform(90, 220, 2), length)
        voiced = np.diff(np.floor(np.cumsum(pitch) / RATE), prepend=0)
        sound = voiced if rng.random() < 0.75 else rng.normal(size=length)
        for formant in rng.uniform((300, 900, 2200), (800, 2100, 3400)):
            sound = sound + 8 * signal.lfilter(*signal.iirpeak(formant, 6, RATE), sound)
        sound *= signal.windows.tukey(length, 0.3) * rng.uniform(0.03, 0.1) / sound.std()
        scene[at : at + length] = sound
        at += length + round(rng.exponential(0.08) * RATE)
    return scene[: round(seconds * RATE)]


def music(seconds, loop_seconds, rng):
    """A loop of plucked notes and drums, four to the second, repeated exactly."""
    loop, beat = np.zeros(round(loop_seconds * RATE), np.float32), RATE // 4
    time = np.arange(2 * beat) / RATE
    for at in range(0, len(loop), beat):
        pitch = 220 * 2 ** (rng.integers(-12, 13) / 12)
        note = sum(np.sin(2 * np.pi * (k * pitch * time + rng.random())) / k for k in range(1, 9))
        drum = rng.normal(size=len(time)) * np.exp(-40 * time) * rng.choice([0, 0.5, 1.5])
        loop[(at + np.arange(len(time))) % len(loop)] += 0.08 * (note * np.exp(-8 * time) + drum)
    return np.resize(loop, round(seconds * RATE))


def record(scene, microphone: Microphone, rng):
    """What the microphone writes, with a room and noise of its own."""
    response = room_response(microphone, rng)
    sound = np.empty(round(microphone.seconds * RATE), np.float32)
    periods, phases = rng.uniform(8, 25, (2, 1)), rng.random((2, 1))
    for first in range(0, len(sound), _BLOCK):
        times = microphone.scene_time(np.arange(first, min(first + _BLOCK, len(sound))) / RATE)
        if microphone.roam_metres:
            metres = microphone.roam_metres * np.sin(2 * np.pi * (times / periods + phases)).mean(axis=0)
            times -= metres / _SOUND_METRES_PER_SECOND
        low = max(int(times[0] * RATE) - len(response) - 64, 0)
        wet = signal.oaconvolve(scene[low : int(times[-1] * RATE) + 64], response)
        dense = signal.resample_poly(wet, 4, 1)
        sound[first : first + _BLOCK] = np.interp((times * RATE - low) * 4, np.arange(len(dense)), dense)

    # Half the noise is white and half falls away above 500 Hz, as a fan's does.
    level = np.sqrt(np.mean(np.square(sound)) / 2) * 10 ** (-microphone.snr_db / 20)
    for block in np.split(sound, range(_BLOCK, len(sound), _BLOCK)):
        white, low_passed = rng.standard_normal((2, len(block)), np.float32)
        block += level * (white + signal.lfilter([0.57], [1, -0.82], low_passed))
    if microphone.gain_control:
        sound = _gain_control(sound)
    return sound * np.float32(0.7 / max(np.abs(sound).max(), 1e-9))


def write(path: Path, *tracks, codec="pcm_s16le", rate=RATE, layout="mono", bit_rate=0) -> Path:
    with av.open(str(path), "w") as container:
        streams = [container.add_stream(codec, rate, layout=layout) for _ in tracks]
        for stream in streams:
            stream.cctx.bit_rate = bit_rate
            if codec == "aac":
                stream.cctx.options = {"aac_coder": "fast"}
        for stream, track in zip(streams, tracks, strict=True):
            for first in range(0, len(track), RATE):
                samples = track[None, first : first + RATE].astype(np.float32)
                frame = av.AudioFrame.from_ndarray(samples, "flt", "mono")
                frame.sample_rate, frame.pts = RATE, first
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
    return path


def room_response(microphone: Microphone, rng):
    """The direct sound, a dozen early reflections with a third of the echoes' energy, and a diffuse tail."""
    time = np.arange(round(microphone.decay_seconds * RATE)) / RATE
    decay = 10 ** (-3 * time / microphone.decay_seconds)
    tail, early = rng.normal(size=len(time)) * decay * (time > 0.005), np.zeros(len(time))
    early[rng.integers(0.002 * RATE, 0.05 * RATE, 12)] = rng.uniform(0.4, 1, 12) * rng.choice([-1, 1], 12)
    early *= decay
    response = tail * np.sqrt(2 / 3) / np.linalg.norm(tail) + early * np.sqrt(1 / 3) / np.linalg.norm(early)
    response *= 10 ** (-microphone.direct_db / 20)
    response[0] = 1
    response[rng.integers(0.02 * RATE, 0.08 * RATE)] += microphone.slap
    return response.astype(np.float32)


def _gain_control(sound):
    """A phone's: no bass, and a gain that falls at once and recovers by 20 dB a second, over 30 dB."""
    sound = signal.sosfilt(signal.butter(2, 150, "highpass", fs=RATE, output="sos"), sound)
    step = RATE // 100
    level_db = 10 * np.log10(np.add.reduceat(sound**2, np.arange(0, len(sound), step)) + 1e-12)
    release = 0.2 * np.arange(len(level_db))
    held_db = np.maximum(np.maximum.accumulate(level_db + release) - release, level_db.max() - 30)
    gain = np.interp(np.arange(len(sound)) / step, np.arange(len(held_db)) + 0.5, 10 ** (-held_db / 20))
    return np.tanh(3 * sound * gain).astype(np.float32)
