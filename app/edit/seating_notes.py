"""What Cutaway has to say about the speakers and their cameras."""

from app.edit.project import Project
from app.edit.seating import Basis, Seating, seatings, speaker_names, wearer_of
from app.edit.speakers import Follow, Mic


def way_of_cutting(project: Project, seating: Seating | None) -> str:
    """How a take is cut, and why. It has no seating if its microphones tell no voices apart."""
    if seating and seating.is_followed:
        return "The cut follows the speaker."
    if project.speaker_setup.follow is Follow.WORK:
        return "The cut follows the work, as you chose."
    if not seating:
        return "The microphones do not tell several people apart, so the cut follows the work."
    if project.speaker_setup.follow is Follow.AUTO and not seating.is_conversation:
        return "It seems to be a how-to with a helper, so the cut follows the work."
    return "Nothing tells which camera shows whom, so the cut cannot follow the speaker."


def whereabouts(seating: Seating, mic: Mic) -> str:
    """Completes "The speaker is ..."."""
    if not (seat := seating.seats.get(mic)):
        return "on no known camera"
    return f"on {seat.camera or 'no camera'}, {seat.basis}"


def notices(project: Project) -> list[str]:
    """A paragraph for each way in which takes are seated, and one for each correction that fits nobody."""
    found, names, setup = seatings(project), speaker_names(project), project.speaker_setup
    takes: dict[str, list[str]] = {}
    for place, take in enumerate(project.takes, 1):
        seating = found.get(take)
        if setup.follow is Follow.WORK or not (seating or setup.follow is Follow.SPEAKER):
            continue
        said = [way_of_cutting(project, seating)]
        if seating and (seating.is_followed or seating.is_conversation):
            mics = [one.mic for one in seating.conversation.speakers]
            said += [f"{names[mic]} ({mic.label}) is {whereabouts(seating, mic)}." for mic in mics]
            said += [f"{seating.wide} is the wide shot."] * bool(seating.wide)
            if any(mic not in seating.seats or seating.seats[mic].basis is Basis.GUESS for mic in mics):
                said.append("Set this with --speaker MICROPHONE=CAMERA, or in the Cameras panel.")
        takes.setdefault(" ".join(said), []).append(str(place))
    paragraphs = [
        f"Take{'s' * (len(places) > 1)} {', '.join(places)}: " * (len(places) < len(project.takes)) + text
        for text, places in takes.items()
    ]
    choices = f"Choose from {', '.join(mic.label for mic in names)}." if names else "No microphone has one."
    return paragraphs + [
        f"{mic.label} has no one speaker of its own, so its camera is not used. {choices}"
        for mic in dict.fromkeys(one.mic for one in setup.corrections if one.mic)
        if not any(wearer_of(mic, talk.speakers) for talk in project.curves.conversations)
    ]
