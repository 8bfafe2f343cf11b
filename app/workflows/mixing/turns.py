"""When each person's microphone is open."""

from collections.abc import Mapping

import numpy as np

from app.base.arrays import runs
from app.edit.weights import sound as weights
from app.workflows.mixing.dropouts import Outages
from app.workflows.mixing.likeness import rise_together
from app.workflows.mixing.microphone import Mask, Microphone, bridged, highest, quantile, to_steps
from app.workflows.mixing.wearers import Voices

_LEAST_VOICED_STEPS = 3
_ECHO_SECONDS = 0.16  # Bleed comes by way of the walls, so it outlasts the voice.


def speaking(voices: Voices, outages: Mapping[Microphone, Outages]) -> Voices:
    """Where each microphone has more than the others' bleed accounts for. People may speak at once."""
    lingering = {one: highest(one.level, _ECHO_SECONDS, 0.04) for one in voices}
    found, missed = {}, {one: _missed(one, voices, outages) for one in voices}
    for one, voice in voices.items():
        own = one.sounding & (one.level > quantile(one.held[voice], 0.5) - weights.SOFTEST_TURN_DB)
        for other in (other for other in voices if other is not one):
            difference = one.held - other.held
            bleed, apart = (quantile(difference[voices[who]], 0.5) for who in (other, one))
            margin = min((apart - bleed) * weights.OVER_BLEED_SHARE, weights.OVER_BLEED_DB)
            own &= ~(one.level < lingering[other] + bleed + margin)
            own &= ~highest(missed[other], 0.1, 0.1)
        own = bridged(own, 0.12)
        for start, end in runs(own):  # Breath and knocks have no pitch.
            own[start:end] = one.voiced[start:end].sum() >= _LEAST_VOICED_STEPS
        found[one] = own | (missed[one] & outages[one].absent)
    return found


def _missed(failing: Microphone, voices: Voices, outages: Mapping[Microphone, Outages]) -> Mask:
    """Where a person speaks while their microphone is out: a voice is heard that is nobody else's."""
    out = outages[failing].absent | outages[failing].blanked
    if not out.any():
        return out
    witnesses = [one for one in outages if one is not failing and rise_together(one, failing)]
    missed = np.zeros_like(out)
    for one in witnesses:
        missed |= one.voiced & (one.held > quantile(one.held[voices[failing]], 0.5) - weights.SPEECH_RANGE_DB)
    for other in (one for one in voices if one is not failing):
        # Against a third microphone, a voice's own loudness cancels. Without one, only the level can tell.
        thirds = (np.where(outages[one].absent, np.nan, one.held) for one in witnesses if one is not other)
        lead = np.full(len(out), np.nan)
        for evidence in [*(other.held - third for third in thirds), highest(other.held, 0.2, 0.2)]:
            wearer, bleed = (quantile(evidence[voices[who]], 0.5) for who in (other, failing))
            lead = np.where(np.isnan(lead), evidence - (wearer + bleed) / 2, lead)
        # A vote over a second, since one loud or soft syllable proves nothing.
        votes = np.convolve(np.sign(np.nan_to_num(lead)) * other.voiced, np.ones(to_steps(1) + 1))
        missed &= votes[to_steps(0.5) : to_steps(0.5) + len(out)] <= 0
    return missed & out


def opened(speech: Voices) -> dict[Microphone, Mask]:
    """From just before each person speaks. The last to speak stays open, so the room's sound never dips."""
    masks = np.array([highest(one, weights.HANG_SECONDS, weights.LEAD_SECONDS) for one in speech.values()])
    for start, end in runs(~masks.any(axis=0)):
        # The next speaker gets the end of a pause, which may hold a soft first word.
        early = min((end - start) // 2, to_steps(weights.EARLY_HANDOVER_SECONDS)) * (end < masks.shape[1])
        handover = end - early if start else 0
        masks[masks[:, start - 1].argmax(), start:handover] = True
        masks[masks[:, min(end, masks.shape[1] - 1)].argmax(), handover:end] = True
    return {
        one: bridged(mask, weights.SHORTEST_CLOSING_SECONDS) for one, mask in zip(speech, masks, strict=True)
    }
