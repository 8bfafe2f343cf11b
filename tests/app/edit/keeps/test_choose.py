from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from app.base.time import merged, total_duration
from app.edit import operations
from app.edit.keeps.choose import choose_keeps
from app.edit.moments import Moments, ReelTaste
from app.edit.project import Marker, Word
from app.edit.rules import broken_rule
from tests.app.edit.keeps.reels import hills, kept, rolling_noise, scored_project, span


def reel(project, length, cuts=None):
    moments = replace(project.curves.moments, cuts=tuple(map(float, sorted(cuts or ()))))
    project = replace(project, curves=replace(project.curves, moments=moments))
    return choose_keeps(project, length and Fraction(length))


def holds(project, start, end):
    return any(first <= start and end <= last for first, last in kept(project))


def seconds_within(project, start, end):
    return sum(max(min(last, end) - max(first, start), 0) for first, last in kept(project))


def speech(random, seconds):
    words, time = [], 0.3
    while time < seconds - 1:
        words.append(Word(time, time := time + random.uniform(0.2, 0.6), " word"))
        time += random.choice([0.0, 0.05, 0.1, 0.7])
    return tuple(words)


def awkward_project(random):
    seconds = int(random.choice([2, 7, 30, 90, 400]))
    rate = random.choice(["24000/1001", "25", "30000/1001", "60", "1"], p=[0.24] * 4 + [0.04]).item()

    def times(count):
        return np.sort(random.uniform(0, seconds, count)).round(3).tolist()

    def stretches(most):
        return tuple(zip(*[iter(times(2 * random.integers(most + 1)))] * 2, strict=True))

    gap = np.sort(random.uniform(1, seconds - 0.5, 2)).round(2)
    project = scored_project(
        rolling_noise(random, seconds) * random.integers(2),
        rate=rate,
        rolling=[(0, gap[0]), (gap[1], seconds - 0.3)] if random.random() < 0.3 else None,
        faults=stretches(3) + stretches(2),
        pauses=times(random.integers(seconds)),
        moments={
            "looks": tuple(random.integers(4, size=seconds).tolist()),
            "changes": tuple((t + 0.0, t + 1.0) for t in range(0, seconds - 1, 2) if random.random() < 0.3),
            "dead_air": stretches(2),
            "hilights": tuple(times(random.integers(3))),
        },
        words=speech(random, seconds) if random.random() < 0.5 else (),
        reel_taste=ReelTaste(tighten=random.random() < 0.3),
    )
    for start, end in stretches(2):
        if any(span(start, end, rate).overlap(whole) for whole in project.footage):
            project = random.choice([operations.keep, operations.drop])(project, span(start, end, rate))
    return project


@pytest.mark.parametrize("seed", range(6, 12))
def test_any_reel_has_the_length_asked_in_order_and_leaves_locks_alone(seed):
    random = np.random.default_rng(seed)
    for _ in range(60):
        project = awkward_project(random)
        length = Fraction(round(random.uniform(0.1, 1.05) ** 2 * float(project.take_duration) * 100), 100)
        cuts = sorted({span(0, t, project.timeline.rate).end for t in random.integers(1, 400, 60).tolist()})
        chosen = reel(project, length, cuts if random.random() < 0.5 else None)
        locked = total_duration(keep.span for keep in project.keeps)
        most = total_duration(project.footage) - total_duration(project.drops)
        assert broken_rule(chosen) is None
        if chosen.length is not None:
            assert abs(chosen.output_duration - min(max(length, locked), most)) <= 1
        assert all(one.span.end <= two.span.start for one, two in pairwise(chosen.keeps))
        assert [keep for keep in chosen.keeps if keep.status.locked] == list(project.keeps)
        assert chosen.drops == project.drops
        assert chosen.output_duration == most or all(keep.reason for keep in chosen.keeps)
        assert reel(chosen, length).keeps == reel(project, length).keeps


@pytest.mark.parametrize("seed", range(20))
def test_edges_fall_in_pauses(seed):
    random = np.random.default_rng(seed)
    pauses = np.cumsum(random.uniform(1, 3, 200)).round(2)
    chosen = reel(scored_project(rolling_noise(random, 300), pauses=pauses.tolist()), 45)
    assert np.abs(np.ravel(kept(chosen))[:, None] - [0, *pauses, 300]).min(axis=1).max() < 0.02


@pytest.mark.parametrize("seed", range(20))
def test_no_word_is_cut_in_two(seed):
    random = np.random.default_rng(seed)
    words = speech(random, 200)
    edges = np.ravel(kept(reel(scored_project(rolling_noise(random, 200), words=words), 40)))
    assert not [word for word in words for edge in edges if word.start + 0.02 < edge < word.end - 0.02]


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("seed", range(20))
def test_no_keep_holds_a_sliver_of_a_neighbouring_shot(seed, exact):
    random = np.random.default_rng(seed)
    cuts = [Fraction(frame, 30) for frame in np.cumsum(random.integers(70, 500, 60)).tolist() if frame < 8900]
    seen = cuts[::2] if exact else cuts  # Analysis misses some, and only decoding finds those.
    changes = tuple(((cut * 30 - 1) // 30 + 0.0, (cut * 30 - 1) // 30 + 1.0) for cut in seen)
    project = scored_project(rolling_noise(random, 300), moments={"changes": changes})
    for start, end in kept(reel(project, 50, cuts if exact else None)):
        assert not [cut for cut in cuts if 0.01 < cut - start < 0.99 or 0.01 < end - cut < 0.99]


def test_a_keep_holds_the_run_up_and_the_landing():
    assert holds(reel(scored_project(hills(200, (100, 108, 2), (103, 105, 1))), 10), 99, 109)


def test_a_whole_action_beats_part_of_one_that_is_barely_better():
    assert holds(reel(scored_project(hills(200, (20, 36, 2.05), (100, 106, 2))), 8), 100, 106)


def test_a_brief_shot_is_kept_from_cut_to_cut():
    values = hills(200, (50, 64, 1.2), (55, 59, 1.5))
    project = scored_project(values, moments={"changes": ((50.0, 51.0), (63.0, 64.0))})
    assert kept(reel(project, 14, [Fraction(101, 2), Fraction(64)])) == [(50.5, 64)]


def test_a_dull_shot_gains_nothing_from_a_good_neighbour():
    values = np.convolve(hills(200, (50, 58, 4), (120, 126, 0.6)), [0.25, 0.5, 0.25], "same")
    project = scored_project(values, moments={"changes": ((50.0, 50.0), (58.0, 58.0))})
    assert holds(reel(project, 16), 120, 126)


def test_the_best_moment_is_kept_though_its_shot_ends_on_it():
    values = np.convolve(hills(200, (57, 58, 6), (120, 126, 1)), [0.25, 0.5, 0.25], "same")
    assert holds(reel(scored_project(values, moments={"changes": ((58.0, 58.0),)}), 6), 57, 58)


def test_good_shots_side_by_side_are_separate_keeps():
    changes = (50.0, 50.0), (58.0, 58.0), (64.0, 64.0)
    project = scored_project(hills(200, (50, 58, 2), (58, 64, 3)), moments={"changes": changes})
    assert kept(reel(project, 14)) == [(50, 58), (58, 64)]


def test_something_new_comes_before_a_repeat_and_a_repeat_before_what_is_dull():
    values = hills(400, (20, 26, 3), (120, 126, 3), (220, 226, 2))
    looks = np.zeros(400, int)
    looks[20:26], looks[120:126], looks[220:226] = 1, 1, 2
    project = scored_project(values, moments={"looks": tuple(looks.tolist())})
    assert holds(reel(project, 16), 220, 226)
    assert all(holds(reel(project, 24), start, start + 6) for start in (20, 120, 220))


@pytest.mark.parametrize("length", [5, 21, 43, 59])
def test_a_dull_file_beside_a_good_one_gives_nothing(length):
    values = hills(360, (300, 360, 2.5)) + 0.3 * rolling_noise(np.random.default_rng(1), 360)
    moments = {"changes": ((300.0, 300.0),), "looks": (*range(300), *[300] * 60)}
    assert seconds_within(reel(scored_project(values, moments=moments), length), 0, 300) == 0


def test_a_fault_is_shown_only_when_nothing_else_is_left():
    project = scored_project(hills(60, (20, 40, 3)), faults=[(19.5, 40.5)])
    assert seconds_within(reel(project, 38), 19.5, 40.5) == 0
    assert reel(project, 50).output_duration == pytest.approx(50, abs=1)


def test_every_mark_is_in_the_reel_and_says_so():
    values = hills(300, (100, 140, 3))
    project = scored_project(values, markers=(Marker(Fraction(30)),), moments={"hilights": (200.5, 299.9)})
    chosen = reel(project, 15)
    assert all(holds(chosen, time - 1, time) for time in (30, 200.5, 299.9))
    assert [keep.reason for keep in chosen.keeps] == [
        "You marked this moment.",
        *["You pressed HiLight here."] * 2,
    ]


def test_tightening_takes_out_dead_air_and_nothing_else():
    project = scored_project(hills(60), faults=[(40, 45)], moments={"dead_air": ((10.0, 20.0),)})
    assert kept(reel(project, None)) == [(0, 60)]
    project = replace(project, reel_taste=ReelTaste(tighten=True))
    assert kept(reel(project, None)) == [(0, 10), (20, 60)]
    assert seconds_within(reel(project, 44), 10, 20) == 0
    locked = reel(operations.keep(project, span(12, 14)), None)
    assert merged(keep.span for keep in locked.keeps) == [span(0, 10), span(12, 14), span(20, 60)]


def test_a_take_of_nothing_but_dead_air_is_not_tightened_away():
    project = scored_project(
        hills(9), moments={"dead_air": ((0.0, 9.0),)}, reel_taste=ReelTaste(tighten=True)
    )
    assert kept(reel(project, None)) == [(0, 9)]


@pytest.mark.parametrize(
    "damage",
    [
        {"changes": ((5.0, 4.0),)},
        {"dead_air": ((0.0, np.inf),)},
        {"hilights": (np.nan,)},
        {"looks": (10**30,)},
    ],
)
def test_damaged_moments_are_refused(damage):
    with pytest.raises(ValueError, match="must"):
        Moments(**damage)
