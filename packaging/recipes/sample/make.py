"""Rebuild the synthetic take in resources/sample, whose README says how to run this."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import action
import av
import cv2
import numpy as np
import room
from huggingface_hub import hf_hub_download
from paint import HEIGHT, WIDTH, Camera, Face, Image, Limb, Shape, Vec, vec
from piper import PiperVoice, SynthesisConfig
from scipy.signal import fftconvolve

FOLDER = Path(__file__).resolve().parents[3] / "resources" / "sample"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
VOICE_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
SAMPLE_RATE, FRAME_RATE = 22050, 30
SIZE = (WIDTH // 2, HEIGHT // 2)
COVERED_S = (18.0, 22.0)
BT709 = 1  # FFmpeg's code for its matrix, primaries and transfer alike.


@dataclass(frozen=True)
class Recorder:
    name: str
    start_s: float
    end_s: float
    level: float
    echo: float
    noise: float
    crf: int


RECORDERS = [
    Recorder("front", 0.0, 39.4, level=0.7, echo=0.08, noise=0.0005, crf=29),
    Recorder("head", 1.5, 39.0, level=0.85, echo=0.14, noise=0.004, crf=32),
    Recorder("side", 3.2, 39.2, level=0.35, echo=0.4, noise=0.003, crf=31),
]


def narrate() -> tuple[Vec, str]:
    """The voice in take time, and its subtitles."""
    files = [
        hf_hub_download("rhasspy/piper-voices", VOICE + end, revision=VOICE_REVISION) for end in ("", ".json")
    ]
    voice = PiperVoice.load(files[0], files[1])
    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)  # Piper's noise cannot be seeded.
    speech, cues = np.zeros(40 * SAMPLE_RATE), []
    for number, (start_s, text) in enumerate(action.LINES, 1):
        line = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text, steady)])
        speech[round(start_s * SAMPLE_RATE) :][: len(line)] = line
        times = f"00:00:{start_s:06.3f} --> 00:00:{start_s + len(line) / SAMPLE_RATE:06.3f}"
        cues.append(f"{number}\n{times.replace('.', ',')}\n{text}\n")
    return speech, "\n".join(cues)


def hear(recorder: Recorder, speech: Vec, rng: np.random.Generator) -> Vec:
    """The voice and the blocks' knocks through one microphone, in source time."""
    sound, decay_s = speech.copy(), np.arange(SAMPLE_RATE // 3) / SAMPLE_RATE
    for index, grab_s in enumerate(action.GRABS_S):
        ring = np.sin(2 * np.pi * np.outer(decay_s, vec(1, 2.3, 3.9) * (380 + 50 * index)))
        knock = ring @ vec(0.3, 0.15, 0.08) * np.exp(-decay_s / 0.018)
        sound[round((grab_s + action.CARRY_S) * SAMPLE_RATE) :][: len(knock)] += knock
    response = rng.normal(size=len(decay_s)) * np.exp(-decay_s / 0.05) * (decay_s > 0.008)
    response *= recorder.echo / np.linalg.norm(response)
    response[0] = 1  # No delay on the direct path, so the start times are the true offsets.
    sound = fftconvolve(sound, response)
    sound = sound[round(recorder.start_s * SAMPLE_RATE) : round(recorder.end_s * SAMPLE_RATE)]
    return np.asarray(
        sound * recorder.level / np.abs(sound).max() + rng.normal(0, recorder.noise, len(sound))
    )


def cast_shadows(image: Image, camera: Camera, shapes: list[Shape], top: list[Shape]) -> None:
    """Darken the table's top under the shapes."""

    def drop(points: Vec) -> Vec:
        return points + (points[..., 2:] - room.TABLE_M) * vec(0.25, 0.1, -1)

    flat: list[Shape] = [
        Limb(drop(shape.start), drop(shape.end), (shape.radii[0] / 2, shape.radii[1] / 2), (255, 255, 255))
        if isinstance(shape, Limb)
        else Face(drop(shape.corners), shape.anchor)
        for shape in shapes
    ]
    outline: list[Shape] = [replace(face, texture=None) for face in top if isinstance(face, Face)]
    shadow, table = (camera.paint(np.zeros((HEIGHT, WIDTH), np.uint8), [part]) for part in (flat, outline))
    darkness = cv2.multiply(cv2.blur(shadow, (11, 11)), table, scale=0.25 / 255)
    cv2.multiply(image, cv2.cvtColor(255 - darkness, cv2.COLOR_GRAY2RGB), image, 1 / 255)


def cover(image: Image, take_s: float) -> Image:
    """A dark cloth that drops over the lens, hides all of it for COVERED_S, and lifts again."""
    lowered = action.during(take_s, [(COVERED_S[0] - 0.15, COVERED_S[1] + 0.15)], 0.3)
    if not lowered:
        return image
    y, x = np.mgrid[0 : 1 : SIZE[1] * 1j, 0 : 1 : SIZE[0] * 1j]
    opacity = np.clip((1.5 * lowered - y - 0.3 * x) / 0.15, 0, 1)[..., None]
    cloth = (1 + 0.25 * np.sin(9 * x + 3 * y))[..., None] * vec(11, 10, 13)
    return np.asarray(image * (1 - opacity) + cloth * opacity, np.uint8)


def film(name: str, take_times_s: Iterable[float], speech: Vec) -> Iterator[Image]:
    rng = np.random.default_rng(1)
    scenery, table = room.build(rng), room.table(rng)
    blank, tripod = np.zeros((HEIGHT, WIDTH, 3), np.uint8), room.TRIPODS.get(name)
    backdrop = tripod.paint(blank, scenery) if tripod else blank
    for take_s in take_times_s:
        mouth = min(6 * float(speech[round(take_s * SAMPLE_RATE) :][: SAMPLE_RATE // 15].std()), 1)
        head_camera, legs, body, over = action.pose(take_s, mouth)
        camera = tripod or head_camera
        image = camera.paint(
            backdrop.copy(), [legs, *table] if tripod else [*scenery, room.tripods(), *table]
        )
        cast_shadows(image, camera, over, table[-1])
        camera.paint(image, [body + over if tripod else over])
        image = np.asarray(cv2.resize(image, SIZE, interpolation=cv2.INTER_AREA), np.uint8)
        yield cover(image, take_s) if name == "side" else image


def write(path: Path, images: Iterable[Image], sound: Vec, crf: int) -> None:
    with av.open(path, "w", options={"movflags": "+faststart"}) as container:
        # One thread, since x264's output depends on how many it has.
        x264 = f"keyint={FRAME_RATE}:scenecut=0:threads=1"
        options = {"crf": str(crf), "preset": "veryslow", "tune": "animation", "x264-params": x264}
        video = container.add_stream("libx264", FRAME_RATE, options)
        video.cctx.width, video.cctx.height, video.cctx.pix_fmt = *SIZE, "yuv420p"
        codec = video.cctx
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        audio = container.add_stream("aac", SAMPLE_RATE, layout="mono", bit_rate=32_000)
        step = SAMPLE_RATE // FRAME_RATE
        for index, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(image, "rgb24")
            frame = frame.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")
            samples = av.AudioFrame.from_ndarray(
                sound[None, index * step :][:, :step].astype("f4"), "fltp", "mono"
            )
            frame.pts, samples.pts, samples.sample_rate = index, index * step, SAMPLE_RATE
            container.mux(video.encode(frame) + audio.encode(samples))
        container.mux(video.encode() + audio.encode())


def main() -> None:
    speech, subtitles = narrate()
    (FOLDER / "narration.srt").write_text(subtitles, encoding="utf-8")
    for seed, recorder in enumerate(RECORDERS):
        frames = range(round(recorder.start_s * FRAME_RATE), round(recorder.end_s * FRAME_RATE))
        images = film(recorder.name, (frame / FRAME_RATE for frame in frames), speech)
        path = FOLDER / f"{recorder.name}.mp4"
        write(path, images, hear(recorder, speech, np.random.default_rng(seed)), recorder.crf)
        print(f"{path.name}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
