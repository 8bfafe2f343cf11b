"""What each of a take's sources is for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.edit.mix import Kind
from app.edit.take import Sync
from app.workflows.mixing.dropouts import Outages, not_rolling, outages
from app.workflows.mixing.likeness import Excerpts, holds_more, mixes_among, share_sound
from app.workflows.mixing.microphone import Microphone
from app.workflows.mixing.wearers import Voices, wearers


@dataclass(frozen=True)
class Cast:
    kinds: dict[Microphone, Kind]  # The best first. Without voices, the first is the one that is heard.
    voices: Voices
    outages: dict[Microphone, Outages]


def cast(
    microphones: Sequence[Microphone],
    excerpts: Excerpts,
    merit_db: Callable[[Microphone], float],
    chosen: Sequence[Microphone],
) -> Cast:
    """`chosen` holds the channels of the track that the user asked for, if it is in this take."""
    ranked = sorted(microphones, key=merit_db, reverse=True)
    audible = [one for one in ranked if one.is_audible]
    placed = [one for one in audible if one.camera.sync is not Sync.UNSURE] or audible[:1]
    mixes = {} if chosen else mixes_among(placed, excerpts)
    usable = [one for one in placed if one in mixes or not _is_broken(one, placed)]
    if chosen:
        leads = [one for one in audible if one in chosen] or list(chosen[:1])
    elif fuller := [one for one in usable if holds_more(one, _without(usable, one), excerpts)]:
        leads, mixes = fuller[:1], mixes | {fuller[0]: True}
    else:
        leads = [one for one in usable if one not in mixes] or usable
    failures = {one: not_rolling(one) for one in ranked}
    if len(leads) > 1:
        failures |= {one: outages(one, _without(leads if chosen else usable, one)) for one in leads}
    voices = wearers(leads, failures)
    # Other sound is as important in a mix as the voice is, so its maker's balance stands.
    whole = [] if voices else [one for one, of_unrelated_parts in mixes.items() if of_unrelated_parts][:1]
    playing = [one for one in ranked if one in voices] or whole or leads[:1]
    kinds = dict.fromkeys(playing, Kind.OWN if voices else Kind.MIX if whole else Kind.ROOM)
    for one in (one for one in ranked if one not in kinds):
        if one not in usable:
            kinds[one] = Kind.UNSURE if one in audible and one not in placed else Kind.SILENT
        elif one in mixes:
            kinds[one] = Kind.MIX
        elif not chosen and not whole and _is_other_sound(one, playing):
            kinds[one] = Kind.OTHER
            playing.append(one)
        else:
            kinds[one] = Kind.ROOM
    return Cast(kinds, voices, failures)


def _without(microphones: Sequence[Microphone], one: Microphone) -> list[Microphone]:
    return [other for other in microphones if other is not one]


def _is_broken(microphone: Microphone, every: Sequence[Microphone]) -> bool:
    """It holds only hiss or hum while another source has sound."""
    if not microphone.is_steady or (
        microphone.camera.picture and microphone.holds_a_note(microphone.rolling)
    ):
        return False
    lively = [one for one in every if not one.is_steady and (one.sounding & microphone.rolling).any()]
    return bool(lively) and not any(share_sound(microphone, one) for one in lively)


def _is_other_sound(microphone: Microphone, playing: Sequence[Microphone]) -> bool:
    """Whether it would be lost without being added, and can be added with no echo."""
    together = (microphone.rolling & playing[0].rolling).sum() > microphone.rolling.sum() / 2
    is_in_one_file = any(one.camera.name == microphone.camera.name for one in playing)
    # Cameras that were synced by their sound stood in one room, however unlike wind has made them.
    is_elsewhere = microphone.camera.sync is not Sync.SOUND and playing[0].camera.sync is not Sync.SOUND
    has_a_voice = any(one.speech.any() for one in (microphone, *playing))
    return (
        bool(together)
        and (is_in_one_file or (is_elsewhere and has_a_voice))
        and not any(share_sound(microphone, one) for one in playing)
    )
