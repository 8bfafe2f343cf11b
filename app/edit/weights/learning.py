"""Every number in learning from the user's choices.

All were set by hand, while looking at the development seeds of benchmarks/views_overrides.py. Scores are in
the unit of the job's own table.
"""

# ---- The fit. ----

# What a habit may add to a score. Few and far apart, so that one more lock seldom changes the cut.
STRENGTHS = (0.3, 0.5, 0.7, 0.95, 1.3, 1.8, 2.6)
STRENGTH_SPREAD = 1.5  # The standard deviation of the prior that holds a strength near 0.
CHOICE_NOISE = 0.15  # A lead of this much makes the user e times as likely to want an option.
WINNING_LEAD = 0.08  # What an option needs before a proposal goes out of its way for it.
SLIP_SHARE = 0.2  # Of overrides, those that follow no habit.
CLOSE_CALL_SHARE = 0.3  # Of those, the ones that settle a close call the other way. The rest are whims.
SKIPPING_SHARE = 0.15  # Of users, those who skip about. The others review in order,
PASSED_OVER_SECONDS = 20.0  # and let about so much that they dislike go by between two overrides.
ACCEPTED_COUNTS = 0.3  # Beside an override's 1. People accept much that they would not have chosen.
LEAST_OVERRIDES = 3  # So many must speak for a habit.
LEAST_ODDS = 6.0  # For a habit, against the overrides being whims.
MOST_HABITS = 4
LEAST_DIFFERENCE = 0.15  # An override says nothing of a habit that tells its two options apart by less.

# ---- Cameras. How likely each family of habits is beforehand. Its members share that equally. ----

CAMERA_PRIOR = 0.4
SWAP_PRIOR = 0.1
CUE_PRIOR = 0.15
SPEECH_PRIOR = 0.3
WORD_PRIOR = 0.05
LEAST_WORD_USES = 5  # A rarer word would leave next to nothing to apply a habit to.
MOST_WORDS = 6  # That are tried in one fit.
SENTENCE_REACH_WORDS = 10  # A word's sentence reaches no further than this to each side,
SENTENCE_GAP_SECONDS = 1.0  # or over a longer silence.
SAMPLED_MOMENTS = 120  # Stand for the whole film, in judging how often a habit would call for an override.
MOST_LOCKS = 100  # Of each kind. The latest are used, which bounds the time that a fit takes.

# ---- The pace. ----

LEAST_TIMED_SHOTS = 4
PACE_PRIOR_SHOTS = 0.5  # The pace that was asked for counts as so many of the user's shots.
PACE_STANDARD_ERRORS = 2.5  # The user's shots must differ from it by so many,
LEAST_PACE_CHANGE = 1.3  # and by this factor.
LENGTH_SPREAD = 0.3  # The least that the standard deviation of the logarithm of their lengths is taken to be.
LONGEST_SHOT_PACES = 4  # A longer override is a stretch given to one camera, and says nothing of the pace.
PACE_STEP = 1.2  # A learned pace is the one asked for, times a whole power of this.

# ---- Following at once. ----

WATCHED_SECONDS = 1.5  # Of the film after the playhead. A shot that starts so soon is as good as playing.
DECIDING_LEAD = 0.1  # A habit that gives a shot's camera less over the cues' favourite did not decide it.

# ---- Kinds of sentence. ----

LEAST_KIND_COSINE = 0.2  # With the examples of a kind, once the mean of all examples is taken from both.
