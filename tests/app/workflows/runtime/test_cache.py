import os
from unittest.mock import Mock

import numpy as np

from app.base.files import replacing
from app.workflows.runtime import cache


def test_a_damaged_entry_is_made_again():
    path = cache.entry("test", "damaged")
    cache.cached(path, lambda: {"values": np.arange(1000)})
    assert cache.cached(path, lambda: {"values": np.zeros(1)})["values"].sum() == 499500
    whole = path.read_bytes()
    for damaged in (b"", whole[:500], whole[:4000] + b"\xff" + whole[4001:]):
        path.write_bytes(damaged)
        assert cache.cached(path, lambda: {"values": np.arange(1000)})["values"].sum() == 499500
        assert path.read_bytes() != damaged


def test_trimming_takes_the_longest_unused_and_only_what_is_the_caches(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTAWAY_HOME", str(tmp_path))
    old, used, new = paths = [cache.entry("test", number) for number in range(3)]
    for age, path in enumerate(paths):
        cache.store(path, {"values": np.zeros(1000)})
        os.utime(path, (age, age))
    (notes := old.with_name("notes.txt")).write_text("not an entry")
    cache.load(used)
    cache.trim(cache.size_bytes() // 3)
    assert (old.exists(), used.exists(), new.exists()) == (False, True, False)
    cache.trim(0)
    assert list(notes.parent.iterdir()) == [notes]


def test_an_entry_that_loads_but_is_not_what_was_stored_is_made_again():
    path, other, right = (
        cache.entry("test", "wrong"),
        cache.entry("test", "other"),
        {"values": np.ones((3, 2))},
    )
    cache.store(other, {"values": np.zeros((3, 2))})
    for spoil in (
        lambda: np.savez(path, others=np.ones((3, 2))),
        lambda: np.savez(path, values=np.ones(6)),
        lambda: path.write_bytes(other.read_bytes()),
    ):
        spoil()
        assert cache.cached(path, lambda: right)["values"].tolist() == [[1, 1]] * 3


def test_storing_keeps_the_cache_within_its_limit_and_seldom_looks_through_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTAWAY_HOME", str(tmp_path))
    monkeypatch.setattr(cache, "LIMIT_BYTES", 3 * 10**6)
    monkeypatch.setattr(cache, "_MARKS_BETWEEN_TRIMS", 10)
    monkeypatch.setattr(cache, "trim", trim := Mock(wraps=cache.trim))
    for number in range(60):
        cache.store(path := cache.entry("test", number), {"values": np.zeros(12_000)})
        assert cache.size_bytes() <= cache.LIMIT_BYTES and path.exists()
    assert trim.call_count == 6


def test_trimming_removes_what_a_power_cut_left_but_not_what_is_being_written(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTAWAY_HOME", str(tmp_path))
    with replacing(path := cache.entry("test", "new"), make_folder=True) as partial:
        partial.write_text("under way")
        (left := partial.with_name(".cutaway-0.partial")).touch()
        os.utime(left, (0, 0))
        cache.trim(0)
    assert list(path.parent.iterdir()) == [path]
