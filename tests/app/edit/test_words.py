from dataclasses import replace

import numpy as np
import pytest

from app.base.time import Span
from app.edit.mix import Kind, Mix, Part, Source, TakeMix, Turn
from app.edit.output.captions import captions
from app.edit.project import Word
from app.edit.propose import propose
from app.edit.words import correct_words, find, replace_matches, with_corrections, with_speakers
from tests.app.edit.keeps.reels import scored_project

SAID = "Add the Streisle, then don’t stir. The streisle (a+b) topping."


def saying(text):
    words = tuple(Word(at, at + 0.8, f" {word}") for at, word in enumerate(text.split()))
    return scored_project(np.zeros(20), words=words)


def text_of(words):
    return "".join(word.text for word in words).strip()


@pytest.mark.parametrize(
    ("text", "options", "places"),
    [
        ("streisle", {}, [(2, 3), (7, 8)]),
        ("streisle", {"match_case": True}, [(7, 8)]),
        ("the", {}, [(1, 2), (3, 4), (6, 7)]),
        ("the", {"whole_words": True}, [(1, 2), (6, 7)]),
        ("streisle  then don't", {}, [(2, 5)]),
        ("(a+b)", {}, [(8, 9)]),
        (" ", {}, []),
    ],
)
def test_finding(text, options, places):
    assert [(m.words.start, m.words.stop) for m in find(saying(SAID).words, text, **options)] == places


def test_replacing_keeps_the_punctuation_and_the_other_words():
    project = saying(SAID)
    words = replace_matches(project, find(project.words, "streisle"), r"crumb \1").words
    assert text_of(words) == r"Add the crumb \1, then don’t stir. The crumb \1 (a+b) topping."
    assert [word.start for word in words if word.corrected] == pytest.approx([2, 2.4, 7, 7.4])


def test_replacing_twice_in_one_word_and_in_a_script_without_spaces():
    project = saying("banana split")
    assert text_of(replace_matches(project, find(project.words, "a"), "oo").words) == "boonoonoo split"
    project = replace(project, words=tuple(Word(at, at + 1, text) for at, text in enumerate("今日は晴れ")))
    assert (
        text_of(replace_matches(project, find(project.words, "晴れ", whole_words=True), "雨").words)
        == "今日は雨"
    )


def test_corrections_and_deletions_outlive_a_recognition_that_divides_the_words_otherwise():
    corrected = correct_words(
        correct_words(saying("the streisle is um nice"), slice(1, 2), "streusel"), slice(3, 4), ""
    )
    again = [
        Word(0, 0.9, " A"),
        Word(0.95, 1.3, " stry"),
        Word(1.3, 1.9, " cell"),
        *saying("x x was uh nice").words[2:],
    ]
    assert text_of(with_corrections(again, corrected.words)) == "A streusel was nice"


def test_a_word_goes_to_whoever_has_the_floor_or_says_the_rest_of_its_sentence():
    parts, turns = (Part(1, Kind.OWN), Part(2, Kind.OWN)), (Turn(0.6, 3, 1, 0, 1), Turn(3, 4, 2, 0, 2))
    mix = Mix((Source(1, "a"), Source(2, "a", 1)), (TakeMix(Span(0, 20), parts, turns),))
    assert [w.speaker for w in with_speakers(saying("How are you? Fine. Hm.").words, mix)] == [*"1112", ""]


def test_captions_name_each_speaker_who_takes_over_once_anyone_is_named():
    project = saying("Hi. Ready? Yes. Good.")
    words = tuple(replace(word, speaker=who) for word, who in zip(project.words, "1121", strict=True))
    take = TakeMix(Span(0, 20), (Part(1, Kind.OWN), Part(2, Kind.OWN)), ())

    def lines(name):
        mix = Mix((Source(1, "a", speaker=name), Source(2, "a", 1)), (take,))
        return [" ".join(one.lines) for one in captions(propose(replace(project, words=words, mix=mix)))]

    assert lines("Ann") == ["Ann: Hi.", "Ready?", "Speaker 2: Yes.", "Ann: Good."]
    assert lines("") == ["Hi.", "Ready?", "Yes.", "Good."]
