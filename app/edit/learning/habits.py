"""The habits that a user may have in choosing cameras, and what each adds to the cameras' scores."""

import math
import string
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from typing import SupportsFloat

import numpy as np
from numpy.typing import NDArray

from app.base.arrays import FloatArray
from app.base.time import Span
from app.edit.curves import STEP_SECONDS
from app.edit.habit import OCCASIONS, SILENCE, SPEECH, Habit
from app.edit.project import Project
from app.edit.take import Role
from app.edit.weights import learning as weights
from app.edit.weights.views import FULL_SHARE_SCORE

_PUNCTUATION = string.punctuation + " …“”‘’«»¿¡。、，？！؟।"
_UNSCORED = "unscored"  # The flat term of a camera that is not analysed yet.
_SHOWN = {Role.EGO: "close-ups", Role.EXO: "wide shots"}


class Evidence:
    """A project's curves and words, as arrays over its steps. The cameras are in the order of their names."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._cameras = sorted(project.picture_cameras, key=lambda camera: camera.name)
        self.names = [camera.name for camera in self._cameras]
        self.roles = [camera.role or Role.EXO for camera in self._cameras]
        self._views = [project.curves.views[name] for name in self.names]
        self.steps = max(len(view.cues[0].values) for view in self._views)
        self.cues: dict[str, FloatArray] = {}  # (cameras, steps)
        for row, view in enumerate(self._views):
            for term in view.cues:
                values = self.cues.setdefault(
                    term.cue or term.reason or _UNSCORED, np.zeros((len(self.names), self.steps))
                )
                values[row, : len(term.values)] += np.nan_to_num(
                    np.fromiter(term.values, float), False, 0, 0, 0
                )
        self.shares = [project.view_taste.shares.get(name, 0.0) for name in self.names]
        self.scores = (
            np.sum([*self.cues.values()], axis=0) + FULL_SHARE_SCORE * np.array(self.shares)[:, None]
        )
        self._when: dict[tuple[str, str, str], FloatArray] = {("", "", ""): np.ones(self.steps)}

    @cached_property
    def usable(self) -> FloatArray:
        """(cameras, steps): 1 where the camera is rolling and has no fault."""
        rate = self._project.timeline.rate
        return np.array(
            [
                self.during((span.start, span.end) for span in camera.rolling(rate))
                * (1 - self.during((fault.span.start, fault.span.end) for fault in view.faults))
                for camera, view in zip(self._cameras, self._views, strict=True)
            ]
        )

    @cached_property
    def favourite(self) -> NDArray[np.intp]:
        """For each step, the usable camera that scores best without any habit."""
        return np.asarray(np.where(self.usable, self.scores, -np.inf).argmax(axis=0))

    def during(self, spans: Iterable[tuple[SupportsFloat, SupportsFloat]]) -> FloatArray:
        """For each step, 1 if its middle lies in one of these spans of take time."""
        edges = np.array([(float(start), float(end)) for start, end in spans]).reshape(-1, 2)
        return self._covered(edges[:, 0], edges[:, 1])

    def steps_of(self, spans: Iterable[Span]) -> NDArray[np.intp]:
        """(2, spans): each one's first step, and the step after its last. Each has at least one."""
        seconds = np.array([(float(span.start), float(span.end)) for span in spans]).reshape(-1, 2)
        first, end = np.rint(seconds.T / STEP_SECONDS).astype(np.intp)
        first = first.clip(0, self.steps - 1)
        return np.array([first, end.clip(first + 1, self.steps)])

    def added_by(self, habit: Habit) -> FloatArray:
        """(cameras, steps). It is all 0 for a habit from another project that finds nothing to hold on to."""
        if habit.cue in self.cues:
            return habit.weight * self.cues[habit.cue]
        favoured = np.outer(self._favoured(habit), self._holds(habit))
        return np.asarray(favoured - self._displaced(habit)[:, None])

    def mean_added(self, habits: Sequence[Habit], steps: NDArray[np.intp]) -> FloatArray:
        """(habits, cameras, spans): the mean of `added_by` over each span, at a fraction of its cost."""
        found, by_occasion = np.empty((len(habits), len(self.names), steps.shape[1])), {}
        for row, habit in enumerate(habits):
            if (key := (habit.cue, habit.occasion, habit.word, habit.instead_of)) not in by_occasion:
                is_of_cue = habit.cue in self.cues
                by_occasion[key] = means(self.cues[habit.cue] if is_of_cue else self._holds(habit), steps)
            scale = habit.weight if habit.cue in self.cues else self._favoured(habit)[:, None]
            found[row] = scale * by_occasion[key] - self._displaced(habit)[:, None]
        return found

    def candidates(self, overridden: NDArray[np.intp]) -> dict[Habit, float]:
        """Each at a strength of 1, with its probability beforehand. `overridden` is as from `steps_of`."""
        kinds = Counter(self.roles)
        # A habit about the only camera of its kind is about the kind, and so suits other projects too.
        shown = [Habit(1.0, role=role) for role in Role if len(kinds) > 1]
        alone = [name for name, role in zip(self.names, self.roles, strict=True) if kinds[role] > 1]
        shown += [Habit(1.0, name) for name in alone]
        occasions = [SPEECH, SILENCE] if self._project.words else []
        occasions += sorted({sentence.kind for sentence in self._project.curves.sentences} & OCCASIONS.keys())
        words, vocabulary = self._words_in(overridden)
        families = [
            (weights.CAMERA_PRIOR, [*shown, *(Habit(-1.0, name) for name in alone)]),
            (
                weights.SWAP_PRIOR,
                [Habit(1.0, a, instead_of=b) for a, b in permutations(self.names, 2) if a in alone],
            ),
            (weights.CUE_PRIOR, [Habit(sign, cue=cue) for cue in self.cues for sign in (1.0, -1.0)]),
            (weights.SPEECH_PRIOR, [replace(habit, occasion=when) for habit in shown for when in occasions]),
            # These words were picked out by the overrides, so they pay for all that could have been.
            (
                weights.WORD_PRIOR * len(words) / max(vocabulary, 1),
                [replace(habit, word=word) for habit in shown for word in words],
            ),
        ]
        return {
            habit: prior / len(habits)
            for prior, habits in families
            for habit in habits
            if not self._goes_against_a_share(habit)
        }

    def _goes_against_a_share(self, habit: Habit) -> bool:
        """What the user asked for outright comes before what they seem to want."""
        if habit.occasion or habit.word or not any(self.shares):
            return False
        added = self._favoured(habit) - self._displaced(habit)
        return bool((added - added.mean()) @ self.shares < 0)

    def _favoured(self, habit: Habit) -> FloatArray:
        return habit.weight * np.array(
            [
                name == habit.camera or role is habit.role
                for name, role in zip(self.names, self.roles, strict=True)
            ]
        )

    def _displaced(self, habit: Habit) -> FloatArray:
        """A camera that is always replaced loses throughout, or the pace would still cut to it."""
        return np.array([habit.weight / 2 * (name == habit.instead_of) for name in self.names])

    def _holds(self, habit: Habit) -> FloatArray:
        """For each step, from 0 to 1."""
        if (key := (habit.occasion, habit.word, habit.instead_of)) not in self._when:
            if habit.word:
                found = self.during(self._sentences_with(habit.word))
            elif habit.instead_of:
                found = np.array([name == habit.instead_of for name in self.names], float)[self.favourite]
            elif habit.occasion in (SPEECH, SILENCE):
                found = self._speech if habit.occasion == SPEECH else 1 - self._speech
            else:
                sentences = self._project.curves.sentences
                found = self.during((one.start, one.end) for one in sentences if one.kind == habit.occasion)
            self._when[key] = found
        return self._when[key]

    def _covered(self, starts: FloatArray, ends: FloatArray) -> FloatArray:
        middles = (np.arange(self.steps) + 0.5) * STEP_SECONDS
        begun, ended = (np.searchsorted(np.sort(edges), middles, "right") for edges in (starts, ends))
        return np.asarray(begun > ended, float)

    @cached_property
    def _starts(self) -> FloatArray:
        return np.array([word.start for word in self._project.words])

    @cached_property
    def _speech(self) -> FloatArray:
        return self._covered(self._starts - STEP_SECONDS / 2, self._starts + weights.SENTENCE_GAP_SECONDS)

    @cached_property
    def _texts(self) -> list[str]:
        return [word.text.strip(_PUNCTUATION).casefold() for word in self._project.words]

    def _words_in(self, overridden: NDArray[np.intp]) -> tuple[list[str], int]:
        """The words that most mark the overridden shots out, and from how many they were picked."""
        uses = Counter(self._texts)
        usual = {text for text, count in uses.items() if text and count >= weights.LEAST_WORD_USES}
        said = np.searchsorted(self._starts, overridden.T * STEP_SECONDS).tolist()
        shots = Counter(text for first, end in said for text in usual.intersection(self._texts[first:end]))
        often = sorted(text for text, count in shots.items() if count >= weights.LEAST_OVERRIDES)
        heard = sum(end - first for first, end in said)

        def surprise(text: str) -> float:
            return shots[text] * math.log(shots[text] * len(self._texts) / (uses[text] * heard))

        telling = [text for text in often if surprise(text) > weights.LEAST_OVERRIDES]
        return sorted(telling, key=surprise, reverse=True)[: weights.MOST_WORDS], len(usual)

    def _sentences_with(self, text: str) -> Iterator[tuple[float, float]]:
        words, reach = self._project.words, weights.SENTENCE_REACH_WORDS

        def runs_on(index: int) -> bool:
            """Into the next word."""
            return (
                0 <= index < len(words) - 1
                and not words[index].ends_sentence
                and words[index + 1].start - words[index].end <= weights.SENTENCE_GAP_SECONDS
            )

        for index in [index for index, said in enumerate(self._texts) if said == text]:
            first = last = index
            while index - first < reach and runs_on(first - 1):
                first -= 1
            while last - index < reach and runs_on(last):
                last += 1
            yield words[first].start, words[last].end


def means(values: FloatArray, steps: NDArray[np.intp]) -> FloatArray:
    """From (..., steps) to (..., spans)."""
    totals = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.cumsum(values, axis=-1, out=totals[..., 1:])
    return np.asarray((totals[..., steps[1]] - totals[..., steps[0]]) / (steps[1] - steps[0]))


def described(habit: Habit, project: Project) -> str:
    """Completes "You ..."."""
    if habit.cue:
        terms = (term for view in project.curves.views.values() for term in view.cues)
        reason = next((term.reason for term in terms if habit.cue in (term.cue, term.reason)), habit.cue)
        return f"go {'more' if habit.weight > 0 else 'less'} by “{reason.rstrip('.')}”"
    what = _SHOWN[habit.role] if habit.role else habit.camera
    if habit.instead_of:
        return f"show {what} in place of {habit.instead_of}"
    if habit.word:
        return f"show {what} when “{habit.word}” is said"
    if habit.occasion:
        return f"show {what} {OCCASIONS[habit.occasion]}"
    return f"{'favour' if habit.weight > 0 else 'avoid'} {what}"
