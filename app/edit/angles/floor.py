"""A conversation as a row of passages, each with what an editor would want to show in it."""

import math
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray, runs
from app.edit.speakers import Speaker
from app.edit.weights import speakers as weights

_STEPS_A_SECOND = 20
_NOBODY, _SEVERAL = -1, -2


class Talk(Enum):
    TURN = auto()
    RELIEF = auto()  # A look away from a long answer.
    CROSSTALK = auto()
    EXCHANGE = auto()  # Of turns that are too short to follow.
    LULL = auto()


class Passage(NamedTuple):
    start: float  # In seconds from the take's start.
    end: float
    talk: Talk
    speakers: tuple[int, ...] = ()  # Their indexes.


def passages(speakers: Sequence[Speaker], seconds: float, pace: float, pauses: FloatArray) -> list[Passage]:
    """They cover the take. `pauses` are in rising order, and on the passages' clock."""
    speaking = _speaking(speakers, max(math.ceil(seconds * _STEPS_A_SECOND), 1))
    spoken = _with_exchanges(list(_turns(speaking)), pace)
    return [part for one in _end_to_end(spoken, seconds, pace) for part in _relieved(one, pace, pauses)]


def _speaking(speakers: Sequence[Speaker], steps: int) -> NDArray[np.bool_]:
    """(speakers, steps), with their pauses closed and their remarks left out."""
    speaking = np.zeros((len(speakers), steps), bool)
    for row, one in zip(speaking, speakers, strict=True):
        for start, end in np.rint(np.reshape(one.speech, (-1, 2)) * _STEPS_A_SECOND).astype(int).tolist():
            row[start:end] = True
    heard_until = np.pad(speaking.any(axis=0).cumsum(), (1, 0)).tolist()
    for row in speaking:
        for start, end in runs(row).ravel()[1:-1].reshape(-1, 2).tolist():
            is_silent = heard_until[start] == heard_until[end]
            if (
                end - start
                <= (weights.THOUGHT_SECONDS if is_silent else weights.BREATH_SECONDS) * _STEPS_A_SECOND
            ):
                row[start:end] = True
        for start, end in runs(row).tolist():
            row[start:end] = end - start >= weights.REMARK_SECONDS * _STEPS_A_SECOND
    return speaking


def _turns(speaking: NDArray[np.bool_]) -> Iterator[Passage]:
    """With gaps between them. Through a brief overlap, whoever goes on longest has the floor."""
    floor = np.full(speaking.shape[1], _NOBODY)
    spoken = [(end, start, who) for who, row in enumerate(speaking) for start, end in runs(row).tolist()]
    for end, start, who in sorted(spoken):
        floor[start:end] = who
    for start, end in runs(speaking.sum(axis=0) > 1).tolist():
        if end - start >= weights.CROSSTALK_SECONDS * _STEPS_A_SECOND:
            floor[start:end] = _SEVERAL
    changes = np.flatnonzero(np.diff(floor)) + 1
    for start, end in pairwise([0, *changes.tolist(), len(floor)]):
        times = start / _STEPS_A_SECOND, end / _STEPS_A_SECOND
        if floor[start] == _SEVERAL:
            yield Passage(
                *times, Talk.CROSSTALK, tuple(np.flatnonzero(speaking[:, start:end].any(1)).tolist())
            )
        elif floor[start] != _NOBODY:
            yield Passage(*times, Talk.TURN, (int(floor[start]),))


def _with_exchanges(turns: Sequence[Passage], pace: float) -> list[Passage]:
    ends = [turn.start for turn in turns[1:]] + [turn.end for turn in turns[-1:]]
    is_quick = [
        end - turn.start < weights.QUICK_TURN_PACES * pace for turn, end in zip(turns, ends, strict=True)
    ]
    found = []
    for quick, group in groupby(zip(turns, is_quick, strict=True), key=lambda pair: pair[1]):
        row = [turn for turn, _ in group]
        who = tuple(sorted({speaker for turn in row for speaker in turn.speakers}))
        is_exchange = quick and len(row) >= weights.QUICK_TURNS and len(who) > 1
        found += [Passage(row[0].start, row[-1].end, Talk.EXCHANGE, who)] if is_exchange else row
    return found


def _end_to_end(spoken: Sequence[Passage], seconds: float, pace: float) -> list[Passage]:
    """Each starts just before its first word, and lasts through the silence after it unless that is long."""
    found, silent_since = [Passage(0, seconds, Talk.LULL)], 0.0

    def begin(passage: Passage, start: float) -> None:
        if (passage.talk, passage.speakers) != (found[-1].talk, found[-1].speakers):
            start = max(start, found[-1].start)
            found[-1:] = found[-1]._replace(end=start), passage._replace(start=start, end=seconds)

    for passage in (*spoken, None):
        if (passage.start if passage else seconds) - silent_since > weights.LULL_PACES * pace:
            begin(Passage(0, 0, Talk.LULL), silent_since + weights.LINGER_SECONDS)
        if passage:
            begin(passage, passage.start - weights.LEAD_SECONDS)
            silent_since = passage.end
    return [passage for passage in found if passage.start < passage.end]


def _relieved(turn: Passage, pace: float, pauses: FloatArray) -> Iterator[Passage]:
    """A long answer in nearly equal parts, with a look away between them that starts at a pause."""
    longest, reach = weights.LONG_ANSWER_PACES * pace, weights.RELIEF_REACH_PACES * pace
    relief = max(weights.RELIEF_PACES * pace, weights.LEAST_RELIEF_SECONDS)

    def pause_near(time: float, earliest: float, latest: float) -> float:
        near = pauses[slice(*np.searchsorted(pauses, [earliest, latest]))]
        return float(near[np.abs(near - time).argmin()]) if len(near) else time

    while turn.talk is Talk.TURN and (left := turn.end - turn.start) > longest:
        parts = max(math.ceil((left + relief) / (longest + relief)), 2)
        due = turn.start + (left + relief) / parts - relief
        start = pause_near(due, due - reach, min(due + reach, turn.start + longest))
        end = pause_near(start + relief, start + weights.LEAST_RELIEF_SECONDS, start + 1.3 * relief)
        yield from (turn._replace(end=start), Passage(start, end, Talk.RELIEF, turn.speakers))
        turn = turn._replace(start=end)
    yield turn
