"""Carrying the user's decisions over when the footage, its sync or the timeline's rate changes."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from app.base.errors import EditError
from app.base.time import ZERO, Span, merged, snap, touching
from app.edit.decisions import FilmEdge, Keep
from app.edit.layout import shifted, shifts_end_to_end, with_overlapping_takes_joined
from app.edit.limits import past_a_limit
from app.edit.mix import Given, Mix
from app.edit.order import RunningOrder
from app.edit.project import Marker, Project, Timeline, Word
from app.edit.take import Camera, take_spans


def with_setup(
    project: Project,
    cameras: Sequence[Camera],
    timeline: Timeline,
    *,
    order: Sequence[int] | None = None,
) -> Project:
    """With other cameras, clips, roles or places, or another timeline. Each cut must then be proposed again.

    The clips are given on the project's clock, except those of a new take, which may be on any. `order` lists
    the takes for the new clock, and is needed only to put a new take before an old one. Decisions stay with
    the camera of their take that moves least.
    """
    if not any(camera.picture for camera in cameras):
        raise EditError("A project needs a camera. Add other footage before you remove this.")
    present = {take: None for camera in cameras for clip in camera.clips for take in clip.takes}
    order = [take for take in dict.fromkeys([*(order or project.takes), *present]) if take in present]
    shifts = shifts_end_to_end(cameras, order, timeline.rate)
    carry = _Carry(project, cameras, shifts, timeline.rate)
    cameras = with_overlapping_takes_joined(shifted(cameras, shifts))
    if passed := past_a_limit(cameras):
        raise EditError(f"{passed}.")
    if not any(camera.rolling(timeline.rate) for camera in cameras if camera.picture):
        raise EditError(
            f"{project.videos[0].path} is shorter than one frame at that rate. Choose a higher rate."
        )
    words, names = _words(project, cameras, carry), {camera.name for camera in cameras}
    sound = tuple(source for source in project.sound if source.camera in names)
    mix = project.mix and _mix(project.mix, names, carry)

    def changed(one: Project) -> Project:
        shape = timeline if one.name == project.name else replace(one.timeline, rate=timeline.rate)
        refitted = replace(one, cameras=cameras, timeline=shape, sound=sound, mix=mix, words=words)
        return _refitted(refitted, carry)

    return project.with_each_cut(changed)


def markers_within(project: Project, markers: Sequence[Marker]) -> tuple[Marker, ...]:
    """The markers, with any outside the clock moved to its nearer end. Those at one time are merged."""
    notes: dict[Fraction, list[str]] = {}
    for marker in markers:
        notes.setdefault(project.within_take(marker.time), []).append(marker.text)
    return tuple(Marker(time, "; ".join(filter(None, texts))) for time, texts in sorted(notes.items()))


class _Carry:
    """From the old clock to the new, for takes that have each moved by their own shift, or are gone."""

    def __init__(
        self, old: Project, cameras: Sequence[Camera], shifts: Mapping[int, Fraction], rate: Fraction
    ) -> None:
        """The cameras are as they were given, before the `shifts` that lay their takes end to end."""
        self.old, self._rate = old, rate
        self._takes, self._spans = list(old.takes), list(old.takes.values())
        self._now, end = take_spans(shifted(cameras, shifts), rate), ZERO
        for take, span in self._now.items():  # Where two now overlap, the earlier one's decisions count.
            self._now[take], end = Span(max(span.start, end), max(span.end, end)), max(span.end, end)
        offsets = {clip.media.path: clip.offset for camera in cameras for clip in camera.clips}
        moves: dict[int, list[Fraction]] = {}
        for clip in (clip for camera in old.picture_cameras for clip in camera.clips):
            if clip.media.path in offsets:
                moves.setdefault(clip.takes[0], []).append(offsets[clip.media.path] - clip.offset)
        self.shifts = {
            take: shifts[take] + min(moves.get(take, [ZERO]), key=abs)
            for take in old.takes
            if take in self._now
        }

    def time(self, take_time: Fraction) -> Fraction | None:
        shift = self.shifts.get(self.old.take_at(take_time))
        return None if shift is None else take_time + shift

    def spans(self, span: Span) -> list[Span]:
        near = touching(self._spans, span)
        return merged(
            part
            for take, whole in zip(self._takes[near], self._spans[near], strict=True)
            if take in self.shifts
            and (old := span.overlap(whole))
            and (part := old.moved(self.shifts[take]).snapped(self._rate).overlap(self._now[take]))
        )


def _refitted(project: Project, carry: _Carry) -> Project:
    """The project has its new footage and its old decisions. Gaps may be left, for `propose` to fill."""
    rate = project.timeline.rate
    rolling = {camera.name: camera.rolling(rate) for camera in project.picture_cameras}
    left_out = [take for take in project.left_out if take in project.takes]
    left_out = left_out if len(left_out) < len(project.takes) else []
    by_take = replace(project, left_out=()).usable

    def within(span: Span, limits: list[Span]) -> list[Span]:
        moved = carry.spans(span)
        return [
            part for one in moved for limit in limits[touching(limits, one)] if (part := one.overlap(limit))
        ]

    def place(follows: Fraction | FilmEdge | None) -> Fraction | FilmEdge | None:
        if not isinstance(follows, Fraction):
            return follows
        time = carry.time(follows)  # Where its take is gone, `RunningOrder.restored` finds the keep a place.
        return FilmEdge.START if time is None else project.within_take(snap(time, rate))

    def pieces(keep: Keep) -> Iterable[Keep]:
        spans = within(keep.span, by_take)
        for span in spans:
            shows_camera = any(whole.covers(span) for whole in rolling.get(keep.camera or "", ()))
            yield replace(
                keep,
                span=span,
                start_locked=keep.start_locked and span == spans[0],
                end_locked=keep.end_locked and span == spans[-1],
                follows=place(keep.follows),
                camera=keep.camera if shows_camera else None,
            )

    played = [take for take in project.take_order if take in project.takes]
    for index, take in enumerate(takes := list(project.takes) if played else []):
        if take not in played:  # A new take plays after the one that was recorded before it.
            played.insert(played.index(takes[index - 1]) + 1 if index else 0, take)
    project = replace(project, take_order=tuple(played), left_out=tuple(left_out))
    order = RunningOrder(project)
    keeps = [piece for keep in project.keeps for piece in pieces(keep)]
    aside = [piece for keep in project.set_aside for piece in pieces(keep)]
    every = order.restored(order.inserted(aside, into=order.restored(keeps)))
    angles = [
        replace(angle, span=span, runner_up=angle.runner_up if angle.runner_up in rolling else None)
        for angle in project.angles
        for span in within(angle.span, rolling.get(angle.camera, []))
    ]
    drops = merged(span for dropped in project.drops for span in within(dropped, project.footage))
    shifts = [
        replace(one, span=s)
        for one in project.finish.shifts
        if one.camera in rolling
        for s in within(one.span, project.footage)
    ]
    markers = [
        replace(m, time=snap(time, rate)) for m in project.markers if (time := carry.time(m.time)) is not None
    ]
    shares = frozendict({name: share for name, share in project.view_taste.shares.items() if name in rolling})
    return replace(
        project,
        angles=tuple(sorted(angles, key=lambda angle: angle.span)),
        keeps=tuple(keep for keep in every if project.take_at(keep.span.start) not in left_out),
        set_aside=tuple(keep for keep in every if project.take_at(keep.span.start) in left_out),
        drops=tuple(_out_to_new_ends(project, carry, drops, every)),
        spared=tuple(merged(span for one in project.spared for span in carry.spans(one))),
        finish=replace(project.finish, shifts=tuple(shifts)),
        markers=markers_within(project, markers),
        view_taste=replace(project.view_taste, shares=shares),
    )


def _out_to_new_ends(project: Project, carry: _Carry, drops: list[Span], keeps: Sequence[Keep]) -> list[Span]:
    """Whoever trimmed a take's start does not want what a new camera filmed even earlier. So too its end."""
    starts, ends, gained = {span.start for span in drops}, {span.end for span in drops}, []
    for take, now in project.takes.items():
        if take in carry.shifts:
            was = carry.old.takes[take].moved(carry.shifts[take]).snapped(project.timeline.rate)
            gained += [Span(now.start, was.start)] * (was.start in starts) + [Span(was.end, now.end)] * (
                was.end in ends
            )
    kept = [keep.span for keep in keeps if not keep.repeat]
    parts = (part for span in gained for whole in project.footage if (part := span.overlap(whole)))
    return merged([*drops, *(free for part in parts for free in part.without(kept))])


def _mix(mix: Mix, cameras: set[str], carry: _Carry) -> Mix:
    """The user's settings stay. A take that lost a source or changed its length must be mixed again."""
    sources = tuple(source for source in mix.sources if source.camera in cameras)
    numbers = {source.number for source in sources}
    takes = [
        replace(take, span=span)
        for take in mix.takes
        for span in carry.spans(take.span)
        if span.duration == take.span.duration and all(part.source in numbers for part in take.parts)
    ]
    given = [
        Given(s, one.source) for one in mix.given if one.source in numbers for s in carry.spans(one.span)
    ]
    return Mix(
        sources,
        tuple(sorted(takes, key=lambda take: take.span)),
        tuple(sorted(given, key=lambda one: one.span)),
    )


def _words(project: Project, cameras: Sequence[Camera], carry: _Carry) -> tuple[Word, ...]:
    """A word moves with the master sound's clip, and where that was not rolling, with its take."""
    heard = project.camera(project.sound[0].camera).clips if project.sound else ()
    offsets = {clip.media.path: clip.offset for camera in cameras for clip in camera.clips}
    starts = [float(clip.offset) for clip in heard]
    words = []
    for word in project.words:
        take = project.take_at(Fraction(word.start))
        if take not in carry.shifts:
            continue
        clip = heard[max(bisect_right(starts, word.start) - 1, 0)] if heard else None
        is_heard = clip and take in clip.takes and clip.media.path in offsets
        shift = float(offsets[clip.media.path] - clip.offset if clip and is_heard else carry.shifts[take])
        words.append(replace(word, start=word.start + shift, end=word.end + shift) if shift else word)
    return tuple(sorted(words, key=lambda word: word.start))
