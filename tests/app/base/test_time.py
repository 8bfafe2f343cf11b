from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.base.time import (
    STANDARD_RATES,
    Span,
    clock_text,
    frame_text,
    merged,
    snap,
    standard_rate,
    total_duration,
)

times = st.fractions(-100, 40000, max_denominator=90000)
rates = st.sampled_from(STANDARD_RATES)
spans = st.builds(
    lambda start, length: Span(Fraction(start), Fraction(start + length)),
    st.integers(0, 40),
    st.integers(1, 15),
)


def seconds_in(some):
    return {second for span in some for second in range(int(span.start), int(span.end))}


@given(times, rates)
def test_snapping_finds_the_nearest_frame_and_stays_there(time, rate):
    snapped = snap(time, rate)
    assert (snapped * rate).denominator == 1 and abs(snapped - time) <= 1 / (2 * rate)
    assert snap(snapped, rate) == snapped and snap(time + 7 / rate, rate) == snapped + 7 / rate


@given(spans, st.lists(spans, max_size=6))
def test_spans_behave_as_sets(span, others):
    union = merged(others)
    assert seconds_in(union) == seconds_in(others) and total_duration(union) == len(seconds_in(others))
    assert all(one.end < two.start for one, two in pairwise(union))
    assert seconds_in(span.without(others)) == seconds_in([span]) - seconds_in(others)
    assert seconds_in(filter(None, map(span.overlap, others))) == seconds_in([span]) & seconds_in(others)


@given(st.integers(0, 10**6), rates)
def test_each_frame_has_its_own_text_in_order(frame, rate):
    assert frame_text(frame / rate, rate) < frame_text((frame + 1) / rate, rate)


@pytest.mark.parametrize(
    ("rate", "standard"),
    [
        ("59.999", "60"),
        ("29.97", "30000/1001"),
        ("120000/1001", "60000/1001"),
        ("100", "50"),
        ("15", "30"),
        ("15000/1001", "30000/1001"),
        ("12.5", "25"),
        ("12", "24"),
        ("10", "30"),
        ("20", "60"),
        ("7.22", "30"),
        ("1/60", "30"),
    ],
)
def test_standard_rates(rate, standard):
    assert standard_rate(Fraction(rate)) == Fraction(standard)


def test_clock_text_carries_when_it_rounds():
    assert [clock_text(s) for s in (4.24, 59.97, 3723, -1.5)] == ["0:04.2", "1:00.0", "1:02:03.0", "-0:01.5"]
