"""Which camera shows each speaker in each take, from the hints and the user's corrections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

from app.edit.mix import speaker_name
from app.edit.project import Project
from app.edit.speakers import Conversation, Follow, Mic, Speaker
from app.edit.take import Role
from app.edit.weights import speakers as weights

type Hints = Mapping[tuple[Mic, str], float]  # By speaker and camera.


class Basis(StrEnum):
    """Why a camera is taken to show someone, in the user's words."""

    GIVEN = "as you chose"
    SOUND = "whose own microphone hears that voice best"
    MOVEMENT = "whose picture moves with that voice"
    GUESS = "which is only a guess"


class Seat(NamedTuple):
    camera: str  # Empty where the user said that no camera shows them.
    basis: Basis


@dataclass(frozen=True)
class Seating:
    conversation: Conversation
    cameras: tuple[str, ...]  # Those of the take.
    seats: Mapping[Mic, Seat]  # A speaker whose camera is not known has none.
    second_angles: Mapping[str, Mic]
    wide: str  # Empty if there is none.
    is_conversation: bool  # Rather than a presenter at work, with a helper who says little.
    is_followed: bool  # Whether the cut follows the speaker in this take.

    def camera_of(self, mic: Mic) -> str:
        return self.seats[mic].camera if mic in self.seats else ""


def seatings(project: Project) -> dict[int, Seating]:
    """By take, for those that have several speakers and several cameras."""
    every: dict[tuple[Mic, str], dict[int, float]] = {}
    for conversation in project.curves.conversations:
        for one in conversation.speakers:
            for name in one.by_sound.keys() | one.by_movement.keys():
                hint = one.by_sound.get(name, 0) + one.by_movement.get(name, 0)
                every.setdefault((one.mic, name), {})[conversation.take] = hint

    def pooled(mic: Mic, name: str, take: int) -> float:
        by_take, most = every.get((mic, name), {}), weights.MOST_OTHER_TAKES_HINT
        elsewhere = fmean([hint for other, hint in by_take.items() if other != take] or [0])
        return by_take.get(take, 0) + min(max(weights.OTHER_TAKES_SHARE * elsewhere, -most), most)

    # In one take of an interview, the guest may do nearly all of the talking.
    casts = {_cast(one) for one in project.curves.conversations if _is_conversation(project, one)}
    found = {}
    for conversation in project.curves.conversations:
        take = conversation.take
        cameras = sorted(camera.name for camera in project.picture_cameras if take in camera.take_extents)
        if len(cameras) > 1 and len(conversation.speakers) > 1:
            hints = {(one.mic, n): pooled(one.mic, n, take) for one in conversation.speakers for n in cameras}
            found[take] = _seating(project, conversation, cameras, hints, _cast(conversation) in casts)
    return found


def speaker_names(project: Project) -> dict[Mic, str]:
    """The names that the mix has for them. Those whom it does not tell apart are numbered after its own."""
    mix, names = project.mix, {}
    numbered = len(mix.speakers) if mix else 0
    for mic in sorted({one.mic for talk in project.curves.conversations for one in talk.speakers}, key=str):
        names[mic] = speaker_name(mix, speaker_id(project, mic)) or f"Speaker {numbered + 1}"
        numbered += not mix or speaker_id(project, mic) not in mix.speakers
    return names


def speaker_id(project: Project, mic: Mic) -> str:
    """As the mix and the words have it. Empty if the microphone is no source of the mix."""
    sources = project.mix.sources if project.mix else ()
    return next((str(one.number) for one in sources if (one.camera, one.track, one.channel) == mic), "")


def wearer_of(named: Mic, speakers: Sequence[Speaker]) -> Mic | None:
    """A track also stands for the only one of its channels that someone speaks into."""
    mics = [one.mic for one in speakers if named in (one.mic, one.mic._replace(channel=None))]
    return mics[0] if len(mics) == 1 else None


def corrections_in(project: Project, conversation: Conversation) -> dict[Mic | None, str]:
    """The cameras that the user chose and that this take has. The key None gives the wide one."""
    take, found = conversation.take, {}
    present = {"", *(camera.name for camera in project.picture_cameras if take in camera.take_extents)}
    for one in project.speaker_setup.corrections:
        mic = one.mic and wearer_of(one.mic, conversation.speakers)
        if one.take in (None, take) and one.camera in present and (mic or not one.mic):
            found[mic] = one.camera
    return found


def _seating(
    project: Project, conversation: Conversation, cameras: Sequence[str], hints: Hints, is_conversation: bool
) -> Seating:
    given = corrections_in(project, conversation)
    seats = _by_hints(conversation.speakers, {k: v for k, v in hints.items() if k[1] != given.get(None)})
    for mic, camera in given.items():
        if mic:
            _correct(seats, mic, camera)
    spare = [
        name for name in cameras if name != given.get(None) and all(name != s.camera for s in seats.values())
    ]
    unseated = [one.mic for one in conversation.speakers if one.mic not in seats]
    if len(cameras) == 2 and len(spare) == len(unseated) == 1:
        seats[unseated.pop()] = Seat(spare.pop(), Basis.GUESS)
    second_angles = {
        name: mic
        for mic, seat in seats.items()
        for name in spare
        if seat.basis in (Basis.SOUND, Basis.MOVEMENT)
        and hints[mic, name] > max(weights.SURE_HINT, weights.SECOND_ANGLE_SHARE * hints[mic, seat.camera])
    }
    close_ups = {camera.name for camera in project.cameras if camera.role is Role.EGO}
    # The wide camera favours no voice. But neither does one on a person whose camera was not found.
    is_clear = bool(seats) and (not unseated or len(spare) == 1)
    wide = min(
        (name for name in spare if is_clear and name not in second_angles),
        key=lambda name: (name in close_ups, max(hints[one.mic, name] for one in conversation.speakers)),
        default="",
    )
    follow = project.speaker_setup.follow
    is_wanted = follow is Follow.SPEAKER or (follow is Follow.AUTO and (any(given) or is_conversation))
    is_followed = is_wanted and any(seat.camera for seat in seats.values())
    return Seating(
        conversation,
        tuple(cameras),
        seats,
        second_angles,
        given.get(None, wide),
        is_conversation,
        is_followed,
    )


def _by_hints(speakers: Sequence[Speaker], hints: Hints) -> dict[Mic, Seat]:
    """The clearest pairs first. Whoever is then left may share a camera, as on a sofa, or get a guess."""
    seats: dict[Mic, Seat] = {}
    by_mic = {one.mic: one for one in speakers}
    ranked = sorted(hints, key=hints.__getitem__, reverse=True)
    for may_share in (False, True):
        for mic, name in (pair for pair in ranked if hints[pair] >= weights.GUESS_HINT):
            if mic not in seats and (may_share or all(name != seat.camera for seat in seats.values())):
                sound, movement = by_mic[mic].by_sound.get(name, 0), by_mic[mic].by_movement.get(name, 0)
                is_sure = hints[mic, name] >= weights.SURE_HINT and min(sound, movement) > -weights.SURE_HINT
                basis = Basis.SOUND if sound > movement else Basis.MOVEMENT
                seats[mic] = Seat(name, basis if is_sure else Basis.GUESS)
    guessed = dict(seats)
    for mic, name in (pair for pair in ranked if hints[pair] > 0):
        is_free = mic not in guessed and all(name != seat.camera for seat in guessed.values())
        if is_free and by_mic[mic].seconds >= weights.LEAST_GUESSED_SECONDS:
            guessed[mic] = Seat(name, Basis.GUESS)
    together = sum(hints[mic, seat.camera] for mic, seat in guessed.items())
    return guessed if seats or together >= weights.JOINT_GUESS_HINT else {}


def _correct(seats: dict[Mic, Seat], mic: Mic, camera: str) -> None:
    """Where the camera was taken for someone else's, the two were most likely mixed up."""
    former = seats.pop(mic, None)
    if not former or former.camera != camera:
        for other in [
            one for one, seat in seats.items() if seat.camera == camera and seat.basis is not Basis.GIVEN
        ]:
            del seats[other]
            if former:
                seats[other] = Seat(former.camera, Basis.GUESS)
    seats[mic] = Seat(camera, Basis.GIVEN)


def _cast(conversation: Conversation) -> tuple[object, ...]:
    return frozenset(one.mic for one in conversation.speakers), conversation.moving


def _is_conversation(project: Project, conversation: Conversation) -> bool:
    seconds = [one.seconds for one in conversation.speakers]
    others = sum(seconds) - max(seconds, default=0)
    roles = {c.name: c.role for c in project.picture_cameras if conversation.take in c.take_extents}
    if any(roles.get(name) is Role.EGO for name in conversation.moving):
        # To distant microphones, a presenter who turns away from a tripod sounds like a second person.
        return not conversation.is_distant and others > weights.LEAST_SHARE_WITH_HEAD_CAMERA * sum(seconds)
    if conversation.is_distant or set(roles.values()) == set(Role):
        return others > weights.LEAST_SHARE_WITH_CLOSE_UP * sum(seconds)
    return others > min(weights.LEAST_SHARE * sum(seconds), weights.ENOUGH_SECONDS)
