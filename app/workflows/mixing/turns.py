"""When each person's microphone is open."""

from collections.abc import Mapping

import numpy as np

from app.base.arrays import runs
from app.edit.weights import sound as weights
from app.workflows.mixing.dropouts import Outages
from app.workflows.mixing.microphone import Mask, Microphone, bridged, highest, quantile
from app.workflows.mixing.wearers import Voices

_LEAST_VOICED_STEPS = 3
_ECHO_SECONDS = 0.16  # Bleed comes by way of the walls, so it outlasts the voice.


def speaking(voices: Voices, outages: Mapping[Microphone, Outages]) -> Voices:
    """Where each microphone has more than the others' bleed accounts for. People may speak at once."""
    lingering = {one: highest(one.level, _ECHO_SECONDS, 0.04) for one in voices}
    found = {}
    for one, voice in voices.items():
        own = one.sounding & (one.level > quantile(one.held[voice], 0.5) - weights.SOFTEST_TURN_DB)
        for other in (other for other in voices if other is not one):
            difference = one.held - other.held
            bleed, apart = (quantile(difference[voices[who]], 0.5) for who in (other, one))
            margin = min((apart - bleed) / 2, weights.OVER_BLEED_DB)
            own &= ~(one.level < lingering[other] + bleed + margin)
            own &= ~highest(outages[other].missed, 0.2, 0.2)
        own = bridged(own, 0.12)
        for start, end in runs(own):  # Breath and knocks have no pitch.
            own[start:end] = one.voiced[start:end].sum() >= _LEAST_VOICED_STEPS
        found[one] = own | (outages[one].missed & outages[one].absent)
    return found


def opened(speech: Voices) -> dict[Microphone, Mask]:
    """From just before each person speaks. The last to speak stays open, so the room's sound never dips."""
    masks = np.array([highest(one, weights.HANG_SECONDS, weights.LEAD_SECONDS) for one in speech.values()])
    anyone = masks.any(axis=0)
    last = np.maximum.accumulate(np.where(anyone, np.arange(len(anyone)), anyone.argmax()))
    pauses = np.flatnonzero(~anyone)
    masks[masks[:, last[pauses]].argmax(axis=0), pauses] = True
    return {
        one: bridged(mask, weights.SHORTEST_CLOSING_SECONDS) for one, mask in zip(speech, masks, strict=True)
    }
