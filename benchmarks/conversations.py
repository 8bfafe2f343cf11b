"""Conversations built from real speech, and what a microphone on each person would record of them."""

from dataclasses import dataclass

import numpy as np
from scipy import signal

from app.base.arrays import runs
from benchmarks import rooms
from benchmarks.rooms import RATE

DEVELOPMENT_EXCERPTS = ("dev00", "dev01", "trn03", "trn04")


@dataclass(frozen=True)
class Talk:
    dry: np.ndarray  # (people, samples)
    speaking: np.ndarray  # The same, true during each person's turns.

    @property
    def floors(self):
        """Where each person speaks, and nobody else does."""
        return self.speaking & (self.speaking.sum(axis=0) == 1)


def voices(data, *, develop):
    """For each person with enough of it, the speech that the annotators gave to them alone."""
    turns = [line.split() for line in (data / "meetings/turns.rttm").read_text().splitlines()]
    found = {} if develop else {"narrator": [rooms.read(data / "speech/muffins.mp3")[: 60 * RATE]]}
    for excerpt in sorted({turn[1] for turn in turns if (turn[1] in DEVELOPMENT_EXCERPTS) == develop}):
        sound = rooms.read(data / f"meetings/{excerpt}.flac")
        masks = {}
        for _, _, _, start, length, _, _, person, *_ in (turn for turn in turns if turn[1] == excerpt):
            mask = masks.setdefault(person, np.zeros(len(sound), bool))
            mask[round(float(start) * RATE) : round((float(start) + float(length)) * RATE)] = True
        alone = sum(masks.values()) == 1
        for person, mask in masks.items():
            found.setdefault(person, []).extend(sound[a:b] for a, b in runs(mask & alone))
    rumble = signal.butter(2, 70, "highpass", fs=RATE, output="sos")
    joined = [signal.sosfilt(rumble, np.concatenate(parts)) for parts in found.values() if parts]
    return [voice / voice.std() for voice in joined if len(voice) > 3.5 * RATE]


def converse(voices, shares, seconds, rng):
    """Turns of 1.5-8 s that may overlap, with short remarks. A person with no share speaks once, for 2 s."""
    chosen = [voices[n] for n in rng.permutation(len(voices))[: len(shares)]]
    dry = np.zeros((len(shares), (seconds + 10) * RATE))
    speaking = np.zeros(dry.shape, bool)

    def say(person, at, length):
        first, count = round(at * RATE), round(length * RATE)
        piece = np.roll(chosen[person], -rng.integers(len(chosen[person])))
        # A turn starts with its first syllable, and not with a pause.
        piece = np.resize(np.roll(piece, RATE // 20 - np.argmax(np.abs(piece) > 2)), count)
        dry[person, first : first + count] = piece * signal.windows.tukey(count, 0.02 / length)
        speaking[person, first : first + count] = True

    talkers, silent = list(np.flatnonzero(shares)), list(np.flatnonzero(np.equal(shares, 0)))
    at, waiting, person = 0.5, [], None
    while at < seconds:
        waiting = waiting or sorted(rng.permutation(talkers), key=lambda one: one == person)
        is_rare = silent and at > seconds / 2
        person, length = (silent.pop(), 2) if is_rare else (waiting.pop(0), rng.uniform(1.5, 8))
        say(person, at, length)
        if length > 4 and len(talkers) > 1 and rng.random() < 0.5:
            say(rng.choice([one for one in talkers if one != person]), at + rng.uniform(1, length - 2), 0.5)
        at += length + (0.3 if is_rare else rng.uniform(-0.4, 1.2))
    gains = 0.03 * 10 ** (rng.uniform(-3, 3, (len(shares), 1)) / 20)
    return Talk((gains * dry)[:, : seconds * RATE], speaking[:, : seconds * RATE])


def record(talk, isolation_db, rng):
    """Each person's microphone, with gains up to 20 dB apart, and a noisy camera's across the room."""
    people, count = talk.dry.shape

    def through_room(sound, metres, direct_db):
        response = rooms.room_response(rooms.Microphone(0, 0, direct_db=direct_db), rng)
        delayed = np.r_[np.zeros(round(metres / 343 * RATE)), response / np.linalg.norm(response)]
        return signal.oaconvolve(sound, delayed)[:count]

    def noise(level_db):
        return signal.lfilter([0.57], [1, -0.82], rng.normal(0, 0.03 * 10 ** (level_db / 20), count))

    microphones = []
    for person, gain_db in enumerate(rng.permutation(np.linspace(0, -20, people))):
        sound = through_room(talk.dry[person], 0, 20) + noise(rng.uniform(-45, -32))
        for other in (other for other in range(people) if other != person):
            bleed = through_room(talk.dry[other], rng.uniform(1, 3), rng.uniform(-3, 6))
            sound += bleed * 10 ** (-rng.uniform(*isolation_db) / 20)
        breaths = np.maximum(
            np.sin(2 * np.pi * (np.arange(count) / RATE / rng.uniform(3, 5) + rng.random())), 0
        )
        sound += noise(rng.uniform(-22, -6)) * breaths**6 * ~talk.speaking[person] * (people > 3)
        microphones.append(sound * 10 ** (gain_db / 20) + rng.normal(0, 3e-5, count))
    camera = sum(through_room(dry, rng.uniform(2, 4), -2) for dry in talk.dry) + noise(-18)
    return microphones, 0.5 * camera
