"""How well the mix levels speakers, opens the right microphone and fills a dropout, and what it costs.

    CUTAWAY_TEST_DATA=... python -m benchmarks.mix [people] [dropouts] [cameras] [hour]

The takes are built: real speech, cut into a conversation and played through simulated rooms. Develop with
--develop: the reported figures use neither its voices nor its seeds.
"""

import argparse
import os
import tempfile
import time
import tracemalloc
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.base.progress import ignore_progress
from app.edit.mix_gains import take_gains
from app.edit.mixing import fills
from app.media.audio.take_sound import SAMPLE_RATE, TakeSound
from app.workflows.mixing.mix import with_mix
from benchmarks import conversations, rooms
from benchmarks.rooms import RATE
from tests.footage import ffmpeg, make_clip, make_project, make_sound

SECONDS = 75
# The speakers' shares of the turns, and how far down each hears the others, in dB.
TAKES = {
    "two lapel microphones": ([1, 1], (10, 18)),
    "three table microphones": ([1, 1, 1], (7, 12)),
    "four headsets, one person saying little": ([1, 1, 1, 0], (14, 26)),
}


def recorded(folder, microphones, camera, seconds=SECONDS):
    files = {"camera": make_clip(folder / "camera.mov", seconds, rate=1, sound=camera, sample_rate=RATE)}
    files |= {f"m{n}": make_sound(folder / f"m{n}.wav", one, RATE) for n, one in enumerate(microphones)}
    return make_project(files, rate=25)


def heard(project):
    with closing(TakeSound(project)) as sound:
        return sound.read(0, SECONDS * SAMPLE_RATE).mean(axis=1)[:: SAMPLE_RATE // RATE]


def level_db(sound):
    """Without the pauses, which are gated out as ITU-R BS.1770 does it."""
    powers = np.square(sound[: len(sound) // 6400 * 6400]).reshape(-1, 6400).mean(axis=1)
    return 10 * np.log10(powers[powers > powers.mean() / 10].mean())


def people(voices, seeds, folder):
    print("Take: levels apart, at worst; right microphone open; and the others down; first 100 ms open")
    for name, (shares, isolation_db) in TAKES.items():
        spreads, rows = [], []
        for seed in seeds:
            rng = np.random.default_rng([seed, len(shares)])
            talk = conversations.converse(voices, shares, SECONDS, rng)
            microphones, camera = conversations.record(talk, isolation_db, rng)
            project = with_mix(recorded(folder, microphones, camera), ignore_progress)
            sound, (take,) = heard(project), project.mix.takes
            levels = [level_db(sound[floor]) for floor in talk.floors]
            spreads.append(max(levels) - min(levels))
            times = np.arange(0, len(sound), 160) / RATE
            is_open = np.zeros((len(shares), len(times)), bool)
            for one in take_gains(project, project.mix, take):
                if one.source.camera != "camera":
                    is_open[int(one.source.camera[1:])] = one.at(times) > one.values.max() / 2
            floors = talk.floors[:, ::160]
            right = (is_open & floors).any(axis=0)
            starts = floors & ~np.roll(talk.speaking[:, ::160], 10, axis=1)
            only = right & (is_open.sum(axis=0) == 1)
            rows.append([right.sum() / floors.sum(), only.sum() / floors.sum(), is_open[starts].mean()])
        means, worst = np.mean(rows, axis=0), np.min(rows, axis=0)
        shown = "; ".join(f"{mean:.1%} (worst {low:.1%})" for mean, low in zip(means, worst, strict=True))
        print(f"{name}: {max(spreads):.1f} dB; {shown}")


def dropouts(voices, seeds, folder):
    """Against that voice in the 20 s on each side, and against the same 10 s without the dropout."""
    for name, shares, with_camera in [
        ("one", [1], True),
        ("two", [1, 1], True),
        ("two, no camera's", [1, 1], False),
    ]:
        errors, reported = [], 0
        for seed in seeds:
            rng = np.random.default_rng([seed, 10 + len(shares)])
            talk = conversations.converse(voices, shares, SECONDS, rng)
            microphones, camera = conversations.record(talk, (10, 18), rng)
            camera = camera if with_camera else None
            whole = heard(with_mix(recorded(folder, microphones, camera), ignore_progress))
            start = max(
                range(10, SECONDS - 20), key=lambda s: talk.floors[0, s * RATE : (s + 10) * RATE].sum()
            )
            gap = slice(start * RATE, (start + 10) * RATE)
            microphones[0][gap] = rng.normal(0, 1e-4, 10 * RATE) * (seed % 2)  # Hiss, or digital silence.
            project = with_mix(recorded(folder, microphones, camera), ignore_progress)
            voice = talk.floors[0, gap]
            sound, around = heard(project), talk.floors[0].copy()
            around[: max(start - 20, 0) * RATE] = around[gap] = around[(start + 30) * RATE :] = False
            filled, undamaged, neighbours = map(
                level_db, (sound[gap][voice], whole[gap][voice], sound[around])
            )
            errors.append([filled - neighbours, filled - undamaged, undamaged - neighbours])
            reported += bool(fills(project.mix))
        from_neighbours, from_undamaged, natural = np.abs(errors).max(axis=0)
        print(
            f"A dropout, of {name}: at worst {from_neighbours:.1f} dB from its neighbours (undamaged, "
            f"{natural:.1f}) and {from_undamaged:.1f} dB from the undamaged sound; "
            f"reported in {reported} of {len(seeds)}"
        )


def cameras(voices, seeds, folder):
    untouched = 0
    for seed in seeds:
        rng = np.random.default_rng([seed, 20])
        talk = conversations.converse(voices, [1] * (1 + seed % 2), SECONDS, rng)
        files = {}
        for n in range(3):
            microphone = rooms.Microphone(
                0,
                SECONDS,
                snr_db=rng.uniform(10, 35),
                direct_db=rng.uniform(-6, 10),
                gain_control=n == seed % 3,
            )
            # Each is a little nearer to one person than to the other.
            sound = rooms.record(10 ** (rng.uniform(-3, 3, len(talk.dry)) / 20) @ talk.dry, microphone, rng)
            files[f"c{n}"] = make_clip(folder / f"c{n}.mov", SECONDS, rate=1, sound=sound, sample_rate=RATE)
        (take,) = with_mix(make_project(files, rate=25), ignore_progress).mix.takes
        untouched += [turn.gain_db for turn in take.turns] == [0]
    print(f"Three cameras in one room: one source, untouched, in {untouched} of {len(seeds)}")


def hour(voices, seeds, folder):
    """Four 48 kHz files, each one take over and over. Nothing is cached, so decoding them is included."""
    rng = np.random.default_rng(seeds[0])
    microphones, _ = conversations.record(
        conversations.converse(voices, [1] * 4, SECONDS, rng), (14, 26), rng
    )
    once = [make_sound(folder / f"once{n}.wav", one, RATE, "-ar 48000") for n, one in enumerate(microphones)]
    for minutes in (15, 60):
        files = {"camera": make_clip(folder / "camera.mov", 60 * minutes, rate=1)}
        for n, path in enumerate(once):
            files[f"m{n}"] = folder / f"m{n}.wav"
            ffmpeg("-stream_loop -1 -i", path, f"-t {60 * minutes} -c copy", files[f"m{n}"])
        project = replace(make_project(files, rate=25), sound=())
        began = time.process_time()
        mixed = with_mix(project, ignore_progress)
        cold = time.process_time()
        with_mix(project, ignore_progress)
        warm = time.process_time()
        tracemalloc.start()
        with_mix(project, ignore_progress)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(
            f"{minutes} minutes: {cold - began:.1f} s of processor time, or {warm - cold:.1f} s with the "
            f"levels that the sync leaves; {peak / 1e6:.0f} MB of arrays; "
            f"{len(mixed.mix.takes[0].turns)} turns"
        )


def main():
    rows = {row.__name__: row for row in (people, dropouts, cameras, hour)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", choices=rows)
    parser.add_argument("--develop", action="store_true")
    parser.add_argument("--takes", type=int, default=6, help="of each kind")
    parser.add_argument("--seed", type=int, default=1000, help="of the first take")
    options = parser.parse_args()
    voices = conversations.voices(Path(os.environ["CUTAWAY_TEST_DATA"]), develop=options.develop)
    seeds = range(first := 0 if options.develop else options.seed, first + options.takes)
    for name in options.rows or rows:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["CUTAWAY_HOME"] = folder
            rows[name](voices, seeds, Path(folder))


if __name__ == "__main__":
    main()
