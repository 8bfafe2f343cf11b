"""Builds spoken takes from the scripts, in synthetic voices, and records what each stretch of them is."""

import json
import re
import subprocess
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import signal
from scipy.io import wavfile

RATE = 16000
_PART = re.compile(r"\{(?P<filler>.*?)\}|\[(?P<fluff>.*?)\]|<(?P<pause>.*?)>|(?P<wanted>[^{\[<|]+)")
_FILLER_SLOWNESS = 1.7  # People draw a filler out, and a synthesiser says it like any short word.
_PIPER = """
import json, sys, wave
from piper_tts import PiperVoice, SynthesisConfig
voice = PiperVoice.load(sys.argv[1])
for text, slowness, path in json.load(sys.stdin):
    with wave.open(path, "wb") as file:
        voice.synthesize_wav(text, file, SynthesisConfig(length_scale=slowness))
"""


class Part(NamedTuple):
    kind: str  # wanted, filler, fluff or pause.
    text: str
    start: float
    end: float


def build(script: str, voice: str, path: Path, piper: Path | None) -> list[Part]:
    """Writes a still picture with the speech, in a slightly live room with some noise.

    `voice` is `espeak:NAME`, `flite:NAME` or the path of a Piper voice. `piper` is a Python that has Piper.
    """
    truth = path.with_suffix(".json")
    if truth.exists():
        return [Part(*part) for part in json.loads(truth.read_text())]
    random = np.random.default_rng(zlib.crc32(path.stem.encode()))
    found = [(one.lastgroup, " ".join(one[one.lastgroup].split())) for one in _PART.finditer(script)]
    found = [(kind, text) for kind, text in found if text]
    sounds = iter(spoken([part for part in found if part[0] != "pause"], voice, piper))
    pieces, parts = [np.zeros(RATE // 2)], []
    for (kind, text), (following, _) in zip(found, [*found[1:], ("", "")], strict=True):
        start = sum(map(len, pieces)) / RATE
        pieces.append(np.zeros(round(float(text) * RATE)) if kind == "pause" else next(sounds))
        parts.append(Part(kind, text, start, start + len(pieces[-1]) / RATE))
        if "pause" not in (kind, following):
            gap = (0.06, 0.4) if "filler" in (kind, following) else (0.2, 0.7)
            pieces.append(np.zeros(round(random.uniform(*gap) * RATE)))
    dry = np.concatenate(pieces)
    echo = random.normal(size=RATE // 4) * np.exp(-np.arange(RATE // 4) / (0.04 * RATE))
    wet = dry + signal.fftconvolve(dry, 0.2 * echo / np.linalg.norm(echo))[: len(dry)]
    hiss = signal.lfilter([1], [1, -0.9], random.normal(size=len(dry)))
    with_picture(wet + hiss / hiss.std() * 0.08 * 10 ** (-random.uniform(28, 40) / 20), path)
    truth.write_text(json.dumps(parts))
    return parts


def with_picture(sound: np.ndarray, path: Path, *, silent: bool = False) -> None:
    still = ["-f", "lavfi", "-i", f"color=gray:s=160x90:r=25:d={len(sound) / RATE}"]
    heard = ["-f", "f32le", "-ar", str(RATE), "-i", "-", "-c:a", "flac", *["-an"] * silent]
    command = ["ffmpeg", "-v", "error", "-y", *still, *heard, "-preset", "ultrafast", path]
    subprocess.run(command, input=sound.astype(np.float32).tobytes(), check=True)


def spoken(parts: list[tuple[str, str]], voice: str, piper: Path | None) -> list[np.ndarray]:
    engine, _, name = voice.partition(":")
    with tempfile.TemporaryDirectory() as folder:
        jobs = [
            (
                f"{text}," if kind == "filler" else text,
                _FILLER_SLOWNESS if kind == "filler" else 1,
                f"{folder}/{n}.wav",
            )
            for n, (kind, text) in enumerate(parts)
        ]
        if engine not in ("espeak", "flite"):
            subprocess.run([piper, "-c", _PIPER, voice], input=json.dumps(jobs), text=True, check=True)
        for text, slowness, path in jobs:
            if engine == "espeak":
                subprocess.run(
                    ["espeak-ng", "-v", name, "-s", str(round(160 / slowness)), "-w", path, text], check=True
                )
            elif engine == "flite":
                stretch = f"duration_stretch={slowness}"
                subprocess.run(
                    ["flite", "-voice", name, "--setf", stretch, "-t", text, "-o", path], check=True
                )
        return [_trimmed(path) for _, _, path in jobs]


def _trimmed(path: str) -> np.ndarray:
    """At one level, from its first to its last moment within 35 dB of its loudest."""
    rate, samples = wavfile.read(path)
    sound = signal.resample_poly(samples.astype(float), RATE, rate)
    power = np.convolve(sound**2, np.ones(RATE // 100), "same")
    audible = np.flatnonzero(power > power.max() * 10**-3.5)
    sound = sound[audible[0] : audible[-1]]
    return sound / sound.std() * 0.08
