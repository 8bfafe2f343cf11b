from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from app.edit import operations, project_file
from app.edit.cleanups import bring_back, cleaned_out, needs_listening, set_cleaning, set_kind
from app.edit.curves import Fault, Score, Term
from app.edit.flashes import flashes
from app.edit.moments import Blemish, Cleanup, ReelTaste
from app.edit.project import Word
from app.edit.propose import propose
from app.edit.rules import broken_rule
from tests.app.edit.keeps.reels import hills, kept, scored_project, span


def cleanup(kind, start, end, silence=0.2):
    return Cleanup.rounded(kind, "", (start, end), (start + 0.1, end - 0.1), (start - silence, end + silence))


UM, FLUFF, PAUSE = (
    cleanup(Blemish.FILLER, 3, 3.6),
    cleanup(Blemish.FLUFF, 8, 11),
    cleanup(Blemish.PAUSE, 14, 16),
)


def cleaned(*cleanups, seconds=20, cuts=(), **fields):
    moments = {"cleanups": cleanups, "cuts": cuts}
    return propose(
        scored_project(hills(seconds), moments=moments, reel_taste=ReelTaste(clean=True), **fields)
    )


def test_the_switch_and_each_kind_need_only_the_evidence():
    project = cleaned(UM, FLUFF, PAUSE)
    assert kept(project) == [(0, 3), (3.6, 8), (11, 14), (16, 20)]
    assert kept(without := set_kind(project, Blemish.FLUFF, False)) == [(0, 3), (3.6, 14), (16, 20)]
    assert cleaned_out(without) == [UM, PAUSE] and set_kind(without, Blemish.FLUFF, True) == project
    assert kept(set_cleaning(project, False)) == [(0, 20)] and not needs_listening(project)
    assert needs_listening(set_cleaning(scored_project(hills(5)), True))


def test_a_drop_that_is_brought_back_stays_back(tmp_path):
    inside = cleanup(Blemish.FILLER, 9, 9.6)
    project = cleaned(UM, FLUFF, inside)
    assert cleaned_out(project) == [UM, FLUFF]
    project_file.save(project := bring_back(project, FLUFF), tmp_path / "a.cutaway")
    again = set_cleaning(set_cleaning(project_file.load(tmp_path / "a.cutaway"), False), True)
    assert kept(project) == kept(again) == [(0, 3), (3.6, 20)]


def test_what_the_user_kept_is_not_cleaned():
    project = propose(operations.keep(cleaned(UM, FLUFF), span(9, 13)))
    assert kept(project) == [(0, 3), (3.6, 8), (9, 13), (13, 20)]


def test_silence_between_two_drops_goes_with_them_and_a_word_does_not():
    assert kept(cleaned(UM, cleanup(Blemish.FILLER, 3.9, 4.6))) == [(0, 3), (4.6, 20)]
    assert kept(cleaned(UM, cleanup(Blemish.FILLER, 4, 4.6, 0))) == [
        (0, 3),
        pytest.approx((3.567, 4.067), abs=0.01),
        (4.6, 20),
    ]
    assert kept(cleaned(UM, cleanup(Blemish.FILLER, 3.87, 5, 0))) == [
        (0, pytest.approx(3.87, abs=0.04)),
        (5, 20),
    ]


@pytest.mark.parametrize("seed", range(30))
def test_no_wanted_word_is_touched_and_no_flash_is_left(seed):
    random, time, words, cleanups = np.random.default_rng(seed), 0.1, [], []
    while time < 58:
        length, gap = random.uniform(0.15, 0.6), random.choice([0.02, 0.1, 0.3])
        if random.random() < 0.35:
            core = time + gap, time + gap + length
            cleanups.append(Cleanup.rounded(Blemish.FILLER, "", core, core, (time, core[1] + gap)))
        else:
            words.append(Word(time + gap, time + gap + length, " word"))
        time += length + 2 * gap
    cuts = tuple(np.sort(random.choice(np.arange(2, 58, 2), 12, replace=False)).tolist())
    project = cleaned(*cleanups, seconds=60, words=tuple(words), cuts=cuts)
    assert all(any(a <= w.start + 1e-3 and w.end <= b + 1e-3 for a, b in kept(project)) for w in words)
    edges = [edge for keep in kept(project) for edge in keep]
    assert not flashes(project) and not broken_rule(project) and len(cleaned_out(project)) > len(cleanups) / 4
    assert not any(a < cut < b and min(cut - a, b - cut) < 0.49 for a, b in kept(project) for cut in cuts), (
        edges
    )


@pytest.mark.parametrize("length", [10, 30, 44])
def test_a_reel_is_cleaned_and_still_has_its_length(length):
    fillers = [cleanup(Blemish.FILLER, at, at + 1) for at in range(2, 60, 4)]
    project = cleaned(*fillers, seconds=60, length=Fraction(length))
    assert project.output_duration == pytest.approx(length, abs=0.8) and cleaned_out(project) == fillers


@pytest.mark.parametrize(
    ("score", "faults", "is_hidden"), [(-0.7, (), True), (-3, (), False), (0, (0, 20), False)]
)
def test_a_jump_is_hidden_by_another_camera_if_that_is_good(score, faults, is_hidden):
    project = cleaned(UM, FLUFF, PAUSE)
    views = frozendict(
        a=Score((Term("", (0.0,) * 20),)),
        b=Score((Term("", (score,) * 20),), (Fault(span(*faults), "blurred"),) if faults else ()),
    )
    cameras = project.cameras[0], replace(project.cameras[0], name="b")
    project = propose(replace(project, cameras=cameras, curves=replace(project.curves, views=views)))
    jumps = [
        (a, b) for a, b in zip(project.shots, project.shots[1:], strict=False) if a.span.end < b.span.start
    ]
    assert [a.camera != b.camera for a, b in jumps] == [is_hidden] * 3 and not broken_rule(project)
