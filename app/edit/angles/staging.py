"""What each camera is worth in each passage of a conversation, and the reason for showing it there."""

from collections.abc import Sequence

import numpy as np

from app.base.arrays import FloatArray
from app.base.time import Span
from app.edit.angles.cut_points import Frames
from app.edit.angles.floor import Passage, Talk, passages
from app.edit.angles.reasons import Run, hindrance
from app.edit.angles.terms import ViewTerms
from app.edit.decisions import Angle
from app.edit.project import Project
from app.edit.seating import Basis, Seating
from app.edit.weights import speakers as weights
from app.edit.weights.views import FULL_SHARE_SCORE


class Staging:
    """Of one take. Times are timeline frames, and cameras are in the order of `terms.names`."""

    def __init__(
        self, project: Project, seating: Seating, names: Sequence[str], terms: ViewTerms, pace: float
    ) -> None:
        """`names` are those of the conversation's speakers."""
        self._seating, self._names, self._terms = seating, names, terms
        self._rate, take = float(terms.rate), project.takes[seating.conversation.take]
        speakers, start = seating.conversation.speakers, float(take.start)
        self._mics = [one.mic for one in speakers]
        pauses = np.array(project.curves.pauses) - start
        pauses = np.sort(pauses[(pauses > 0) & (pauses < float(take.duration))])
        self._passages = passages(speakers, float(take.duration), pace, pauses)
        self.edges, self.pauses = (
            np.rint((start + np.array(times)) * self._rate).astype(np.int64)
            for times in ([*(one.start for one in self._passages), float(take.duration)], pauses)
        )
        kinds = {one[2:]: one for one in self._passages}
        scores = {kind: [self._score(one, name) for name in terms.names] for kind, one in kinds.items()}
        self._scores = np.array([scores[one[2:]] for one in self._passages])  # At each passage's start.
        self._shares = FULL_SHARE_SCORE * np.array([project.view_taste.shares.get(n, 0) for n in terms.names])
        is_turn = np.array([one.talk is Talk.TURN for one in self._passages])
        self._fades = is_turn[:, None] & (self._scores > weights.OLD_SPEAKER_SCORE)

    def scores_until(self, cuts: Frames) -> FloatArray:
        """(cuts, cameras), in score-seconds. The cuts must include every edge."""
        middles = (cuts[1:] + cuts[:-1]) / 2
        rows = (np.searchsorted(self.edges, middles) - 1).clip(0, len(self._passages) - 1)
        faded = 1 - np.exp(-np.abs(middles - self.edges[rows]) / (self._rate * weights.FADE_SECONDS))
        loss = (weights.NEW_SPEAKER_SCORE - weights.OLD_SPEAKER_SCORE) * faded[:, None] * self._fades[rows]
        earned = (self._scores[rows] - loss + self._shares) * np.diff(cuts)[:, None] / self._rate
        return np.pad(earned.cumsum(axis=0), ((1, 0), (0, 0)))

    def angle(self, run: Run, is_hindered: Sequence[bool], is_rolling: Sequence[bool]) -> Angle:
        """By camera: `is_hindered` by a fault or an absence in the run, and `is_rolling` in any of it."""
        terms, name = self._terms, self._terms.names[run.camera]
        first = max(int(self.edges.searchsorted(run.start, "right")) - 1, 0)
        rows = range(first, max(min(int(self.edges.searchsorted(run.end)), len(self._passages)), first + 1))
        edges = self.edges[rows.start : rows.stop + 1].tolist()
        # The passage that the camera was chosen for is the one in which it earns most.
        row = max(
            rows,
            key=lambda row: (
                (min(edges[row - first + 1], run.end) - max(edges[row - first], run.start))
                * self._scores[row, run.camera]
            ),
        )
        passage, scores = self._passages[row], self._scores[row].tolist()
        ranked = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
        reason = self._what_happens(passage, name)
        if scores[best := ranked[0]] > scores[run.camera]:
            if is_hindered[best]:
                reason += " " + hindrance(terms, best, run)
            elif self._shares[run.camera] > self._shares[best]:
                reason += f" You asked for more of this camera than of {terms.names[best]}."
            else:
                reason += f" It is too brief for a cut to {terms.names[best]}."
        rivals = sorted((n for n in ranked if n != run.camera and is_rolling[n]), key=is_hindered.__getitem__)
        seats = [self._seating.seats.get(self._mics[who]) for who in passage.speakers]
        is_doubtful = passage.talk is Talk.TURN and any(not s or s.basis is Basis.GUESS for s in seats)
        return Angle(
            Span(run.start / terms.rate, run.end / terms.rate),
            name,
            reason,
            runner_up=terms.names[rivals[0]] if rivals else None,
            confidence=weights.GUESS_CONFIDENCE if is_doubtful else 1.0,
        )

    def _shown_by(self, camera: str) -> list[int]:
        seating = self._seating
        return [
            who
            for who, mic in enumerate(self._mics)
            if camera == seating.camera_of(mic) or seating.second_angles.get(camera) == mic
        ]

    def _score(self, passage: Passage, camera: str) -> float:
        shown, is_wide = self._shown_by(camera), camera == self._seating.wide
        shows_speaker = any(who in passage.speakers for who in shown)
        loss = weights.SECOND_ANGLE_LOSS * (camera in self._seating.second_angles)
        if passage.talk is Talk.TURN:
            if shows_speaker:
                return weights.NEW_SPEAKER_SCORE - loss
            if is_wide:
                return weights.WIDE_SCORE
            # A camera that shows nobody else may well show a speaker whose camera was not found.
            is_lost = self._mics[passage.speakers[0]] not in self._seating.seats
            return weights.LISTENER_SCORE * (2 * is_lost if not shown else 1)
        if is_wide:
            return weights.WANTED_SCORE
        if passage.talk is Talk.RELIEF and shown and not (shows_speaker and not loss):
            return weights.WANTED_SCORE - weights.SECOND_ANGLE_LOSS * (2 - shows_speaker)
        return weights.OLD_SPEAKER_SCORE - loss if shows_speaker else weights.LISTENER_SCORE

    def _what_happens(self, passage: Passage, camera: str) -> str:
        who, shown = _listed([self._names[one] for one in passage.speakers]), self._shown_by(camera)
        match passage.talk:
            case Talk.LULL:
                return "Nobody is speaking."
            case Talk.CROSSTALK:
                return f"{who} speak at once."
            case Talk.EXCHANGE:
                return f"A quick exchange between {who}."
            case Talk.RELIEF if camera == self._seating.wide:
                return f"The wide shot breaks up a long answer by {who}."
            case Talk.RELIEF if camera in self._seating.second_angles and passage.speakers[0] in shown:
                return f"Another angle breaks up a long answer by {who}."
            case Talk.RELIEF if shown and passage.speakers[0] not in shown:
                listeners = _listed([self._names[one] for one in shown])
                return f"A look at {listeners} breaks up a long answer by {who}."
        seat = self._seating.seats.get(self._mics[passage.speakers[0]])
        if not seat or not seat.camera:
            return f"{who} is speaking, and no camera is known to show them."
        is_guess = seat.basis is Basis.GUESS and seat.camera == camera
        return f"{who} is speaking." + " That this camera shows them is a guess." * is_guess


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
