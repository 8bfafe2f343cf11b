"""Interviews built from real meetings: what each microphone hears, and what each camera sees."""

import cv2
import numpy as np
from scipy import ndimage, signal

from benchmarks import conversations, rooms
from benchmarks.rooms import RATE

SIZE, FRAME_RATE = (192, 108), 10


def real_talks(data, *, develop):
    """By name, each excerpt in which several people speak, with its own timing and crosstalk."""
    turns = [line.split() for line in (data / "meetings/turns.rttm").read_text().splitlines()]
    for excerpt in sorted({turn[1] for turn in turns}):
        if (excerpt in conversations.DEVELOPMENT_EXCERPTS) != develop:
            continue
        sound, masks = rooms.read(data / f"meetings/{excerpt}.flac")[: 30 * RATE], {}
        for _, _, _, start, length, _, _, person, *_ in (turn for turn in turns if turn[1] == excerpt):
            mask = masks.setdefault(person, np.zeros(len(sound), bool))
            mask[round(float(start) * RATE) : round((float(start) + float(length)) * RATE)] = True
        speaking = np.array(list(masks.values()))
        # The recording is mono, so where people overlap each is given it at another delay.
        is_overlap = speaking.sum(axis=0) > 1
        dry = [
            np.where(is_overlap, np.roll(sound, n * RATE // 7), sound) * own for n, own in enumerate(speaking)
        ]
        talk = conversations.Talk(0.03 * np.array(dry) / sound[speaking.any(axis=0)].std(), speaking)
        if (talk.floors.sum(axis=1) > RATE).sum() > 1:
            yield excerpt, talk


def camera_sound(talk, person, rng):
    """A camera hears the person whom it films 3-8 dB above the rest. The wide one, None, favours nobody."""
    count, sound = talk.dry.shape[1], 0
    for who, dry in enumerate(talk.dry):
        is_near = who == person
        response = rooms.room_response(
            rooms.Microphone(0, 0, direct_db=rng.uniform(-3, 2) + 4 * is_near), rng
        )
        gain_db = rng.uniform(3, 8) if is_near else rng.uniform(-1, 1)
        sound += signal.oaconvolve(dry, response / np.linalg.norm(response))[:count] * 10 ** (gain_db / 20)
    if len(talk.dry) == 1:  # A lone presenter walks about, so that their level moves by 12 dB.
        sound *= 10 ** (
            6 * np.sin(2 * np.pi * (np.arange(count) / RATE / rng.uniform(10, 40) + rng.random())) / 20
        )
    noise = signal.lfilter(
        [0.57], [1, -0.82], rng.normal(0, 0.03 * 10 ** (rng.uniform(-30, -18) / 20), count)
    )
    return (sound + noise) * 10 ** (rng.uniform(-18, -6) / 20)


class Sitter:
    """A still of a presenter, whose middle sways. They gesture in 70% of speech, and 25% of the rest."""

    def __init__(self, still, speaking, rng):
        self._still = cv2.resize(still, SIZE, interpolation=cv2.INTER_AREA)
        speaks = speaking[:: RATE // FRAME_RATE]
        mood = ndimage.gaussian_filter1d(rng.normal(size=len(speaks)), 0.7 * FRAME_RATE)
        is_lively = mood > np.quantile(mood, np.where(speaks, 0.3, 0.75))
        reach = ndimage.gaussian_filter1d(np.where(is_lively, 1, 0.2), 2) * rng.uniform(1.5, 4)
        path = ndimage.gaussian_filter1d(rng.normal(size=(len(speaks), 2)), 2, axis=0)
        self._shifts = (path / path.std() * reach[:, None]).astype(np.float32)
        self._grid = np.dstack(np.meshgrid(*map(np.arange, SIZE))).astype(np.float32)
        self._body = np.exp(-(np.square((self._grid / SIZE - 0.5) / (0.17, 0.4)).sum(2, keepdims=True) ** 2))
        self._body = self._body.astype(np.float32)

    def frame(self, number):
        return cv2.remap(
            self._still,
            self._grid + self._body * self._shifts[number],
            None,
            cv2.INTER_LINEAR,
            None,
            cv2.BORDER_REFLECT,
        )


def sitters(data, talk, rng):
    stills = rng.permutation(sorted((data / "views/presenter").glob("*.jpg")))
    return [
        Sitter(cv2.imread(str(s))[..., ::-1], own, rng) for s, own in zip(stills, talk.speaking, strict=False)
    ]


def picture(shown, number, rng):
    """One frame of a camera that shows these sitters side by side, with a sensor's noise."""
    frame = cv2.resize(np.hstack([one.frame(number) for one in shown]), SIZE, interpolation=cv2.INTER_AREA)
    return cv2.add(frame, rng.integers(0, 4, frame.shape, np.uint8))
