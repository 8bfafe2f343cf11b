"""The edges that the user trimmed on keeps that are otherwise still suggestions."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

from app.base.time import Span, merged, snap, total_duration
from app.edit.decisions import Keep
from app.edit.locks import pinned
from app.edit.project import Project
from app.edit.weights import highlights as weights


class Trims:
    def __init__(self, project: Project) -> None:
        self._rate = project.timeline.rate
        self._keeps = [keep for keep in project.keeps if keep.has_a_lock and not keep.status.locked]
        self._starts = {keep.span.start for keep in self._keeps if keep.start_locked}
        self._ends = {keep.span.end for keep in self._keeps if keep.end_locked}
        self.cores = self._inside(weights.SHORTEST_KEEP_SECONDS)  # What every proposal must keep.

    def parts(self, *, within: Fraction) -> list[Span]:
        """What a reel starts from: more than the cores, if its length has room for that."""
        parts = self._inside(weights.BESIDE_TRIM_SECONDS)
        return parts if total_duration(parts) <= within else self.cores

    def beyond(self) -> list[Span]:
        """The footage just outside the edges, which a reel must leave out for them to stay edges."""
        reach = snap(weights.BEYOND_TRIM_SECONDS, self._rate)
        spans = [
            *(Span(start - reach, start) for start in self._starts),
            *(Span(end, end + reach) for end in self._ends),
        ]
        inside = self._inside(weights.BESIDE_TRIM_SECONDS)
        return [part for span in spans for part in span.without(inside)]

    def restored(self, proposed: Iterable[Keep], *, also_split_at: Sequence[Fraction]) -> list[Keep]:
        """The proposed keeps, split at the trimmed edges, and with those edges locked again."""
        times, keeps = sorted({*self._starts, *self._ends, *also_split_at}), []
        for keep in proposed:
            inside = times[bisect_right(times, keep.span.start) : bisect_left(times, keep.span.end)]
            for start, end in pairwise([keep.span.start, *inside, keep.span.end]):
                piece = keep.part(Span(start, end)) if inside else keep
                if self._keeps:
                    piece = piece.with_edges_locked(start=start in self._starts, end=end in self._ends)
                keeps.append(piece)
        return keeps

    def _inside(self, seconds: float) -> list[Span]:
        return merged(span for keep in self._keeps for span in pinned(keep, self._rate, seconds=seconds))
