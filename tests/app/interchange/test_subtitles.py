"""Captions follow the cut, and stay text."""

import html
from dataclasses import replace

import pysubs2
import pytest

from app.base.errors import EditError
from app.edit.output.captions import captions
from app.edit.project import Word
from tests.app.interchange.conftest import written


def saying(project, text, start, seconds_a_word):
    words = [
        Word(start + n * seconds_a_word, start + (n + 1) * seconds_a_word, f" {word}")
        for n, word in enumerate(text.split())
    ]
    return replace(project, words=(*project.words, *words))


@pytest.mark.parametrize("suffix", [".srt", ".vtt"])
def test_captions_are_retimed_to_the_cut(take, tmp_path, suffix):
    """The cut is 3.6 to 7.8 s of the take, then 0.4 to 2.4 s."""
    project = saying(take("25"), "lost first words here now cut out", 0, 0.5)
    project = saying(project, "Crack the eggs. Then whisk them until gone", 4, 0.55)
    found = pysubs2.load(written(project, tmp_path / f"cut{suffix}"))
    assert [(cue.start, cue.end, cue.text) for cue in found] == [
        (400, 2050, "Crack the eggs."),
        (2050, 4200, "Then whisk them until"),
        (4300, 6200, "first words here now"),
    ]


def test_markup_stays_text(take, tmp_path):
    text = r"<b>a</b> --> {\an8} 1 < 2 &amp; 寿司"
    project = saying(take("25"), text, 4, 0.1)
    (cue,) = pysubs2.load(written(project, tmp_path / "cut.srt"))
    assert cue.text.replace("\u2060", "") == text and "<b>" not in cue.text and "{\\" not in cue.text
    line = written(project, tmp_path / "cut.vtt").read_text("utf-8").splitlines()[3]
    assert html.unescape(line) == text and "<" not in line and "-->" not in line


def test_long_speech_is_parted_into_two_short_lines(take):
    found = captions(saying(take("25"), "whisk the eggs " * 12, 4, 0.1))
    assert (
        " ".join(line for caption in found for line in caption.lines).split() == ["whisk", "the", "eggs"] * 12
    )
    assert all(len(caption.lines) <= 2 and max(map(len, caption.lines)) <= 42 for caption in found)
    japanese = replace(take("25"), words=tuple(Word(4 + n / 20, 4.05 + n / 20, "寿司") for n in range(40)))
    for project in (japanese, replace(japanese, words=(Word(4, 6, "寿司" * 40),))):
        lines = [line for caption in captions(project) for line in caption.lines]
        assert "".join(lines) == "寿司" * 40 and max(map(len, lines)) <= 21


def test_a_cut_without_speech_has_no_captions(take, tmp_path):
    with pytest.raises(EditError, match=r"Nobody speaks.*cut\.srt"):
        written(saying(take("25"), "dropped", 3, 0.2), tmp_path / "cut.srt")
