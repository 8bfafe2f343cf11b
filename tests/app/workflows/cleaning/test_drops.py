"""The rules, on made-up speech: a word is a burst of 0.2 s, and punctuation is a pause of 0.3 s."""

import numpy as np
import pytest

from app.edit.project import Word
from app.workflows.analysis.listening import TakeSpeech
from app.workflows.cleaning.drops import spoken_cleanups
from app.workflows.cleaning.retiming import retimed
from app.workflows.cleaning.talk import Talk
from inference.speech.said import Said
from inference.speech.voice import Voice

# Sounds that Whisper gives no word for: their levels, and how open the mouth is.
WORDLESS = {
    "~": ([-20] * 20, [-8] * 20),
    "mumble": ([-20] * 8 + [-35] * 4 + [-20] * 8, [-8] * 20),
    "yeah": ([-20] * 20, [-20] * 7 + [-8] * 13),
}


def take_of(script, language="en"):
    level, openness, words, sounds = [-70] * 25, [-8] * 25, [], []
    for text in script.split():
        levels, shape = WORDLESS.get(text.rstrip(","), ([-20] * 10, [-8] * 10))
        sounds.append((text, (len(level) + 1) / 50, (len(level) + len(levels) - 1) / 50))
        if text.rstrip(",") not in WORDLESS:
            words.append(Said(f" {text}", len(level), len(level) + 10, len(level) + 5, 0, 0, language))
        pause = 0 if text[-1].isalnum() else 15
        level += levels + [-70] * pause
        openness += shape + [-8] * pause
    level, is_voice = np.array(level, float), np.array(level) > -70
    voice = Voice(is_voice * 1.0, level, is_voice * 0.9, np.tile(openness, (7, 1)).T * 1.0)
    return TakeSpeech(0, len(level) / 50, voice, words), sounds


def left_of(script, language="en", corrected=()):
    take, sounds = take_of(script, language)
    drops = [cleanup.span for cleanup in spoken_cleanups(Talk(take, corrected, None))]
    return " ".join(text for text, start, end in sounds if not any(a < end and start < b for a, b in drops))


@pytest.mark.parametrize(
    ("script", "left"),
    [
        ("Um, we mix it, uh, slowly.", "we mix it, slowly."),
        ("We mix it, ~, slowly.", "We mix it, slowly."),
        ("You need a pair of, you need a pair of levers.", "you need a pair of levers."),
        (
            "Now we shape, uh, now we shape each into a, now we shape each into a ball.",
            "now we shape each into a ball.",
        ),
        ("Add the sug- add the sugar now.", "add the sugar now."),
        ("Well, I, I think so.", "Well, I think so."),
        (
            "Hello. Leave it for ten minutes. Sorry, let me start again. Leave it for two hours.",
            "Hello. Leave it for two hours.",
        ),
        ("Push it through the frame. No, wait. Push it through the rim.", "Push it through the rim."),
        ("That is done. Let me start over. Welcome back.", "That is done. Welcome back."),
        ("You need a, mumble, you need a lever.", "mumble, you need a lever."),
    ],
)
def test_what_goes(script, left):
    assert left_of(script) == left


@pytest.mark.parametrize(
    "script",
    [
        "Add the salt to the bowl. Add the yeast to the bowl.",
        "Take the red wire and, take the blue wire and twist them.",
        "It is very, very sticky. Never open the door. Never open the door.",
        "Cut the dough in half. Cut the dough in half again.",
        "Put it in the oven. The oven should be hot.",
        "Thank you, thank you all for coming.",
        "Unplug it first. Let me say that again. Unplug it first.",
        "If it breaks, start again from the top row. I am sorry about the noise.",
        "It fell off. Let's try that again. There it goes.",
        "Is it hot? Uh-huh. Take it to the, ER, now.",
        "We mix it, mumble, slowly. Is it? yeah, Good.",
        "We mix it uh slowly.",  # With no silence to cut in.
    ],
)
def test_what_stays(script):
    assert left_of(script) == script


def test_a_filler_in_one_language_is_a_word_in_another():
    assert left_of("Ähm, er, kommt, um, drei.", "de") == "er, kommt, um, drei."


def test_what_the_user_corrects_to_a_word_is_no_filler():
    assert left_of("Um, two.", corrected=[Word(0.5, 0.7, " One,", corrected=True)]) == "Um, two."


def test_a_transcript_takes_the_times_of_the_last_attempt():
    heard = [Word(at, at + 1, f" {text}") for at, text in enumerate(["we", "mix", "we", "mix", "the", "doe"])]
    written = [
        Word(1.5 * at, 1.5 * at + 1.5, f" {text}") for at, text in enumerate(["We", "mix", "the", "dough."])
    ]
    assert [word.start for word in retimed(written, heard)] == [2, 3, 4, 5]
    assert retimed(heard, heard) == tuple(heard)
