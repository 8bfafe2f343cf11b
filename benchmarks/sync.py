"""How exactly recordings are synced, and how often a sure answer is wrong, beside BBC's audio-offset-finder.

    CUTAWAY_TEST_DATA=... python -m benchmarks.sync [rooms] [real] [unrelated] [loops] [echo] [moving]

Develop with --develop: the reported figures use neither its seed nor its stretch of speech.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from app.base.progress import ignore_progress
from app.media.reading.probe import probe
from app.media.sync.place import line_up
from app.media.sync.records import Placement, Recording
from benchmarks import rooms
from benchmarks.rooms import RATE, Microphone

INSTALL_PEER = (
    "pip install audio-offset-finder in a venv of its own, and pass --peer VENV/bin/audio-offset-finder"
)
DEVELOPMENT_SECONDS = 70  # Of the narration. The rest is for the reported figures.
OVERLAPS = {20: 24, 60: 12, 600: 4, 3600: 2}  # Seconds, and how many pairs.
PHONE_CODECS = [("m4a", "aac", 44100, 64000), ("m4a", "aac", 16000, 24000), ("ogg", "libopus", 48000, 16000)]


@dataclass(frozen=True)
class Trial:
    kind: str
    a: Path
    b: Path
    # (b's time, a's time) at both ends of the overlap. Empty if the recordings are unrelated.
    truth: tuple[tuple[float, float], ...]


class Studio:
    """Makes the pairs. Each method is a row of the table."""

    def __init__(self, data: Path, folder: Path, speech, longest: float) -> None:
        self.data, self.folder, self.longest = data, folder, longest
        self.speech = speech
        self.rng = np.random.default_rng()

    def rooms(self) -> Iterator[Trial]:
        for overlap, count in OVERLAPS.items():
            for number in range(count if overlap <= self.longest else 0):
                pair = self._pair(overlap, snr_db=(0, 10, 20)[number % 3])
                yield self._trial(f"{overlap} s", self._scene(pair), pair)

    def real(self) -> Iterator[Trial]:
        for a, b, offset in [
            ("timbl_1.mp3", "timbl_2.mp3", 12.254),
            ("timbl_1.mp3", "timbl_3.mp3", 12.223),
            ("two_mics_B.wav", "two_mics_A.wav", 0.579),
        ]:
            yield Trial(b, self.data / "sync" / a, self.data / "sync" / b, ((0, offset),))

    def unrelated(self) -> Iterator[Trial]:
        """One voice and its backing music in both. Half are clean, so that chance likenesses show."""
        for number in range(240):
            cut = round(self.rng.uniform(0.3, 0.7) * len(self.speech))
            scenes = self.speech[:cut], self.speech[cut:]
            if built := number % 4 >= 2:
                scenes = tuple(rooms.collage(part, self.rng.uniform(30, 180), self.rng) for part in scenes)
            paths = []
            for name, scene in zip("ab", scenes, strict=True):
                most = len(scene) / RATE - 1
                seconds = self.rng.uniform(5, most)
                microphone = self._microphone(self.rng.uniform(0, most - seconds), seconds)
                if number % 2:
                    microphone = replace(microphone, snr_db=50, direct_db=30)
                paths.append(self._file(name, scene, microphone))
            yield Trial("collage" if built else "speech", *paths, ())

    def loops(self) -> Iterator[Trial]:
        half = len(self.speech) // 2
        for number in range(90):
            pair = self._pair(self.rng.uniform(20, 40))
            seconds = max(m.start + m.seconds for m in pair) + 1
            music = rooms.music(seconds, self.rng.choice([1, 2, 4, 8, 12]), self.rng)
            voices = [rooms.collage(part, seconds, self.rng) for part in np.split(self.speech, [half])]
            first, second = (music + voice * music.std() / voice.std() for voice in voices)
            if number % 3 == 0:
                yield self._trial("music alone", music, pair)
            elif number % 3 == 1:
                yield self._trial("under shared speech", first, pair)
            else:
                paths = self._file("a", first, pair[0]), self._file("b", second, pair[1])
                yield Trial("under other speech", *paths, ())

    def echo(self) -> Iterator[Trial]:
        for number in range(90):
            a, b = (
                replace(
                    microphone,
                    direct_db=self.rng.uniform(-12, -1),
                    decay_seconds=self.rng.uniform(0.4, 1.2),
                    gain_control=True,
                )
                for microphone in self._pair(self.rng.choice([20, 60]))
            )
            if slap := number % 2:
                b = replace(b, slap=self.rng.uniform(1, 2))
            codec = PHONE_CODECS[number % 3]
            yield self._trial("and a louder slap" if slap else "diffuse", self._scene((a, b)), (a, b), codec)

    def moving(self) -> Iterator[Trial]:
        for _ in range(30):
            a, b = self._pair(self.rng.choice([20, 60]))
            pair = a, replace(b, roam_metres=self.rng.uniform(0.3, 2))
            yield self._trial("by up to 2 m", self._scene(pair), pair)

    def _microphone(self, start: float, seconds: float) -> Microphone:
        snr_db, direct_db, decay_seconds = self.rng.uniform((0, 0, 0.2), (20, 10, 0.8))
        return Microphone(start, seconds, 0, snr_db, direct_db, decay_seconds)

    def _pair(self, overlap: float, **both: float) -> tuple[Microphone, Microphone]:
        """Either may start first, and either may stop first."""
        before, after = (self.rng.permutation([0, self.rng.uniform(1, 20)]) for _ in range(2))
        a, b = (
            replace(self._microphone(1 + before.max() - early, early + overlap + late), **both)
            for early, late in zip(before, after, strict=True)
        )
        drift_ppm = self.rng.choice([-300, 300, *self.rng.uniform(-300, 300, 2)])
        return a, replace(b, drift_ppm=drift_ppm)

    def _scene(self, pair: tuple[Microphone, Microphone]):
        """The speech as it was spoken, where there is enough of it."""
        seconds = max(m.scene_time(m.seconds) for m in pair) + 1
        spare = len(self.speech) - round(seconds * RATE)
        return (
            self.speech[self.rng.integers(spare) :]
            if spare > 0
            else rooms.collage(self.speech, seconds, self.rng)
        )

    def _trial(self, kind: str, scene, pair: tuple[Microphone, Microphone], codec=None) -> Trial:
        a, b = pair
        ends = max(a.start, b.start), min(m.scene_time(m.seconds) for m in pair)
        truth = tuple(((end - b.start) / (1 + b.drift_ppm / 1e6), end - a.start) for end in ends)
        return Trial(kind, self._file("a", scene, a, codec), self._file("b", scene, b, codec), truth)

    def _file(self, name: str, scene, microphone: Microphone, codec=None) -> Path:
        suffix, encoder, rate, bit_rate = codec or ("wav", "pcm_s16le", RATE, 0)
        sound = rooms.record(scene, microphone, self.rng)
        return rooms.write(
            self.folder / f"{name}.{suffix}", sound, codec=encoder, rate=rate, bit_rate=bit_rate
        )


# Each row's tolerance in milliseconds, and whether the peer is run on it.
ROWS = {
    "rooms": (2, True),
    "real": (15, True),
    "unrelated": (0, False),
    "loops": (2, False),
    "echo": (1000 / 60, False),
    "moving": (1000 / 60, False),
}


def speech(data: Path, develop: bool):
    parts = np.split(rooms.read(data / "speech" / "muffins.mp3"), [DEVELOPMENT_SECONDS * RATE])
    return parts[0] if develop else parts[1]


def error_ms(trial: Trial, offset: float, drift_ppm: float = 0) -> float:
    """At the worse end of the overlap."""
    errors = (abs(offset + b_time * (1 + drift_ppm / 1e6) - a_time) for b_time, a_time in trial.truth)
    return 1000 * max(errors, default=np.inf)


def ours(trial: Trial) -> Placement:
    return line_up([Recording("", (probe(path),)) for path in (trial.a, trial.b)], ignore_progress)[1]


def theirs(peer: str, trial: Trial) -> float:
    command = [peer, "--within", trial.a, "--find-offset-of", trial.b, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["time_offset"]


def report(name: str, results: list[tuple[float, float]], tolerance_ms: float) -> None:
    """Each result is our error and the peer's. NaN means unsure, or that the peer was not run."""
    errors, peers = np.array(results).T
    sure = errors[~np.isnan(errors)]
    text = f"{name:32} {len(errors):4} pairs {len(errors) - len(sure):4} unsure"
    text += f" {np.sum(sure > tolerance_ms):3} wrong"
    if len(sure):
        text += f"  median {np.median(sure):6.3f} ms  worst {sure.max():6.3f} ms"
    # The peer's errors leave out the pairs where it is more than 2 s off, which are counted as lost.
    if (found := peers < 2000).any():
        text += f" | peer: {np.sum(~found)} lost, median {np.median(peers[found]):.1f} ms"
        ratio = np.nanmean(errors[found]) / peers[found].mean()
        text += f", worst {peers[found].max():.1f} ms; our mean error / its {ratio:.2g}"
    print(text, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; all by default")
    parser.add_argument("--develop", action="store_true")
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--speech", type=Path, help="another recording to play in the rooms")
    parser.add_argument("--longest", type=float, default=3600, help="leave out longer overlaps, in seconds")
    parser.add_argument("--peer", default=shutil.which("audio-offset-finder"), help=INSTALL_PEER)
    options = parser.parse_args()
    if "CUTAWAY_TEST_DATA" not in os.environ:
        parser.error("Set CUTAWAY_TEST_DATA to the folder that holds speech/ and sync/.")
    if not options.peer:
        print(f"audio-offset-finder is not on PATH, so it is left out. To compare: {INSTALL_PEER}")

    with tempfile.TemporaryDirectory() as folder:
        data = Path(os.environ["CUTAWAY_TEST_DATA"])
        voice = rooms.read(options.speech) if options.speech else speech(data, options.develop)
        studio = Studio(data, Path(folder), voice, options.longest)
        for row in options.rows or ROWS:
            tolerance_ms, with_peer = ROWS[row]
            studio.rng = np.random.default_rng(
                [1 if options.develop else options.seed, list(ROWS).index(row)]
            )
            results: dict[str, list[tuple[float, float]]] = {}
            for trial in getattr(studio, row)():
                found = ours(trial)
                error = np.nan if found.doubt else error_ms(trial, float(found.offset), found.drift_ppm)
                peer = error_ms(trial, theirs(options.peer, trial)) if with_peer and options.peer else np.nan
                results.setdefault(trial.kind, []).append((error, peer))
            for kind, of_kind in results.items():
                report(f"{row}: {kind}", of_kind, tolerance_ms)


if __name__ == "__main__":
    main()
