"""How long the cut is on the speaker's camera, and how well microphones and cameras are paired.

    CUTAWAY_TEST_DATA=... python -m benchmarks.views_speakers [--develop] [--takes N]
    CUTAWAY_TEST_DATA=... python -m benchmarks.views_speakers --auto FOLDER

The takes are built: see interviews.py. Develop with --develop, whose excerpts and seeds the reported figures
do not use. The table runs no model: it measures the built frames as analysis would, and takes every camera
for a tripod with no fault. --auto writes one take to FOLDER, and cuts it with the real command.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from app.base.progress import ignore_progress
from app.edit.propose import propose
from app.edit.seating import Basis, seatings
from app.workflows.mixing.mix import with_mix
from app.workflows.speakers.conversations import with_conversations
from benchmarks import conversations, interviews
from benchmarks.interviews import FRAME_RATE, SIZE
from benchmarks.rooms import RATE
from inference.measures import describe, measure
from tests.footage import ffmpeg, make_clip, make_project, make_sound

SECONDS = 75
# Whether there are lapel microphones, and whether the cameras have sound.
SOUNDS = {
    "Lapels, and cameras with sound": (1, 1),
    "Cameras' own microphones": (0, 1),
    "Lapels, silent cameras": (1, 0),
}


class Interview:
    """Cameras and lapels are numbered at random, so that no name or order gives the pairing away."""

    def __init__(self, data, talk, rng):
        self.talk, self.seconds, self.rng = talk, talk.dry.shape[1] // RATE, rng
        people = range(len(talk.dry))
        *self.cameras, self.wide = (f"camera{n}" for n in rng.permutation(len(people) + 1))
        self.lapels = [f"lapel{n}" for n in rng.permutation(len(people))]
        self.sounds = dict(zip(self.lapels, conversations.record(talk, (10, 18), rng)[0], strict=True))
        sitters = interviews.sitters(data, talk, rng)
        self.shown = {self.wide: sitters} | {self.cameras[who]: [sitters[who]] for who in people}
        for name, who in zip((*self.cameras, self.wide), (*people, None), strict=True):
            self.sounds[name] = interviews.camera_sound(talk, who, rng)

    def samples(self, camera):
        numbers = np.arange(self.seconds) * FRAME_RATE
        pairs = [
            [interviews.picture(self.shown[camera], n + later, self.rng) for later in (0, 1)] for n in numbers
        ]
        measures = np.array([measure(*pair, 1 / FRAME_RATE) for pair in pairs])
        return describe(
            numbers / FRAME_RATE, [a for a, _ in pairs], measures, lambda _: np.zeros((len(pairs), 1))
        )

    def time_on_speaker(self, shots):
        """Seconds on the speaker's camera, and with one speaker. Shots are (start, end, camera)."""
        floors = dict(zip(self.cameras, self.talk.floors, strict=True))
        right = sum(
            floors[name][round(a * RATE) : round(b * RATE)].sum() for a, b, name in shots if name in floors
        )
        return right / RATE, self.talk.floors.sum() / RATE


def measured(interview, folder):
    """For each setup, a row of counts."""
    files = {
        name: make_sound(folder / f"{name}.wav", interview.sounds[name], RATE) for name in interview.lapels
    }
    for name in interview.shown:
        sound, options = interview.sounds[name], "-c:a pcm_s16le"
        files[name] = make_clip(
            folder / f"{name}.mov", interview.seconds, rate=1, sound=sound, sample_rate=RATE, options=options
        )
    whole = make_project(dict(sorted(files.items())), rate=25)
    samples = {name: interview.samples(name) for name in interview.shown}
    truth = dict(zip(interview.lapels + interview.cameras, interview.cameras * 2, strict=True))
    for (setup, (has_lapels, has_sound)), has_wide in product(SOUNDS.items(), (True, False)):
        cameras = [
            camera if has_sound or not camera.picture else _silent(camera)
            for camera in whole.cameras
            if (has_lapels or camera.picture) and (has_wide or camera.name != interview.wide)
        ]
        if sum(bool(camera.picture) for camera in cameras) < 2:
            continue
        project, backwards = (_cut(whole, order, samples) for order in (cameras, cameras[::-1]))
        seating = seatings(project).get(0)
        seats = seating.seats if seating else {}
        # Whoever has the floor for under 2 s need not get a shot.
        wanted = {interview.cameras[n] for n in np.flatnonzero(interview.talk.floors.sum(axis=1) > 2 * RATE)}
        right = {seat.camera for mic, seat in seats.items() if truth.get(mic.device) == seat.camera}
        wrong = [seat for mic, seat in seats.items() if truth.get(mic.device) != seat.camera]
        on_speaker, seconds = interview.time_on_speaker(_shots(project))
        yield (
            (setup, has_wide),
            {
                "takes": 1,
                "on speaker": on_speaker,
                "seconds": seconds,
                "by chance": seconds / len(project.picture_cameras),
                "followed": bool(seating and seating.is_followed),
                "people": len(wanted),
                "right": len(wanted & right),
                "wrong": len(wrong),
                "wrong and sure": sum(seat.basis is not Basis.GUESS for seat in wrong),
                "wide": (seating.wide if seating else "") == interview.wide * has_wide,
                "same": _shots(project) == _shots(backwards),
            },
        )


def _silent(camera):
    return replace(camera, clips=tuple(replace(c, media=replace(c.media, tracks=())) for c in camera.clips))


def _cut(whole, cameras, samples):
    views = frozendict({camera.name: whole.curves.highlight for camera in cameras if camera.picture})
    project = replace(
        whole, cameras=tuple(cameras), angles=(), sound=(), curves=replace(whole.curves, views=views)
    )
    return propose(with_conversations(with_mix(project, ignore_progress), samples))


def _shots(project):
    return [(float(shot.span.start), float(shot.span.end), shot.camera) for shot in project.shots]


def table(title, takes):
    rows = {}
    for interview in takes:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["CUTAWAY_HOME"] = folder
            for setup, row in measured(interview, Path(folder)):
                rows.setdefault(setup, []).append(row)
    print(f"{title}: on the speaker (by take); chance; pairing; takes followed, right wide, same reversed")
    for (setup, has_wide), found in rows.items():
        n = {key: sum(row[key] for row in found) for key in found[0]}
        each = " ".join(f"{row['on speaker'] / row['seconds']:.0%}" for row in found)
        print(
            f"  {setup}, {'a' if has_wide else 'no'} wide: {n['on speaker'] / n['seconds']:.1%} ({each}); "
            f"{n['by chance'] / n['seconds']:.0%}; {n['right']} of {n['people']} right, {n['wrong']} wrong, "
            f"{n['wrong and sure']} surely so; {n['followed']}, {n['wide']} and {n['same']} of {n['takes']}",
            flush=True,
        )


def through_auto(interview, folder):
    folder.mkdir(parents=True, exist_ok=True)
    files = [make_sound(folder / f"{name}.wav", interview.sounds[name], RATE) for name in interview.lapels]
    for name, shown in interview.shown.items():
        frames = [interviews.picture(shown, n, interview.rng) for n in range(interview.seconds * FRAME_RATE)]
        sound = make_sound(folder / "sound.wav", interview.sounds[name], RATE)
        files.append(folder / f"{name}.mp4")
        source = f"-f rawvideo -pix_fmt rgb24 -s {SIZE[0]}x{SIZE[1]} -r {FRAME_RATE} -i - -i"
        ffmpeg(
            source,
            sound,
            "-pix_fmt yuv420p -preset superfast -g 10",
            files[-1],
            feed=np.stack(frames).tobytes(),
        )
        sound.unlink()
    # Speech recognition would take most of the time, and has no say in this cut.
    (transcript := folder / "talk.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello.\n")
    options = "--transcript", transcript, "--json", "--overwrite", "-o", folder / "talk.cutaway"
    command = [sys.executable, "-m", "app.cli.main", "auto", *sorted(files), *options]
    cut = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    for shot in cut["shots"]:
        print(f"{shot['start']:5.1f} {shot['camera']}  {shot['reason']}")
    right, seconds = interview.time_on_speaker((s["start"], s["end"], s["camera"]) for s in cut["shots"])
    print(
        f"{dict(zip(interview.lapels, interview.cameras, strict=True))}: {right / seconds:.1%} on the speaker"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--develop", action="store_true")
    parser.add_argument("--takes", type=int, default=6, help="of built conversations")
    parser.add_argument("--auto", type=Path, metavar="FOLDER")
    options, data = parser.parse_args(), Path(os.environ["CUTAWAY_TEST_DATA"])
    voices, first = conversations.voices(data, develop=options.develop), 0 if options.develop else 1000

    def built(seed, seconds=SECONDS, people=0):
        rng = np.random.default_rng(seed)
        return Interview(
            data, conversations.converse(voices, [1] * (people or 2 + seed % 2), seconds, rng), rng
        )

    if options.auto:
        through_auto(built(first, 40), options.auto)
        return
    seeds = range(first, first + options.takes)
    table("Built conversations of two or three", map(built, seeds))
    real = enumerate(interviews.real_talks(data, develop=options.develop), first)
    table("Real excerpts", (Interview(data, talk, np.random.default_rng(seed)) for seed, (_, talk) in real))
    table("One presenter, who must not be followed", (built(seed, people=1) for seed in seeds))


if __name__ == "__main__":
    main()
