"""The rules of the edit model, which every project that is opened must keep."""

from fractions import Fraction
from itertools import pairwise

import numpy as np

from app.base.time import Span, merged, touching
from app.edit.curves import Score
from app.edit.decisions import FASTEST, SLOWEST
from app.edit.limits import LONGEST_SIDE, past_a_limit
from app.edit.mix import Mix
from app.edit.project import Project
from app.edit.take import Clip

_MOST_SECONDS, _MOST_SCORE = 10**12, 10**6
_MOST_GAIN_DB = 200


def broken_rule(project: Project) -> str | None:
    """The first rule that any of its cuts breaks."""
    cuts = project.cuts
    if len({cut.name for cut in cuts}) < len(cuts) or len({cut.timeline.rate for cut in cuts}) > 1:
        return "two of its cuts have one name, or different rates"
    if project.mix and not _is_a_possible_mix(project.mix, {camera.name for camera in project.cameras}):
        return "its sound mix does not match its cameras, or holds an impossible number"
    return next(filter(None, (_broken_in_cut(project.with_cuts([cut], 0)) for cut in cuts)), None)


def _broken_in_cut(project: Project) -> str | None:
    timeline, rate = project.timeline, project.timeline.rate
    if not 1 <= rate <= 1000 or not all(
        0 < s <= LONGEST_SIDE and s % 2 == 0 for s in (timeline.width, timeline.height)
    ):
        return "the timeline's rate or size is impossible"
    if not all(camera.clips for camera in project.cameras) or not project.footage:
        return "it has no footage"
    if not all(_is_possible(clip) for camera in project.cameras for clip in camera.clips):
        return "a file's length, rate or drift is impossible"
    if passed := past_a_limit(project.cameras):
        return passed
    rolling = {camera.name: camera.rolling(rate) for camera in project.picture_cameras}
    names = {camera.name for camera in project.cameras}
    if len(names) < len(project.cameras) or any(s.camera not in names or s.track < 0 for s in project.sound):
        return "its cameras' names do not match"
    scores = [project.curves.highlight, *project.curves.views.values()]
    lengths = {len(cue.values) for score in scores for cue in score.cues}
    if set(project.curves.views) != set(rolling) or len(lengths) != 1 or not all(s.cues for s in scores):
        return "its curves do not match its cameras"
    if not _is_in_range(project, scores):
        return "it holds an impossible number"
    takes = list(project.takes)
    if any(a.end > b.start for a, b in pairwise(project.takes.values())):
        return "its takes overlap"
    if sorted(project.take_order or takes) != sorted(takes) or not set(project.left_out) < set(takes):
        return "its lists of takes do not match its footage"
    every_keep = (*project.keeps, *project.set_aside)
    angles, keeps = [angle.span for angle in project.angles], [keep.span for keep in every_keep]
    if not all(SLOWEST <= keep.speed <= FASTEST for keep in every_keep):
        return "a keep's speed is impossible"
    if any(span.duration <= 0 or span.snapped(rate) != span for span in (*angles, *keeps, *project.drops)):
        return "a span is empty, or falls between frames"
    if any(a.end > b.start for a, b in pairwise(angles)) or merged(angles) != project.footage:
        return "its angles do not cover the footage"
    if not all(
        _is_within(a.span, rolling.get(a.camera, []))
        for a in (*project.angles, *(shot.angle for shot in project.shots if shot.keep.camera))
    ):
        return "an angle shows a camera that is not rolling"
    if any(
        a.end > b.start
        for a, b in pairwise(sorted([*(k.span for k in every_keep if not k.repeat), *project.drops]))
    ):
        return "its keeps overlap"
    if not all(_is_within(keep.span, project.usable) for keep in project.keeps):
        return "a keep lies outside the footage"
    return None


def _is_a_possible_mix(mix: Mix, cameras: set[str]) -> bool:
    numbers = {source.number for source in mix.sources}
    parts = [part for take in mix.takes for part in take.parts]
    turns = [turn for take in mix.takes for turn in take.turns]
    gains = [source.gain_db for source in mix.sources] + [turn.gain_db for turn in turns]
    gains += [gain for part in parts for gain in (part.gain_db, part.rest_db or 0)]
    spans = [[take.span for take in mix.takes], [one.span for one in mix.given]]
    return (
        len(numbers) == len(mix.sources)
        and all(s.camera in cameras and s.number > 0 <= min(s.track, s.channel or 0) for s in mix.sources)
        and {part.source for part in parts} | {one.source for one in mix.given} <= numbers
        and all({t.source for t in take.turns} <= {p.source for p in take.parts} for take in mix.takes)
        and all(turn.stands_in_for in numbers for turn in turns if turn.stands_in_for)
        and all(abs(gain) < _MOST_GAIN_DB for gain in gains)
        and all(0 <= turn.start < turn.end < _MOST_SECONDS for turn in turns)
        and all(-_MOST_SECONDS < span.start < span.end < _MOST_SECONDS for row in spans for span in row)
        and all(a.end <= b.start for row in spans for a, b in pairwise(row))
    )


def _is_within(span: Span, others: list[Span]) -> bool:
    return any(other.covers(span) for other in others[touching(others, span)])


def _is_in_range(project: Project, scores: list[Score]) -> bool:
    """Whether its times and scores are small enough that no arithmetic on them can overflow."""
    spans = [*project.drops, *project.spared, *(fault.span for score in scores for fault in score.faults)]
    times: list[Fraction | float] = [time for span in spans for time in (span.start, span.end)]
    times += [time for word in project.words for time in (word.start, word.end)]
    times += [*project.curves.pauses, *(marker.time for marker in project.markers), project.length or 0]
    times += [keep.follows for keep in project.keeps if isinstance(keep.follows, Fraction)]
    times += [media.timecode or 0 for media in project.media]
    values = (np.abs(cue.values) for score in scores for cue in score.cues)
    return all(-_MOST_SECONDS < time < _MOST_SECONDS for time in times) and not any(
        (v > _MOST_SCORE).any() for v in values
    )


def _is_possible(clip: Clip) -> bool:
    rate = clip.media.picture.rate if clip.media.picture else Fraction(1)
    return bool(clip.takes) and clip.media.duration > 0 and rate > 0 and abs(clip.drift_ppm) < 10**5
