"""Narration for measuring the narration cue. It is model-written and model-labelled.

It was written before the cue's training sentences, about trades that those leave out. Never train on it, and
never change the cue because of a line that it gets wrong.
"""

# For each trade: talk to the viewer, and then narration of the work in hand.
NEW_WORDING = {
    "bookbinding": (
        [
            "Right, hello again from the bindery, it's been a while.",
            "A sewn book will outlive a glued one by a century or so.",
            "My first attempt fell apart on a train, which was humbling.",
            "Don't let anybody tell you that you need a press to get started.",
            "Paper has a grain, much like wood, and that surprises people.",
            "So there we are, one notebook, and it cost next to nothing.",
        ],
        [
            "The awl goes through all four sheets at each pencil mark.",
            "I run the bone folder down the crease, firmly.",
            "Back out through the second hole, and snug it up.",
            "A thin coat of paste, from the middle outwards.",
            "You can just make out the kettle stitch sitting there.",
            "Then this corner gets tucked in with a fingernail.",
        ],
    ),
    "fly tying": (
        [
            "Evening all, the season opens in a fortnight and I can't wait.",
            "Trout are far less fussy than the magazines make out.",
            "An old ghillie on the Spey swore by this pattern.",
            "We'll get to the materials in a minute, but first a warning.",
            "I must have lost hundreds of these in trees over the years.",
            "Tell me how you get on with it, I do read everything.",
        ],
        [
            "Hook in the vise, and I catch the thread on behind the eye.",
            "Three or four fibres, measured against the shank.",
            "Just a wisp of fur, twisted on between finger and thumb.",
            "Wind the feather forward in open turns, like so.",
            "Snip the waste off as close as you dare.",
            "And a tiny drop of varnish on the head.",
        ],
    ),
    "espresso": (
        [
            "What's going on everybody, Marcus here.",
            "Nine times out of ten, bad coffee comes down to stale beans.",
            "I worked in a cafe all through college, so I've made every mistake.",
            "Is a two thousand dollar machine worth it? Probably not.",
            "There are basically two schools of thought on this.",
            "Anyway, that's my routine, and I hope some of it helps.",
        ],
        [
            "Eighteen grams into the basket.",
            "I'm breaking up the clumps with these little needles.",
            "Tamp straight down, keeping it level.",
            "Here come the first drips, see how dark they are.",
            "The tip of the wand sits just under the surface of the milk.",
            "Bring the jug in low, wiggle, and pull through.",
        ],
    ),
    "aquariums": (
        [
            "Welcome to the fish room, excuse the noise of the pumps.",
            "These shrimp come from mountain streams in Taiwan.",
            "The hobby has changed enormously since I was a kid.",
            "Patience is really the whole secret, and nobody wants to hear that.",
            "A few of you wrote in worried about the cost.",
            "I'll give you an update in about a month.",
        ],
        [
            "With the tweezers I push each stem down into the gravel.",
            "Let's pop the canister open and lift out the sponge.",
            "Five drops in the test tube, cap on, and shake.",
            "That brown fuzz on the leaf there is what we're scraping off.",
            "A dab of gel on the rock, and I hold the moss against it.",
            "This hose slides over the barb until it stops.",
        ],
    ),
    "shoe care": (
        [
            "Good afternoon, gentlemen, and thank you for tuning in.",
            "A decent pair should see you through twenty winters.",
            "Leather is skin, after all, and it dries out the way ours does.",
            "They taught us this in the army, at some length.",
            "I'm not paid by any of these brands, by the way.",
            "Once a month is plenty for most people.",
        ],
        [
            "Laces out first, and in goes the tree.",
            "I'm working the brush right into the welt.",
            "Wrap the cloth tightly round two fingers.",
            "Small circles on the toe, hardly any pressure.",
            "There's the scuff, just above the heel.",
            "One bead of water, and we go over it again.",
        ],
    ),
}
