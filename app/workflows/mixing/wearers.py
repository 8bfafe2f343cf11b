"""Which microphones are a person's own.

The difference between two microphones' levels is at its highest when the first one's wearer speaks, and at
its lowest when the second's does. The point midway takes out their gains. A person's own microphone is at
times above that point against every other. One that hears the room, or whose wearer never speaks, is always
beaten by the speaker's.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from app.base.arrays import FloatArray
from app.edit.weights import sound as weights
from app.workflows.mixing.dropouts import Outages
from app.workflows.mixing.likeness import are_out_of_step, share_sound
from app.workflows.mixing.microphone import Mask, Microphone, highest, quantile, to_steps

type Voices = dict[Microphone, Mask]  # The steps in which each one's wearer is surely speaking.


def wearers(microphones: Sequence[Microphone], outages: Mapping[Microphone, Outages]) -> Voices:
    """Two or more, or none."""
    left = sorted((one for one in microphones if one.speech.any()), key=lambda one: one.merit_db)
    held = {
        one: np.where(outages[one].absent | outages[one].blanked, np.nan, one.held) if outages else one.held
        for one in left
    }
    midpoints = {(a, b): _midpoint(a, b, held[a] - held[b]) for a, b in combinations(left, 2)}
    candidates = list(left)
    while len(left) > 1:
        voices = {one: one.speech & ~np.isnan(held[one]) for one in left}
        for a, b in combinations(left, 2):
            lead = held[a] - held[b] - midpoints[a, b]
            voices[a] &= ~(lead <= 0) & ~(outages[b].missed if outages else np.False_)
            voices[b] &= ~(lead >= 0) & ~(outages[a].missed if outages else np.False_)
        if spare := _too_silent(voices) or _too_alike(voices, held):
            left.remove(spare)
        elif outdone := [
            one for one in voices if one.is_built_in and _is_outdone(one, voices[one], candidates)
        ]:
            return wearers([one for one in candidates if one not in outdone], outages)
        else:
            return voices
    return {}


def _is_outdone(camera: Microphone, voice: Mask, candidates: Sequence[Microphone]) -> bool:
    """A presenter who walks up to a camera is still heard better by the microphone that they wear."""

    def level(one: Microphone) -> float:
        return quantile(np.nan_to_num(one.held[voice], nan=one.floor), 0.5)

    return any(
        level(one) > one.loud - weights.CAMERA_DROP_DB
        and level(one) - one.floor > level(camera) - camera.floor + 3
        for one in candidates
        if not one.is_built_in
    )


def _midpoint(one: Microphone, other: Microphone, difference: FloatArray) -> float:
    def extreme(values: FloatArray) -> float:
        count = int((~np.isnan(values)).sum())
        share = max(to_steps(weights.LEAST_SPEECH_SECONDS) / max(count, 1), weights.LEAST_SPEECH_SHARE)
        return quantile(values, 1 - min(share, 0.5))

    return (extreme(difference[one.speech]) - extreme(-difference[other.speech])) / 2


def _too_silent(voices: Voices) -> Microphone | None:
    total = sum(int(voice.sum()) for voice in voices.values())
    for one, voice in voices.items():
        seconds, share = (
            (weights.LEAST_CAMERA_SPEECH_SECONDS, weights.LEAST_CAMERA_SPEECH_SHARE)
            if one.is_built_in
            else (weights.LEAST_SPEECH_SECONDS, weights.LEAST_SPEECH_SHARE)
        )
        if voice.sum() < max(to_steps(seconds), share * total):
            return one
    return None


def _too_alike(voices: Voices, held: Mapping[Microphone, FloatArray]) -> Microphone | None:
    """The lesser of a pair that does not stand for two people. The voices come with the best source last."""

    def median(values: FloatArray, during: Microphone) -> float:
        return quantile(values[voices[during]], 0.5)

    for worse, better in combinations(voices, 2):
        difference = held[worse] - held[better]
        has_camera = worse.is_built_in or better.is_built_in
        least = weights.CAMERA_SEPARATION_DB if has_camera else weights.SEPARATION_DB
        if not median(difference, worse) - median(difference, better) > least:
            return better if voices[worse].sum() > 3 * voices[better].sum() else worse
        drop = median(held[better], better) - median(held[better], worse)
        if worse.is_built_in and drop < weights.CAMERA_DROP_DB:
            return worse
        is_one_room = share_sound(worse, better) and not are_out_of_step(worse, better)
        if not is_one_room and not _take_turns(worse, better):
            return worse
    return None


def _take_turns(one: Microphone, other: Microphone) -> bool:
    first, second = (highest(microphone.speech, 0.2, 0.2) for microphone in (one, other))
    return bool((first & second).sum() < weights.MOST_TALKING_AT_ONCE * min(first.sum(), second.sum()))
