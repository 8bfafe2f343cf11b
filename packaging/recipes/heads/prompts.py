"""The text prompts for SigLIP2, the teacher from which the heads are distilled.

A head's target is a picture's mean similarity to its first list, minus that to its second.
No human rating went into choosing these.
"""

PROMPTS = {
    "first_person": (
        [
            "a first-person view from a head-mounted camera",
            "a close-up of hands working on something",
            "a point-of-view shot looking down at one's own hands",
            "a close-up of an object on a work surface",
        ],
        [
            "a presenter talking to the camera",
            "a wide shot of a person in a room",
            "a person seen from a distance by a tripod camera",
            "a medium shot of a person's face and upper body",
        ],
    ),
    "hands": (
        [
            "hands handling an object",
            "a close-up of hands at work",
            "a hand holding a tool",
            "fingers preparing something on a table",
        ],
        [
            "a view of a room with no hands visible",
            "an empty scene",
            "a blurry view of walls and floor",
            "people standing at a distance",
        ],
    ),
}

# Not distilled, since a head on DINOv2 cannot tell front from back. SigLIP2 scores a crop of the subject.
FACING = (
    [
        "a person facing the camera",
        "a person at work, seen from the front",
        "a person whose face and hands are visible",
    ],
    [
        "a person seen from behind",
        "the back of a person's head",
        "a person with their back to the camera",
    ],
)
