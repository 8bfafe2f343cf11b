"""What the detector and the selector see at a moment, as rows of tokens. NumPy only."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference.arrays import FloatArray
from inference.heads import head_scores

AHEAD_SECONDS = 2
FRAMES_SECONDS = 8
NARRATION_SECONDS = 32
TIME_BINS = NARRATION_SECONDS + AHEAD_SECONDS + 1
UNKNOWN_VIEW, EXO_VIEW, EGO_VIEW = range(3)

# The inputs, and how many tokens each has in a row, in order.
INPUTS = {"frames": FRAMES_SECONDS, "candidates": 2 * AHEAD_SECONDS, "narration": 8, "next narration": 1}
INPUT_OF_TOKEN = np.repeat(np.arange(len(INPUTS)), list(INPUTS.values()))
PICTURE_TOKENS = INPUTS["frames"] + INPUTS["candidates"]

# Set by hand.
_DISSOLVE_SECONDS = 0.5  # A later frame may already show some of the next shot, so it is not an input.
_USUAL_VIEW_SECONDS = 6  # The time in a view is measured against this.
_PRIOR_SECONDS = 12  # The switch rate starts as if the edit had switched once in this time.
_SENTENCE_START_SECONDS = 0.7  # How near to a sentence's start a cut must be to go with it.
_TOPIC_LOG_ODDS = 3  # The `work` head's score at which the topic is 0.76.

Mask = NDArray[np.bool_]
Indices = NDArray[np.int64]


class Narration(NamedTuple):
    times: FloatArray  # (sentences, 2): start and end in seconds, in order.
    vectors: FloatArray
    work_log_odds: FloatArray | None = None  # Of each sentence being about the work in hand, if known.


@dataclass(frozen=True)
class Track:
    """The embeddings of a finished video, or of a take's best camera of each kind, with the narration."""

    times: FloatArray
    frames: FloatArray  # (kinds, times, features): the one picture of a video, or exo and then ego.
    narration: Narration

    def between(self, start: float, end: float) -> Track:
        """The frames, and the sentences that reach into that time, on the same clock."""
        seen = slice(*np.searchsorted(self.times, [start, end]))
        said = (self.narration.times[:, 1] > start) & (self.narration.times[:, 0] < end)
        times, vectors, work = self.narration
        narration = Narration(times[said], vectors[said], None if work is None else work[said])
        return Track(self.times[seen], self.frames[:, seen], narration)


@dataclass(frozen=True)
class Views:
    """Which kind of camera is shown, from each start until the next."""

    starts: FloatArray
    is_ego: Mask

    def at(self, times: FloatArray) -> Mask:
        return self.is_ego[np.maximum(np.searchsorted(self.starts, times, "right") - 1, 0)]

    def since(self, start: float) -> Views:
        """As if the edit began there."""
        starts = np.append([start], self.starts[self.starts > start])
        return Views(starts, self.at(starts))


@dataclass(frozen=True)
class Windows:
    """A row of tokens for each moment. A token is an index into `frames` or `sentences`."""

    frames: FloatArray
    sentences: FloatArray
    sources: Indices  # (rows, tokens), like the next three.
    views: Indices
    time_bins: Indices
    present: Mask
    rhythm: FloatArray  # (rows, 2): see `rhythm`.
    topic: FloatArray  # (rows,), like the rest. Of the next narration: from -1 for talk to 1 for work.
    sentence_start: FloatArray  # 1 where a sentence starts, and 0 far from that.
    hands: FloatArray  # From -1 to 1: hands in the ego candidate, against its usual level.
    was_ego: Mask
    is_ego: Mask  # The label to predict. No token reveals it.
    baseline: FloatArray  # How much the built-in cues favour ego. A model has to do better than this.

    def __len__(self) -> int:
        return len(self.is_ego)

    @property
    def switches(self) -> Mask:
        return np.asarray(self.is_ego != self.was_ego)

    @property
    def hands_if_topic_unclear(self) -> FloatArray:
        """As among the built-in cues, the hands count only as far as the narration leaves the choice open."""
        return self.hands * (1 - np.abs(self.topic))

    @property
    def importance(self) -> FloatArray:
        """How much each row counts in training: 1 on average.

        Most windows hold the view, so a model would learn only to hold it. Each of the four pairs of previous
        and next view therefore counts equally.
        """
        cases = 2 * self.was_ego + self.is_ego
        rarity = 1 / np.bincount(cases)[cases]
        return np.asarray(rarity / rarity.mean())

    def rows(self, chosen: Indices | slice) -> Windows:
        return replace(self, **{name: getattr(self, name)[chosen] for name in _BY_ROW})

    def only(self, inputs: Iterable[str]) -> Windows:
        """Without the other inputs' tokens, or what the simple model reads of them. The rhythm stays."""
        inputs = list(inputs)
        kept = np.isin(INPUT_OF_TOKEN, [list(INPUTS).index(name) for name in inputs])
        return replace(
            self,
            present=self.present & kept,
            topic=self.topic * ("next narration" in inputs),
            sentence_start=self.sentence_start * ("next narration" in inputs),
            hands=self.hands * ("candidates" in inputs),
        )


_BY_ROW = [field.name for field in fields(Windows)][2:]


def windows(track: Track, views: Views, moments: FloatArray, baseline: FloatArray) -> Windows:
    now = moments[:, None]
    parts = [_frames(track, views, now), _candidates(track, now), *_narration(track.narration, views, now)]
    sources, token_views, times, present = (
        np.concatenate(column, axis=1) for column in zip(*parts, strict=True)
    )
    next_sentence = np.where(present[:, -1], sources[:, -1], -1)
    return Windows(
        frames=track.frames.reshape(-1, track.frames.shape[2]),
        sentences=track.narration.vectors,
        sources=sources * present,
        views=token_views,
        time_bins=np.clip(np.floor(times - now + 0.25) + NARRATION_SECONDS, 0, TIME_BINS - 1).astype(
            np.int64
        ),
        present=present,
        rhythm=rhythm(views, moments),
        topic=np.append(_topics(track.narration), [0])[next_sentence],
        sentence_start=_near_sentence_start(track.narration, moments),
        hands=_hands(track, moments),
        was_ego=views.at(moments - 1e-3),
        is_ego=views.at(moments + 1e-3),
        baseline=baseline,
    )


def rhythm(views: Views, moments: FloatArray) -> FloatArray:
    """(moments, 2): the logarithms of the time in the present view, and of the switch rate so far."""
    view_starts = views.starts[np.append([True], views.is_ego[1:] != views.is_ego[:-1])]
    switches = np.searchsorted(view_starts[1:], moments - 1e-3)
    # Examples are laid from each cut, so an exact time that is no whole number of windows would betray a cut.
    held = np.maximum(np.round((moments - view_starts[switches]) / AHEAD_SECONDS + 1e-6), 1) * AHEAD_SECONDS
    rate = (switches + 1) / (np.maximum(moments - view_starts[0], 0) + _PRIOR_SECONDS)
    return np.log(np.column_stack([held / _USUAL_VIEW_SECONDS, rate * _PRIOR_SECONDS]))


def joined(parts: Sequence[Windows]) -> Windows:
    """All of their rows, with each token's index moved to its place in the joined tables."""
    is_picture = np.arange(len(INPUT_OF_TOKEN)) < PICTURE_TOKENS
    shifted, frames, sentences = [], 0, 0
    for part in parts:
        shifted.append(
            replace(part, sources=(part.sources + np.where(is_picture, frames, sentences)) * part.present)
        )
        frames, sentences = frames + len(part.frames), sentences + len(part.sentences)
    return Windows(
        np.concatenate([part.frames for part in parts]),
        np.concatenate([part.sentences for part in parts if len(part.sentences)] or [np.zeros((0, 0))]),
        *(np.concatenate([getattr(part, name) for part in shifted]) for name in _BY_ROW),
    )


def _topics(narration: Narration) -> FloatArray:
    if narration.work_log_odds is None:
        return np.zeros(len(narration.times))
    return np.tanh(narration.work_log_odds / _TOPIC_LOG_ODDS)


def _near_sentence_start(narration: Narration, moments: FloatArray) -> FloatArray:
    starts = np.concatenate([[-np.inf], narration.times[:, 0], [np.inf]])
    following = np.searchsorted(starts, moments)
    distance = np.minimum(starts[following] - moments, moments - starts[following - 1])
    return np.asarray(np.exp(-((distance / _SENTENCE_START_SECONDS) ** 2)))


def _hands(track: Track, moments: FloatArray) -> FloatArray:
    if len(track.frames) == 1:
        return np.zeros(len(moments))
    scores = head_scores("hands", track.frames[1])
    return np.asarray(
        np.tanh(np.interp(moments + AHEAD_SECONDS / 2, track.times, scores - np.median(scores)))
    )


_Tokens = tuple[Indices, Indices, FloatArray, Mask]  # Sources, views, times, and which are present.


def _frames(track: Track, views: Views, now: FloatArray) -> _Tokens:
    rows = np.searchsorted(track.times, now - _DISSOLVE_SECONDS + 1e-3) + np.arange(-INPUTS["frames"], 0)
    times = track.times[np.maximum(rows, 0)]
    is_ego = views.at(times)
    sources = rows + len(track.times) * is_ego * (len(track.frames) - 1)
    return sources, EXO_VIEW + is_ego, times, (rows >= 0) & (times >= now - FRAMES_SECONDS)


def _candidates(track: Track, now: FloatArray) -> _Tokens:
    count = len(track.times)
    rows = np.searchsorted(track.times, now) + np.tile(np.arange(AHEAD_SECONDS), 2)
    is_ego = np.broadcast_to(np.repeat([0, 1], AHEAD_SECONDS), rows.shape)
    present = (rows < count) & (len(track.frames) == 2)
    return rows + count * is_ego, EXO_VIEW + is_ego, track.times[np.minimum(rows, count - 1)], present


def _narration(narration: Narration, views: Views, now: FloatArray) -> tuple[_Tokens, _Tokens]:
    """The past sentences, and the one that fills most of the time ahead."""
    # A dummy sentence in the far future is appended, for the tokens that have no sentence to point to.
    starts, ends = np.concatenate([narration.times, [[1e9, 1e9]]]).T
    begun = np.searchsorted(starts, now - 0.25)
    past = np.maximum(begun + np.arange(-INPUTS["narration"], 0), -1)
    # Of a sentence that is still being spoken, only the part before now has a view.
    shown = views.at((starts[past] + np.minimum(ends[past], now)) / 2)
    recent = (past >= 0) & (ends[past] > now - NARRATION_SECONDS)

    near = np.minimum(begun + np.arange(-1, 3), len(starts) - 1)
    overlaps = np.minimum(ends[near], now + AHEAD_SECONDS) - np.maximum(starts[near], now)
    following = np.take_along_axis(near, overlaps.argmax(axis=1, keepdims=True), axis=1)
    unknown = np.full(following.shape, UNKNOWN_VIEW)
    return (
        (past, EXO_VIEW + shown, starts[past], recent),
        (following, unknown, starts[following], overlaps.max(axis=1, keepdims=True) > 0),
    )
