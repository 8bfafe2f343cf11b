"""Every threshold behind following the speaker.

All are set by hand, and were checked on the takes that `benchmarks/views_speakers.py --develop` builds.
"""

# ---- Telling voices apart by distant microphones ----

WINDOW_SECONDS = 0.4
# Between two people, the difference of some pair of microphones' levels moves by at least this much, and by
# this many times its scatter. Splitting one voice down the middle gives about 2.6 times.
LEAST_SEPARATION_DB = 4.0
LEAST_SEPARATION_SCATTERS = 3.2
LEAST_SHARE_OF_WIDEST = 0.55  # Of the widest move between any two. Two people talking at once lie halfway.
ABRUPT_SHARE = 0.6  # Of that move, within a second or so. A presenter who walks about makes it gradually.
LONGEST_HANDOVER_SECONDS = 2.5  # In a longer silence, one person could have crossed the room.
VOICE_CHANGE_COST = 1.0  # In windows that clearly belong to the other voice.

# ---- Which camera shows whom. A hint is in units of what chance gives. ----

SOUND_HINT_DB = 1.0  # A room colours each voice differently, by about this much.
# A camera may stand beside one person and film another, so movement that is clear enough outvotes the sound.
MOST_SOUND_HINT, MOST_MOVEMENT_HINT = 5.0, 10.0
FLOW_VOTES = 2.0  # Against one for the change between thumbnails.
LEAST_SAMPLES = 3  # Of a camera, while a person speaks and while others do.
OTHER_TAKES_SHARE, MOST_OTHER_TAKES_HINT = 0.5, 2.0  # People mostly keep their seats, but not always.
GUESS_HINT, SURE_HINT = 1.5, 3.0
JOINT_GUESS_HINT = 2.0  # Fainter hints count if one of them is enough for a guess, or they add up to this.
LEAST_GUESSED_SECONDS = 3.0  # Of speech, for a fainter hint to count.
SECOND_ANGLE_SHARE = 0.7  # A spare camera with this much of the hint of a person's own shows them too.

# ---- Is it a conversation? The share of all speech that is not the main speaker's. ----

LEAST_SHARE, ENOUGH_SECONDS = 0.04, 20.0  # An interviewer may say little.
LEAST_SHARE_WITH_CLOSE_UP = 0.15
LEAST_SHARE_WITH_HEAD_CAMERA = 0.25

# ---- Who has the floor. In seconds, or in paces, which are 6 s by default. ----

ONSET_SECONDS = 0.5  # The longest run of consonants and breath before a first vowel.
TAIL_SECONDS = 0.4  # Of consonants and echo after a last vowel.
SYLLABLE_GAP_SECONDS = 0.16
BREATH_SECONDS = 0.5  # A shorter gap is part of the speech.
THOUGHT_SECONDS = 1.5  # So is this one, if nobody else speaks in it.
REMARK_SECONDS = 1.2  # Anything shorter, such as "mm", does not take the floor.
CROSSTALK_SECONDS = 1.5
QUICK_TURN_PACES, QUICK_TURNS = 0.4, 3  # This many such turns in a row are a quick exchange.
LEAD_SECONDS = 0.2  # The cut comes this long before the first word.
LULL_PACES = 1.0  # A longer silence goes to the wide shot,
LINGER_SECONDS = 1.0  # this long after the last word.
LONG_ANSWER_PACES = 5.0
RELIEF_PACES, LEAST_RELIEF_SECONDS = 0.5, 2.4  # The shot that breaks a long answer.
RELIEF_REACH_PACES = 1.0  # How far it may move to start at a pause.

# ---- The search. Scores are for a second, as in views.py, and a camera's share is added to them. ----

# The speaker's score fades through a turn, so that a share takes the ends of long turns first.
NEW_SPEAKER_SCORE, OLD_SPEAKER_SCORE, FADE_SECONDS = 1.2, 0.65, 8.0
SECOND_ANGLE_LOSS = 0.1
WIDE_SCORE, LISTENER_SCORE = 0.45, 0.1
WANTED_SCORE = 1.4  # For the wide shot or the listener, where the talk asks for it.
CUT_COST = 0.25  # At the default pace. It grows with the square of the pace.
PAUSE_CUT_COST, OTHER_CUT_COST = 0.1, 0.3  # Added for a cut that falls at no change of speaker.
GUESS_CONFIDENCE = 0.3
