"""The actions on the sound mix and on the words."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

from app.edit.moments import Blemish
from ui.actions import Action, Actions, Needs, in_menu
from ui.panels.transcript import Transcript
from ui.session import Session
from ui.sound import Sound
from ui.timeline.mixer import MIX_ALL
from ui.words import Words

_GAIN_STEP_DB = 1


class Editor(Protocol):
    session: Session
    sound: Sound
    words: Words
    transcript: Transcript
    action: Actions

    def find_words(self, replacing: bool) -> None: ...


def with_sound_actions(table: Sequence[Action], window: Editor) -> list[Action]:
    """Their two menus come before View."""
    sound, words, shown = window.sound, window.words, Needs.PROJECT
    on_selected = partial(partial, sound.on_selected)
    sound_menu = in_menu(
        "&Sound",
        [
            Action("next_source", "Select the next source", "S", on_selected(sound.select_after), shown),
            Action("mute", "Mute this source, or unmute it", "Ctrl+Shift+M", on_selected(sound.switch_mute)),
            Action("solo", "Solo this source, or stop", "Shift+S", on_selected(sound.switch_solo)),
            Action("end_solo", "Turn every solo off", "", sound.end_solo),
            Action(
                "louder", "Turn this source up", "", on_selected(partial(sound.change_gain, _GAIN_STEP_DB))
            ),
            Action(
                "softer", "Turn this source down", "", on_selected(partial(sound.change_gain, -_GAIN_STEP_DB))
            ),
        ],
        [
            Action("give", "Give the marked range to this source", "G", on_selected(sound.give)),
            Action("give_back", "Give the range back to the mix", "Shift+G", sound.give_back),
        ],
        [Action("name_speaker", "Name this speaker…", "", sound.name_speaker)],
        [
            Action("all_sources", "A lane for every source", "", sound.show_all, shown, checked=False),
            Action("explain_mix", "What the mix does…", "", sound.explain, shown),
            Action("mix_all", MIX_ALL, "", sound.mix_all),
        ],
    )
    words_menu = in_menu(
        "&Words",
        [
            Action("find_words", "Find…", "Ctrl+F", partial(window.find_words, False), shown),
            Action("replace_words", "Find and replace…", "Ctrl+H", partial(window.find_words, True)),
            Action("correct_words", "Correct the selected words…", "", window.transcript.correct),
        ],
        [
            Action("clean", "Clean up the speech", "", words.set_cleaning, checked=False),
            *(
                Action(f"clean_{kind}", f"Take out {kind}", "", partial(words.set_kind, kind), checked=True)
                for kind in Blemish
            ),
            Action("bring_back", "Bring back the nearest drop of cleaning", "Shift+B", words.bring_back_here),
        ],
        [
            Action("transcribe", "Transcribe, with a language or a model…", "", words.choose_recognition),
            Action("open_transcript", "Open SRT or WebVTT…", "", words.choose_transcript),
        ],
    )
    view = next(index for index, action in enumerate(table) if action.menu == "&View")
    return [*table[:view], *sound_menu, *words_menu, *table[view:]]


def follow_switches(window: Editor) -> None:
    """Ticks the menus' switches, which Undo, the panels and the timeline change too."""
    session, action = window.session, window.action
    action["all_sources"].setChecked(window.sound.shows_all)
    if session.is_open:
        taste = session.project.reel_taste
        action["clean"].setChecked(taste.clean)
        for kind in Blemish:
            action[f"clean_{kind}"].setChecked(kind not in taste.left_in)
