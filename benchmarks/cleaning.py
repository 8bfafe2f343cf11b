"""What cleaning removes and loses, and whether words are invented. docs/speech.md has the figures.

    python -m benchmarks.cleaning scripts FOLDER [--development] [--piper PYTHON --voices FOLDER]
    python -m benchmarks.cleaning real FOLDER
    python -m benchmarks.cleaning speechless FOLDER
    python -m benchmarks.cleaning languages FOLDER
    python -m benchmarks.cleaning models FOLDER

FOLDER keeps the takes that are built. `real`, `speechless` and `models` need CUTAWAY_TEST_DATA.
"""

import argparse
import math
import os
import time
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import numpy as np
import pysubs2
from scipy import signal

from app.base.progress import ignore_progress
from app.base.time import ZERO, Span
from app.edit.cleanups import cleaned_out, set_cleaning
from app.edit.moments import Blemish, ReelTaste
from app.edit.project import Project
from app.edit.propose import propose
from app.edit.take import Camera, Clip
from app.media.reading.probe import probe
from app.workflows.analysis.listening import Listener
from app.workflows.analysis.narration import file_alone, file_words, words_of
from app.workflows.first_cut import first_cut
from app.workflows.importing.brief import Brief
from benchmarks.cleaning_scripts import DEVELOPMENT, HELD_OUT, LINES
from benchmarks.cleaning_speech import RATE, Part, build, spoken, with_picture
from benchmarks.speed.speech import word_errors

_DEVELOPMENT_TAKES = [
    ("bread", "en_US-ljspeech-medium"),
    ("bicycle", "en_US-ljspeech-medium"),
    ("bread", "flite:rms"),
    ("bicycle", "espeak:en-us"),
]
_HELD_OUT_TAKES = [
    (script, voice) for script in HELD_OUT for voice in ("en_US-john-medium", "en_GB-cori-high", "flite:slt")
]
_CLIPPED_SECONDS = 0.03  # Less than this, at the faint end of a word, cannot be heard.
_REMOVED_SHARE, _NATURAL_PAUSE_SECONDS = 0.85, 1.0


def scripts(options: argparse.Namespace) -> None:
    """Built takes. A filler or fluff counts as removed if 85% of it is, and a pause if under 1 s is left."""
    counts = Counter()
    for script, voice in _DEVELOPMENT_TAKES if options.development else _HELD_OUT_TAKES:
        path = options.folder / f"{script}-{voice.replace(':', '-')}.mkv"
        if ":" not in voice and not (options.piper and options.voices):
            print(f"{path.stem} is passed over, since it needs --piper and --voices.")
            continue
        model = voice if ":" in voice else str(next(options.voices.rglob(f"{voice}.onnx")))
        parts = build((DEVELOPMENT | HELD_OUT)[script], model, path, options.piper)
        cleaned, tightened = _cuts([path])
        for part in parts:
            removed, length = _removed(cleaned, part.start, part.end), part.end - part.start
            if part.kind == "wanted":
                counts["words"] += len(part.text.split())
                counts["lost by --tighten"] += _lost(part, _removed(tightened, part.start, part.end))
                counts["lost by --clean"] += (is_wrong := _lost(part, removed))
            else:
                is_pause = part.kind == "pause"
                is_wrong = length - removed > (
                    _NATURAL_PAUSE_SECONDS if is_pause else length * (1 - _REMOVED_SHARE)
                )
                counts.update({part.kind: 1, f"{part.kind} removed": not is_wrong})
            if is_wrong:
                print(f"  {path.stem}: {removed:.2f} of {length:.2f} s cut from {part}")
    kinds = "filler", "fluff", "pause"
    for kind in kinds:
        print(f"{kind}: {counts[f'{kind} removed']} of {counts[kind]} removed")
    print(f"All: {sum(counts[f'{k} removed'] for k in kinds) / sum(counts[k] for k in kinds):.1%}")
    print(
        f"Of {counts['words']} wanted words:", *(f"{counts[key]} {key}." for key in counts if "lost" in key)
    )


def real(options: argparse.Namespace) -> None:
    """Prints what is cut, to be read, since nobody has marked these recordings' fillers and fluffs.

    It counts the recognised words that a drop touches without meaning to, and the meetings' annotated turns
    of which less than half is left.
    """
    data, counts = _data(), Counter()
    turns = [line.split() for line in (data / "meetings/turns.rttm").read_text().splitlines()]
    for path in sorted([*data.glob("meetings/*.flac"), *data.glob("speech/*.mp3"), *data.glob("vlogs/*")]):
        files, media = [path], probe(path)
        if not media.picture:
            files.insert(0, options.folder / f"still-{path.stem}.mkv")
            if not files[0].exists():
                with_picture(np.zeros(round(media.duration * RATE)), files[0], silent=True)
        cleaned, tightened = _cuts(files)
        meant = [one for one in cleaned_out(cleaned) if one.kind is not Blemish.PAUSE]
        counts.update(one.kind.value for one in cleaned_out(cleaned))
        for one in meant:
            before = "".join(
                w.text for w in cleaned.words if one.core[0] - 2 < w.start and w.end <= one.core[0]
            )
            after = "".join(w.text for w in cleaned.words if one.core[1] <= w.start < one.core[1] + 2)
            print(f"  {path.stem} {one.core[0]:.2f}–{one.core[1]:.2f}:{before} [{one.reason}]{after}")
        for word in cleaned.words:
            if not any(one.core[0] < word.end and word.start < one.core[1] for one in meant):
                counts["words"] += 1
                for name, cut in ("--clean", cleaned), ("--tighten", tightened):
                    counts[f"words touched by {name}"] += (
                        _removed(cut, word.start, word.end) > _CLIPPED_SECONDS
                    )
        for start, length in ((float(turn[3]), float(turn[4])) for turn in turns if turn[1] == path.stem):
            counts["turns"] += 1
            if (
                removed := max(_removed(cut, start, start + length) for cut in (cleaned, tightened))
            ) > length / 2:
                counts["turns lost"] += 1
                print(f"  {path.stem} {start:.2f}: {removed:.2f} s of a turn of {length:.2f} s is cut")
    print(dict(counts))


def speechless(options: argparse.Namespace) -> None:
    """Real clips, and built music, wind and machines."""
    random, times = np.random.default_rng(0), np.arange(20 * RATE) / RATE
    noise = random.normal(size=len(times))
    pitch = 220 * 2 ** (random.choice([0, 2, 4, 5, 7, 9, 12], 40)[(times * 2).astype(int)] / 12)

    def tone(hertz: np.ndarray) -> np.ndarray:
        return signal.sawtooth(2 * np.pi * np.cumsum(hertz) / RATE)

    sounds = {
        "plucked": tone(pitch) * np.exp(-5 * (times % 0.5)),
        "bowed": tone(pitch * (1 + 0.02 * np.sin(35 * times))) + tone(pitch / 2) / 2,
        "drums": noise * np.exp(-30 * (times % 0.25)) + np.sin(380 * times) * np.exp(-12 * (times % 0.5)),
        "wind": signal.lfilter([1], [1, -0.99], noise) * (1.2 + np.sin(1.3 * times) * np.sin(0.4 * times)),
        "engine": tone(110 + 50 * np.sin(0.9 * times)) + noise / 5,
        "drill": tone(400 + 150 * (times % 2)) * (times % 2 < 1.2) + noise / 20,
    }
    for name, sound in sounds.items():
        with_picture(0.5 * sound / np.abs(sound).max(), options.folder / f"{name}.mkv")
    built, listener = [options.folder / f"{name}.mkv" for name in sounds], Listener(ignore_progress)
    for path in [_data() / "action/clean_and_jerk.mp4", *sorted(_data().glob("cameras/*")), *built]:
        print(f"{path.name}: {len(file_words(probe(path), listener))} words")


def languages(options: argparse.Namespace) -> None:
    """Built takes that change language."""
    for order in ("en", "en", "de", "en", "en"), ("es", "es", "en", "fr", "fr"):
        path, lines = options.folder / f"{'-'.join(order)}.mkv", {code: iter(LINES[code]) for code in order}
        if not path.exists():
            voices = ("flite:rms" if code == "en" else f"espeak:{code}" for code in order)
            said = [
                spoken([("wanted", next(lines[c]))], v, None)[0] for c, v in zip(order, voices, strict=True)
            ]
            with_picture(np.concatenate([np.pad(sound, RATE // 3) for sound in said]), path)
        (take,) = Listener(ignore_progress).speech(file_alone(probe(path)))
        for language, words in groupby(take.words, lambda said: said.language):
            print(f"  {path.stem} [{language}]{''.join(said.text for said in words)}")


def models(_: argparse.Namespace) -> None:
    """Errors against a machine's transcript of real narration. Use an empty CUTAWAY_HOME for the times."""
    path = _data() / "speech/muffins.mp3"
    written = " ".join(caption.plaintext for caption in pysubs2.load(str(path.with_suffix(".srt"))))
    for name in "base", "small":
        began = time.process_time()
        takes = Listener(ignore_progress).speech(replace(file_alone(probe(path)), speech_model=name))
        errors = word_errors(written, "".join(word.text for word in words_of(takes)))
        print(
            f"{name}: {errors:.1%} of words differ, in {time.process_time() - began:.0f} s of processor time"
        )


def _cuts(files: list[Path]) -> tuple[Project, Project]:
    """With --clean, and with --tighten."""
    cameras = [Camera(path.stem, (Clip(probe(path)),)) for path in files]
    both = first_cut(
        cameras, Brief(reel_taste=ReelTaste(tighten=True, clean=True)), on_progress=ignore_progress
    )
    return propose(replace(both, reel_taste=ReelTaste(clean=True))), set_cleaning(both, False)


def _removed(project: Project, start: float, end: float) -> float:
    span = Span(max(Fraction(start), ZERO), min(Fraction(end), project.take_duration))
    return float(sum(part.duration for part in span.without(keep.span for keep in project.keeps)))


def _lost(part: Part, removed: float) -> int:
    share = removed / (part.end - part.start)
    return math.ceil(share * len(part.text.split())) if removed > _CLIPPED_SECONDS else 0


def _data() -> Path:
    return Path(os.environ["CUTAWAY_TEST_DATA"])


if __name__ == "__main__":
    commands = {command.__name__: command for command in (scripts, real, speechless, languages, models)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command", choices=commands)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--development", action="store_true", help="The takes that the rules were made on.")
    parser.add_argument("--piper", type=Path, help="A Python that has piper-tts.")
    parser.add_argument("--voices", type=Path, help="A folder of voices from rhasspy/piper-voices.")
    chosen = parser.parse_args()
    chosen.folder.mkdir(parents=True, exist_ok=True)
    commands[chosen.command](chosen)
