"""What the user can do about cleaning: turn it or one kind on and off, and bring a drop back."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from app.base.time import Span, merged, touching
from app.edit.decisions import Keep
from app.edit.keeps.cleaning import Cleaning, wanted_cleanups
from app.edit.moments import Blemish, Cleanup
from app.edit.operations import finished
from app.edit.order import RunningOrder
from app.edit.project import Project
from app.edit.propose import propose


def needs_listening(project: Project) -> bool:
    """Whether cleaning is on, but the footage must be cut again before there is anything to propose."""
    return project.reel_taste.clean and project.curves.moments.cleanups is None


def set_cleaning(project: Project, on: bool) -> Project:
    return propose(replace(project, reel_taste=replace(project.reel_taste, clean=on)))


def set_kind(project: Project, kind: Blemish, on: bool) -> Project:
    taste = project.reel_taste
    left_in = tuple(one for one in Blemish if (not on if one is kind else one in taste.left_in))
    return propose(replace(project, reel_taste=replace(taste, left_in=left_in)))


def cleaned_out(project: Project) -> list[Cleanup]:
    """The cleanups that are out of the film, in take order. One within another is not listed."""
    if not (wanted := list(wanted_cleanups(project))):
        return []
    kept = merged(keep.span for keep in project.keeps if not keep.repeat)
    found: list[Cleanup] = []
    for cleanup in sorted(wanted, key=lambda one: (one.core[0], -one.core[1])):
        middle = Fraction(sum(cleanup.core) / 2)
        if not kept[touching(kept, Span(middle, middle))] and not (found and middle < found[-1].core[1]):
            found.append(cleanup)
    return found


def bring_back(project: Project, cleanup: Cleanup) -> Project:
    """No later proposal cleans this out again. The rest of the film stays as it is."""
    rate = project.timeline.rate
    span = Span(*map(Fraction, cleanup.span)).snapped(rate)
    changed = replace(project, spared=tuple(merged([*project.spared, span])))
    before, after = (
        [Span(a / rate, b / rate) for a, b in Cleaning(one).removed] for one in (project, changed)
    )
    # Neighbouring cleanups ran together with this one, so more or less than its own span may come back.
    gaps = before[touching(before, span)]
    taken = [*after, *project.drops, *(keep.span for keep in project.keeps if not keep.repeat)]
    keeps = list(project.keeps)
    for part in (part for gap in gaps for part in gap.without(taken)):
        keeps = _joined(project, keeps, part)
    return finished(replace(changed, keeps=tuple(keeps)), project)


def _joined(project: Project, keeps: Sequence[Keep], span: Span) -> list[Keep]:
    """With the span as part of the keeps on each side of it, where the user has not fixed those edges."""
    new, rest = Keep(span, "You brought this back."), []
    for keep in keeps:
        is_free = not keep.status.locked
        if is_free and keep.span.end == span.start and not keep.end_locked:
            new = replace(keep, span=keep.span.union(new.span), end_locked=new.end_locked)
        elif is_free and keep.span.start == span.end and not keep.start_locked:
            new = replace(keep, span=keep.span.union(new.span), start_locked=new.start_locked)
        else:
            rest.append(keep)
    return list(RunningOrder(project).inserted([new], into=rest))
