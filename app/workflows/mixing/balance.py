"""The gains that level the speakers, and that match a stand-in to the microphone that it replaces."""

from collections.abc import Mapping, Sequence

import numpy as np

from app.base.arrays import FloatArray
from app.edit.weights import sound as weights
from app.media.audio.levels import BODY
from app.workflows.mixing.dropouts import Outages
from app.workflows.mixing.microphone import Mask, Microphone, quantile, to_steps
from app.workflows.mixing.wearers import Voices


def untouched_gain_db(microphone: Microphone) -> float:
    """None at all, unless it is a float recording that would clip."""
    if not microphone.over_db:
        return 0.0
    room_to_fall = max(microphone.loud - weights.QUIETEST_LOUD_DB, 0.1)
    return _rounded(-min(microphone.over_db + weights.HEADROOM_DB, room_to_fall))


def alone(speech: Voices, voices: Voices, outages: Mapping[Microphone, Outages]) -> Voices:
    """The steps to measure each voice by: it speaks into a working microphone, and nobody else does."""
    speakers = np.sum(list(speech.values()), axis=0)
    solos = {one: mask & (speakers == 1) & ~outages[one].absent for one, mask in speech.items()}
    return {one: mask if mask.sum() >= to_steps(0.5) else voices[one] for one, mask in solos.items()}


def levelling_gain_db(microphone: Microphone, voice: Mask) -> float:
    """NaN if it was not rolling while that voice spoke."""
    return _rounded(weights.SPEECH_DB - microphone.body_db(voice))


def stand_in_gain_db(spare: Microphone, absent: Microphone, voice: Mask, absent_gain_db: float) -> float:
    """The gain at which a spare plays the absent microphone's wearer as loud as that microphone did.

    It is the median over half-seconds of that voice. A mean would be swayed by the few moments in which the
    spare's own wearer joins in, since they are far louder there.
    """
    where = voice & spare.rolling & absent.rolling
    blocks = np.flatnonzero(where) // to_steps(0.5)
    wanted, actual = (np.bincount(blocks, 10 ** (one.levels[where, BODY] / 10)) for one in (absent, spare))
    loud = wanted > wanted.sum() / max(int(np.count_nonzero(wanted)), 1) / 2
    lower_by_db = quantile(10 * np.log10(wanted[loud] / actual[loud]), 0.5)
    return _rounded(absent_gain_db + lower_by_db, weights.MOST_STAND_IN_GAIN_DB)


def matching_gains_db(
    playing: Mapping[Microphone, tuple[Mask, float]],
    spares: Sequence[Microphone],
    outages: Mapping[Microphone, Outages],
) -> dict[Microphone, float]:
    """For each spare, to the level of those that play, each given with when it does and with its gain.

    One that never overlaps those is matched through the spares that do.
    """
    mixed = np.full(len(next(iter(playing)).levels), np.nan)

    def body(microphone: Microphone) -> FloatArray:
        failed = outages[microphone].absent | outages[microphone].blanked
        return np.where(failed, np.nan, microphone.levels[:, BODY])

    def shared(spare: Microphone) -> Mask:
        both = ~np.isnan(mixed + body(spare))
        return np.asarray(both & (both.sum() > to_steps(1)))

    for one, (when, gain_db) in playing.items():
        mixed = np.fmax(mixed, np.where(when, body(one) + gain_db, np.nan))
    gains, waiting = {}, list(spares)
    while waiting:
        waiting.remove(spare := next((one for one in waiting if shared(one).any()), waiting[0]))
        both = shared(spare)
        wanted, actual = (quantile(side[both] if both.any() else side, 0.9) for side in (mixed, body(spare)))
        gains[spare] = (
            _rounded(wanted - actual) if wanted > weights.AUDIBLE_DB and not np.isnan(actual) else 0.0
        )
        mixed = np.where(np.isnan(mixed), body(spare) + gains[spare], mixed)
    return gains


def _rounded(gain_db: float, most_db: float = weights.MOST_GAIN_DB) -> float:
    return round(float(np.clip(gain_db, -most_db, most_db)), 1)
