"""Long, heavy footage built from the real clips, kept in a folder between runs."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

lazy import numpy as np

lazy from benchmarks import rooms, sync

CAMERAS = "ego_aria", "exo_cam01", "exo_cam03", "exo_cam04"
MICROPHONES = (0.0, 0.0), (7.3, 120.0), (19.9, -280.0)  # Start in seconds, and drift in ppm.
_CARDS = {
    "MP4": ("gopro_hero7.mp4", "DCIM/100GOPRO/GX01{:04}.MP4", "-map_metadata 0"),
    "AVCHD": ("avchd_00000.MTS", "PRIVATE/AVCHD/BDMV/STREAM/{:05}.MTS", "-mpegts_m2ts_mode 1"),
}
_HEVC = "-c:v libx265 -preset ultrafast -b:v 55M -x265-params keyint=60:min-keyint=60:log-level=none"
_PIECE_FRAMES = 900


def data_folder() -> Path:
    if not (folder := os.environ.get("CUTAWAY_TEST_DATA")):
        sys.exit("Set CUTAWAY_TEST_DATA to the folder of real footage.")
    return Path(folder)


def real_speech(suffix: str = ".mp3") -> Path:
    """208 s of narration or, as .srt, its transcript."""
    return data_folder() / "speech" / f"muffins{suffix}"


def ffmpeg(*arguments: str | Path) -> None:
    """Strings are split at spaces, and paths stay whole."""
    words = [word for part in arguments for word in (part.split() if isinstance(part, str) else [part])]
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-nostdin", *words], check=True)


def kept(path: Path, make: Callable[[Path], object]) -> Path:
    """A file or a folder. It gets its name only once it is whole."""
    if not path.exists():
        partial = path.with_stem(f"{path.stem}-partial")
        shutil.rmtree(partial, ignore_errors=True)
        (partial.parent if path.suffix else partial).mkdir(parents=True, exist_ok=True)
        make(partial)
        partial.rename(path)
    return path


def camera_file(
    path: Path, source: Path, seconds: int, encoding: str, *, size: str = "1920:1080", rate: int = 30
) -> Path:
    """Some of `source`, resized and given a sensor's noise, with real speech, and repeated to `seconds`."""

    def make(partial: Path) -> None:
        piece, length = path.with_stem(f"{path.stem}-piece"), min(seconds, 30 if rate == 30 else 10)
        picture = f"-vf setpts=PTS*30/{rate},scale={size},setsar=1,noise=alls=6:allf=t -r {rate}"
        ffmpeg("-i", source, "-i", real_speech(), f"-t {length} -ar 48000", picture, encoding, piece)
        ffmpeg("-stream_loop -1 -i", piece, f"-t {seconds} -c copy", partial)
        piece.unlink()

    return kept(path, make)


def h264(keyframe_seconds: int = 1, bits_a_second: str = "16M") -> str:
    frames = 30 * keyframe_seconds
    keyframes = f"-g {frames} -keyint_min {frames} -sc_threshold 0"
    return f"-c:v libx264 -preset superfast -b:v {bits_a_second} {keyframes}"


@dataclass(frozen=True)
class Inputs:
    folder: Path
    scale: float = 1  # Of every length, and of the number of files.

    def scaled(self, amount: int, least: int = 4) -> int:
        return max(round(amount * self.scale), least)

    def hand_held(self, name: str, seconds: int, encoding: str, **shape) -> Path:
        clip = data_folder() / "summe" / "playing_ball.mp4"
        return camera_file(self.folder / name, clip, self.scaled(seconds), encoding, **shape)

    def full_hd(self) -> Path:
        return self.hand_held("1080p.mp4", 600, h264())

    def phone(self) -> Path:
        return self.hand_held("short.mp4", 10, h264())

    def sparse(self) -> Path:
        return self.hand_held("sparse.mp4", 300, h264(10))

    def ultra_hd(self) -> Path:
        return self.hand_held("4k60.mp4", 120, _HEVC, size="3840:2160", rate=60)

    def prores(self) -> Path:
        return self.hand_held("prores.mov", 600, "-c:v prores -profile:v 0")

    def hours(self, count: int) -> Path:
        return self.hand_held(f"hours-{count}.mp4", 3600 * count, h264(1, "400k"), size="320:180")

    def cameras(self) -> list[Path]:
        """They start together. Their sound repeats, so it could not sync them."""
        names, take = (f"{name}.mp4" for name in CAMERAS), data_folder() / "takes" / "cooking"
        return [camera_file(self.folder / name, take / name, self.scaled(300), h264()) for name in names]

    def take(self) -> list[Path]:
        """The same cameras, started a second apart, with speech that goes on."""
        seconds = self.scaled(60, least=20)
        return [
            self._dubbed(f"take/{camera.name}", camera, seconds, late_seconds=late)
            for late, camera in enumerate(self.cameras())
        ]

    def long_take(self) -> list[Path]:
        """The same cameras for an hour, 29 GB, with the sound of `recordings`. The last two share one."""
        sounds = self.recordings()
        return [
            self._dubbed(f"long-take/{camera.name}", camera, self.scaled(3600, least=120), sound=sound)
            for camera, sound in zip(self.cameras(), [*sounds, sounds[-1]], strict=True)
        ]

    def steady(self) -> Path:
        """`full_hd` without the pause of a few milliseconds where it repeats, so evenly spaced."""
        return self._dubbed("steady.mp4", self.full_hd(), self.scaled(600, least=60))

    def speech(self, name: str, seconds: int) -> Path:
        options = f"-t {seconds} -c copy"
        return kept(
            self.folder / name, lambda path: ffmpeg("-stream_loop -1 -i", real_speech(), options, path)
        )

    def clips(self, name: str, lengths: list[int]) -> Path:
        """A folder of one camera's files, recorded a few minutes apart."""
        source = self.steady()

        def make(folder: Path) -> None:
            for number, seconds in enumerate(lengths):
                began = datetime(2026, 6, 1, 8) + timedelta(minutes=2 * number)
                start = 7 * number % (self.scaled(600, least=60) - seconds)
                options = f"-t {seconds} -c copy -metadata creation_time={began.isoformat()}Z"
                ffmpeg(f"-ss {start} -i", source, options, folder / f"IMG_{number + 1:04}.MOV")

        return kept(self.folder / name, make)

    def many(self, count: int) -> Path:
        """Of fewer than 25, Cutaway would ask the sound whether they overlap, and these repeat it."""
        return self.clips(f"many-{count}", [4] * self.scaled(count, least=25))

    def card(self, kind: str) -> Path:
        """Hard links to one long file from a real camera, so they are read from memory."""
        source, pattern, options = _CARDS[kind]

        def make(card: Path) -> None:
            first, *others = (
                card / pattern.format(number + 1) for number in range(self.scaled(500, least=30))
            )
            first.parent.mkdir(parents=True)
            streams = "-map 0:v -map 0:a -map 0:s? -c copy"
            ffmpeg("-stream_loop 20 -i", data_folder() / "cameras" / source, streams, options, first)
            for path in others:
                path.hardlink_to(first)

        return kept(self.folder / f"card-{kind}", make)

    def recordings(self) -> list[Path]:
        """An hour of a simulated room from each of `MICROPHONES`, as 48 kHz stereo AAC."""

        def make(folder: Path) -> None:
            random, seconds = np.random.default_rng(2027), self.scaled(3600, least=120)
            scene = rooms.collage(sync.speech(data_folder(), develop=False), seconds + 30, random)
            for number, (start, drift_ppm) in enumerate(MICROPHONES):
                sound = rooms.record(scene, rooms.Microphone(start, seconds, drift_ppm, snr_db=15), random)
                path = folder / f"{'abc'[number]}.m4a"
                rooms.write(path, sound, codec="aac", rate=48000, layout="stereo", bit_rate=128000)

        return sorted(kept(self.folder / "recordings", make).iterdir())

    def _dubbed(
        self, name: str, source: Path, seconds: int, late_seconds: int = 0, sound: Path | None = None
    ) -> Path:
        def make(partial: Path) -> None:
            piece = partial.with_stem("piece")
            ffmpeg(
                f"-ss {late_seconds} -i",
                source,
                f"-frames:v {_PIECE_FRAMES - 30 * late_seconds} -an -c copy",
                piece,
            )
            late = f"-af atrim={late_seconds},asetpts=N/SR/TB -aac_coder fast -ar 48000 -b:a 192k"
            streams = f"-map 0:v -map 1:a -t {seconds} -c:v copy"
            ffmpeg(
                "-stream_loop -1 -i",
                piece,
                "-stream_loop -1 -i",
                sound or real_speech(),
                streams,
                "-c:a copy" if sound else late,
                partial,
            )
            piece.unlink()

        return kept(self.folder / name, make)
