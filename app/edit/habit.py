"""A habit: one way in which a user's choice of camera differs from Cutaway's."""

from dataclasses import dataclass, replace

from app.edit.take import Role

# When a habit holds, by an id that never changes. Each completes "You show close-ups ...".
SPEECH, SILENCE = "speech", "silence"
OCCASIONS = frozendict(
    speech="while someone speaks",
    silence="while nobody speaks",
    # The kinds of sentence in app/workflows/scoring/sentence_kinds.py.
    greeting="for greetings and goodbyes",
    story="for stories",
    explanation="for explanations",
    instruction="for instructions",
    pointing="when something is pointed out",
    warning="for warnings",
    amount="for amounts and measures",
    equipment="for tools and materials",
    verdict="for verdicts on the result",
    question="for questions",
)


@dataclass(frozen=True)
class Sentence:
    start: float  # In seconds of take time.
    end: float
    kind: str  # One of the `OCCASIONS`.


@dataclass(frozen=True)
class Habit:
    """It is about one camera, every camera of a role, or a cue."""

    weight: float  # Added to the camera's score. For a cue, that many times its term is added.
    camera: str = ""
    role: Role | None = None
    cue: str = ""
    # At most one of these says when it holds.
    occasion: str = ""
    word: str = ""  # During sentences that have this word.
    instead_of: str = ""  # Where this camera would have been shown.

    def __post_init__(self) -> None:
        if not abs(self.weight) <= 100 or self.occasion not in ("", *OCCASIONS):
            raise ValueError("a habit is impossible")

    @property
    def cameras(self) -> set[str]:
        return {self.camera, self.instead_of} - {""}

    def with_camera_renamed(self, old: str, new: str) -> Habit:
        camera, instead_of = (new if name == old else name for name in (self.camera, self.instead_of))
        return replace(self, camera=camera, instead_of=instead_of)
