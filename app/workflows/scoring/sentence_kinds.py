"""The kind of each sentence, such as a warning or an amount, for a user's habits to hold on to.

A sentence takes the kind whose examples it is nearest to in meaning. The encoder is multilingual, so English
examples serve for every language that it knows. The examples are model-written.
"""

import numpy as np

from app.base.progress import OnProgress
from app.edit.habit import Sentence
from app.edit.project import Project
from app.edit.take import Role
from app.edit.weights import learning as weights
from app.workflows.analysis.meaning import embed_narration, sentence_vectors

# By the ids of `OCCASIONS` in app/edit/habit.py. Every kind has as many, and they range over the same trades.
_EXAMPLES = frozendict(
    greeting=(
        "Hello everyone, and welcome back.",
        "Hi, my name is Sam, and today I'll show you something new.",
        "Thanks for watching, see you next time.",
        "Don't forget to subscribe and leave a comment.",
        "Good morning, it's great to have you here.",
        "That's all for today, goodbye.",
    ),
    story=(
        "My grandmother used to make this when I was little.",
        "I first learned this years ago, in my first job.",
        "Last summer a friend of mine brought one round.",
        "I remember the time it all went wrong.",
        "When we lived abroad, we did this every weekend.",
        "Back then nobody had heard of it.",
    ),
    explanation=(
        "The reason is that heat makes it expand.",
        "This works because the pressure is spread evenly.",
        "That's why it lasts so much longer.",
        "In general, the slower it dries, the stronger it gets.",
        "The idea behind it is quite simple.",
        "The difference between the two comes down to friction.",
    ),
    instruction=(
        "Now chop it finely and stir it in.",
        "Next, tighten the bolt and slide the cover on.",
        "Fold it over and press it down.",
        "Then I pour it in and mix it.",
        "Pull the thread through and tie it off.",
        "Wipe it clean, and put it back in place.",
    ),
    pointing=(
        "Look at this, right here.",
        "You can see the little mark on this side.",
        "Take a close look at the edge.",
        "Notice how the colour changes there.",
        "Watch what happens to this part.",
        "Here it is, let me show you up close.",
    ),
    warning=(
        "Be careful, it's very hot.",
        "Watch your fingers, the blade is sharp.",
        "Never do this with the power on, it's dangerous.",
        "Make sure you don't overdo it, or it will break.",
        "Always wear gloves and goggles for safety.",
        "A common mistake is to rush, so avoid that.",
    ),
    amount=(
        "Two hundred grams, and three tablespoons.",
        "It should measure about fifteen centimetres.",
        "Give it twenty minutes at 180 degrees.",
        "Half a cup is enough.",
        "Set it to forty, plus or minus five.",
        "We want four of them, each two inches long.",
    ),
    equipment=(
        "You will need a screwdriver, pliers and some tape.",
        "The ingredients are flour, butter and eggs.",
        "I'm using a cordless drill for this.",
        "Here are the tools and materials for the job.",
        "Any brand of brush will do, you can buy one anywhere.",
        "This is my favourite pan, it's made of cast iron.",
    ),
    verdict=(
        "That looks absolutely perfect.",
        "Mm, it tastes delicious.",
        "And there's the finished result.",
        "I'm really happy with how it turned out.",
        "It works like new again.",
        "Not bad at all, nice and smooth.",
    ),
    question=(
        "So what do we do about that?",
        "Have you ever wondered why?",
        "How do you know when it's ready?",
        "Which one should you choose?",
        "What do you think?",
        "Can you tell me how that started?",
    ),
)


def sentence_kinds(project: Project, on_progress: OnProgress) -> tuple[Sentence, ...]:
    """Only with both kinds of camera, where the narration is embedded anyway. Unclear ones have none."""
    if not project.words or len({camera.role is Role.EGO for camera in project.picture_cameras}) < 2:
        return ()
    narration = embed_narration(project.words, on_progress)
    if not len(narration.times):
        return ()
    examples = sentence_vectors([text for texts in _EXAMPLES.values() for text in texts], on_progress)
    kinds = examples.reshape(len(_EXAMPLES), -1, examples.shape[1]).mean(axis=1)
    said, kinds = (vectors - examples.mean(axis=0) for vectors in (narration.vectors, kinds))
    cosines = said @ kinds.T / np.outer(np.linalg.norm(said, axis=1), np.linalg.norm(kinds, axis=1))
    return tuple(
        Sentence(round(start, 2), round(end, 2), list(_EXAMPLES)[row.argmax()])
        for (start, end), row in zip(narration.times.tolist(), cosines, strict=True)
        if row.max() > weights.LEAST_KIND_COSINE
    )
