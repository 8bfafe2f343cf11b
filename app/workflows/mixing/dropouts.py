"""Where a microphone has failed: it is flat and quiet while the others hear the voice that it should."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.base.arrays import runs
from app.edit.weights import sound as weights
from app.media.audio.levels import PEAK, SILENCE_DB
from app.workflows.mixing.likeness import are_out_of_step, share_sound
from app.workflows.mixing.microphone import Mask, Microphone, bridged, highest, quantile, to_steps

_MARGIN_SECONDS = 0.16  # The change to a stand-in is over before the sound fails.
_ECHO_SECONDS = 0.3  # The room rings on into a pause.
_LEAST_MISSED_SECONDS, _LEAST_MISSED_SHARE = 0.3, 0.1


@dataclass(frozen=True)
class Outages:
    absent: Mask  # It has failed, or is not rolling.
    blanked: Mask  # A word was silenced in the file. No other microphone must bring it back.
    missed: Mask  # The steps, among both of those, in which the others hear its voice.


def not_rolling(microphone: Microphone) -> Outages:
    """With no judgement of the sound that it does record."""
    absent = ~microphone.rolling
    # Sound often starts a moment after its picture, or ends just before.
    for start, end in runs(absent):
        absent[start:end] = end - start > to_steps(_MARGIN_SECONDS)
    nowhere = np.zeros_like(absent)
    return Outages(highest(absent, 0.06, 0.06), nowhere, nowhere)


def outages(microphone: Microphone, others: Sequence[Microphone]) -> Outages:
    absent, blanked = not_rolling(microphone).absent, np.zeros_like(microphone.rolling)
    expected_sound, expected_voice = _expected(microphone, others)
    zeros = microphone.levels[:, PEAK] <= SILENCE_DB + 1
    any_voice = np.any([np.zeros_like(absent), *(other.speech for other in others)], axis=0)
    for start, end in runs(_flat(microphone)):
        stretch = slice(start, end)
        missed = np.where(zeros[stretch], expected_sound[stretch], expected_voice[stretch])
        missed[: to_steps(_ECHO_SECONDS)] = False
        if missed.sum() < max(
            to_steps(_LEAST_MISSED_SECONDS), _LEAST_MISSED_SHARE * any_voice[stretch].sum()
        ):
            continue
        is_brief = zeros[stretch].sum() < to_steps(weights.LONGEST_BLANKED_SECONDS)
        margin = to_steps(_MARGIN_SECONDS)
        kind = blanked if is_brief and zeros[stretch][missed].mean() > 0.5 else absent
        kind[max(start - margin, 0) : end + margin] = True
    return Outages(absent, blanked, (absent | blanked) & expected_voice)


def _flat(microphone: Microphone) -> Mask:
    half = weights.SHORTEST_DROPOUT_SECONDS / 2
    top, bottom = highest(microphone.level, half, half), -highest(-microphone.level, half, half)
    middles = (top - bottom < weights.STEADY_DB) & (top < microphone.loud - 10) & microphone.rolling
    # A dying microphone often clicks, and its hiss may change.
    return bridged(highest(middles, half, half), 0.2)


def _expected(microphone: Microphone, others: Sequence[Microphone]) -> tuple[Mask, Mask]:
    """Where the others hear a sound, and a voice, much as they do when this microphone is loud."""
    its_turn = microphone.sounding & (microphone.held > microphone.loud - 6)
    sound, voice, someone_else = np.zeros((3, len(its_turn)), bool)
    for other in others:
        usual = quantile(other.held[its_turn], 0.5)
        if share_sound(microphone, other) and not are_out_of_step(microphone, other):
            as_loud = other.level > usual - weights.SPEECH_RANGE_DB
            sound |= as_loud & other.sounding
            voice |= as_loud & other.voiced
        someone_else |= highest(other.held > usual + weights.WITNESS_RANGE_DB, 0.2, 0.2)
    return sound & ~someone_else, voice & ~someone_else
