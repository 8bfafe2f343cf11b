"""From what a take's sources are for to their gains and turns."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from app.base.arrays import runs
from app.base.time import Span
from app.edit.mix import NOBODY, Kind, Part, TakeMix, Turn
from app.edit.weights import sound as weights
from app.media.audio.levels import LEVELS_A_SECOND
from app.workflows.mixing import balance
from app.workflows.mixing.casting import Cast
from app.workflows.mixing.likeness import rise_together
from app.workflows.mixing.microphone import Mask, Microphone
from app.workflows.mixing.turns import opened, speaking


def take_mix(span: Span, cast: Cast, number: Callable[[Microphone], int]) -> TakeMix:
    """`number` gives each microphone's number among the project's sources."""
    main = next(iter(cast.kinds))
    throughout = np.ones_like(main.rolling)
    if cast.voices:
        speech = speaking(cast.voices, cast.outages)
        solos, floors = balance.alone(speech, cast.voices, cast.outages), opened(speech)
        gains = {one: balance.levelling_gain_db(one, solo) for one, solo in solos.items()}
    else:
        solos, floors = {}, {main: throughout} if cast.kinds[main].can_stand_in else {}
        gains = {main: balance.untouched_gain_db(main)}
    others = [one for one, kind in cast.kinds.items() if kind is Kind.OTHER]
    # Other sound keeps its balance with the loudest voice.
    with_voices = min(gains.values()) if cast.voices else 0.0
    gains |= {one: min(with_voices, balance.untouched_gain_db(one)) for one in others}
    spares = [one for one in cast.kinds if one not in gains and one.is_audible]
    if floors:
        playing = {one: (floor, gains[one]) for one, floor in floors.items()}
        gains |= balance.matching_gains_db(playing, spares, cast.outages)

    def rest_db(one: Microphone) -> float | None:
        if one not in cast.voices:
            return None
        # A call's far end hears nobody else, so it makes no echo, and may carry more than a voice.
        hears_others = any(rise_together(one, other) for other in cast.voices if other is not one)
        return round(gains[one] + weights.REST_DB * (hears_others or not one.camera.picture), 1)

    turns = [
        Turn(start / LEVELS_A_SECOND, end / LEVELS_A_SECOND, number(one), gain_db, *people)
        for one, when, gain_db, speaker, absent in _openings(
            cast, floors | dict.fromkeys(others, throughout), gains, solos
        )
        for people in [[number(who) if who else NOBODY for who in (speaker, absent)]]
        for start, end in runs(when).tolist()
    ]
    # The last step may end a little before the take does.
    last, duration = len(throughout) / LEVELS_A_SECOND, float(span.duration)
    turns = [turn._replace(end=max(last, duration)) if turn.end == last else turn for turn in turns]
    parts = [Part(number(one), kind, gains.get(one, 0.0), rest_db(one)) for one, kind in cast.kinds.items()]
    return TakeMix(span, tuple(parts), tuple(sorted(turns)))


def _openings(
    cast: Cast,
    floors: Mapping[Microphone, Mask],
    gains: Mapping[Microphone, float],
    solos: Mapping[Microphone, Mask],
) -> Iterator[tuple[Microphone, Mask, float, Microphone | None, Microphone | None]]:
    """A microphone, when it is open, its gain then, whose voice it carries, and which it stands in for."""
    busy = {one: floors[one] & ~cast.outages[one].absent for one in floors}
    absences = np.sum([cast.outages[one].absent for one in floors], axis=0)
    for one, floor in floors.items():
        speaker = one if one in cast.voices else None
        vacant = floor & cast.outages[one].absent & (cast.kinds[one] is not Kind.OTHER)
        own = floor & ~vacant
        for spare, gain_db in _stand_ins(one, cast, gains, solos) if vacant.any() else ():
            available = vacant & ~cast.outages[spare].absent
            free = available & ~busy.get(spare, np.False_)
            busy[spare], vacant = free | busy.get(spare, np.False_), vacant & ~available
            yield spare, free & (absences == 1), gain_db, speaker, one
            # With several microphones gone, nothing tells whose voice it is.
            yield spare, free & (absences > 1), gain_db if spare in solos else gains[spare], None, one
        yield one, own | vacant, gains[one], speaker, None


def _stand_ins(
    absent: Microphone, cast: Cast, gains: Mapping[Microphone, float], solos: Mapping[Microphone, Mask]
) -> list[tuple[Microphone, float]]:
    """The best first, each with the gain that brings the missing voice to its level."""
    spares = [one for one, kind in cast.kinds.items() if kind.can_stand_in and one is not absent]
    if absent not in solos:
        return [(one, gains[one]) for one in spares]
    clarity, matched = {}, {}
    for one in spares:
        voice = solos[absent] & ~cast.outages[one].absent
        if voice.any() and (one not in solos or rise_together(one, absent)):
            penalty = weights.OTHERS_MICROPHONE_PENALTY_DB * (one in solos)
            clarity[one] = one.body_db(voice) - one.floor - penalty
            matched[one] = balance.stand_in_gain_db(one, absent, voice, gains[absent])
    ranked = sorted(spares, key=lambda one: clarity.get(one, -np.inf), reverse=True)
    return [(one, gains[one] if np.isnan(gain := matched.get(one, np.nan)) else gain) for one in ranked]
