"""Every weight and threshold behind the highlight score, the choice of keeps, and dead air.

Read a number as `weights.NAME` at the time of use, so that a benchmark or a test can patch it.

Fitted: none of these numbers. The ranker, resources/heads/highlight.safetensors, was fitted to SigLIP2's
scores for 30 TVSum videos, and scores are in its standard deviations on those videos.

From a paper: only how a highlight model is taught (Xiong et al., CVPR 2019). Those settings stand beside
their equations, in inference/highlight/training.py, and no cut depends on them until a model is taught.

Set by hand: everything below. A heading names the footage where that is known.
"""

from app.edit.weights import BY_HAND, Weight

_CHECKED_ON_TVSUM = f"{BY_HAND}, and measured once against TVSum's ratings"

# What a cue adds to the score where its measure is 1. The cues are in scoring/highlight_cues.py.
CUE_WEIGHTS: frozendict[str, Weight] = frozendict(
    ranker=Weight(1.0, "By definition, as the unit of the score"),
    action=Weight(0.75, _CHECKED_ON_TVSUM),
    unusual=Weight(1.0, _CHECKED_ON_TVSUM),  # LONG_VIEW_PENALTY and SWING_PENALTY weigh its two parts.
    sound_burst=Weight(0.8, BY_HAND),
    # Smoothing halves the measure of an event that lasts one step.
    sudden=Weight(2.0, f"{BY_HAND}, on half-second events planted in real footage"),
    # A taught ranker spreads new footage a third as far as the examples that set its scale.
    taught=Weight(3.0, f"{BY_HAND}, on the simulated user of `benchmarks.highlights taste`"),
    hilight=Weight(3.0, BY_HAND),
    query=Weight(5.0, BY_HAND),
)

# ---- Set by hand, and measured once against TVSum's ratings as part of the whole score ----

# The ranker. Distances are 1 less the cosine of two embeddings. One view over time stays under about 0.2,
# a camera that swings about reaches 0.5 in a second, and unrelated scenes lie beyond 0.6.
SAME_VIEW_DISTANCE = 0.3  # Samples this near count as one view.
PULL_TO_SIMILAR = 0.5  # The share of the way that a sample's score moves to the mean of similar samples.
NO_SUBJECT_SCORE = -1.8  # The ranker's score halfway from ordinary pictures to pockets and the ground.
SUBJECT_SLOPE = 3  # How steeply belief in a subject rises with that score, in log-odds for each unit.

# Action. Motion is in picture widths a second.
NOISE_MOTION = 0.003  # What noise alone measures.
STEADY_CAMERA_MOTION = 0.02  # A camera that moves less is taken to be on a tripod.
MOTION_PER_GREY_LEVEL = 0.0015  # Turns the change between two samples of a steady camera into motion.
FULL_ACTION_LOG_MOTION = 3  # The log of (1 + motion / noise) at which action is measured as 1.

# A view that lasts long, and a swung camera.
LONG_VIEW_PENALTY = 0.9  # The most that is taken from the score.
BRIEF_VIEW_SECONDS = 10  # The penalty grows with the log of (1 + the view's length / this).
LONG_VIEW_SECONDS = 70  # From this length on, the penalty is full.
SWING_PENALTY = 0.8  # The most that is taken from the score.
SWING_MOTION = 0.6  # The camera's motion at which half of the penalty applies...
SWING_TIMES_MEDIAN = 3  # ...or this multiple of its median motion, if that is more.
SWING_ONSET_SHARE = 0.5  # The share of that motion at which the penalty starts.
NOISE_GREY_LEVELS = 1  # Unless most of the thumbnail changes by more, the camera has not swung.

# ---- Set by hand, on half-second events planted in real footage ----
# `benchmarks.highlights brief` uses other cameras' footage, some of it from the same takes.

SUDDEN_WITHIN_STEPS = 8  # An event is sudden if there is none like it this near.
PASSING_DISTANCE = 0.15  # If the samples before and after one are this near, something only passed by.

# ---- Set by hand. The footage that they were developed on is not recorded ----

# Bursts of sound. A level is a fiftieth of a second.
AUDIBLE_DB = -80  # Anything quieter is a file with no sound.
STEP_LOUDNESS_QUANTILE = 0.9  # Of a step's levels: how loud the step is.
BACKGROUND_WITHIN_STEPS = 15  # The background is the median loudness this far to each side.
BURST_MARGIN_DB = 3  # So much above the background counts for nothing.
BURST_QUANTILE = 0.8  # Of a step's levels above the background: how strong its burst is.
ONSET_LEVELS = 3  # An onset is a rise over so many levels...
ONSET_MARGIN_DB = 6  # ...of more than this.
ONSET_SHARE = 0.5  # What a dB of onset counts for, beside a dB of burst.
BURST_SCALE_DB = 12  # The measure is tanh(burst / this).
RUMBLE_DB = 19  # Voices and knocks peak less far than this above their power over 200 Hz. Wind peaks further.
RUMBLE_SOFTNESS_DB = 1.5  # The width of the sigmoid between the two.

# Marks.
BEFORE_HILIGHT_SECONDS, AFTER_HILIGHT_SECONDS = 3, 2  # What a HiLight mark raises the score of.
BEFORE_MARK_STEPS, AFTER_MARK_STEPS = 3, 2  # The least kept around a mark. People press after the event.
MARK_MARGIN_SECONDS = 0.5  # No edge is moved nearer to a mark.

# Queries. A similarity is the cosine of SigLIP2's vectors for the query and for a frame.
SHARE_BESIDE_QUERY = 0.4  # What is left of the other terms when there is a query.
COARSE_FRAMES, SAMPLES_PER_COARSE_FRAME = 48, 30  # The first round embeds 48 frames, and 1 in 30 samples.
FINE_FRAMES, SAMPLES_PER_FINE_FRAME = 16, 120  # The same for each later round.
FINE_ROUNDS = 2
CANDIDATES_PER_FINE_FRAME = 3  # A later round picks the most varied frames among this many times as many.
MATCH_LEAD = 0.05  # In similarity: what a match has over an unrelated picture, at the least.
UNRELATED_SIMILARITY = 0.03  # A frame at or below this never matches.
UNRELATED_QUANTILE = 0.3  # So much of the footage is taken to be unrelated, unless nearly all of it matches.
MATCH_EXPONENT = 2  # Above 1, a weak match counts for less than its share.
NO_MATCH_SIMILARITY = 0.07  # If no frame reaches it, the user is told that nothing matches.

# Faults.
EXCUSED_FAULT_SCORE = -0.5  # A picture that the ranker puts above this is soft or dim, and not spoiled.
FAULT_PENALTY = 2  # What `cutaway score` takes from the score for each fault. A reel avoids faults outright.

# Changes of shot. "Nearby" is the median of the two changes on each side.
NO_CUT_GREY_LEVELS = 5  # Two samples this alike have no cut between them that PySceneDetect would find.
CUT_DISTANCE, CUT_TIMES_NEARBY = 0.25, 1.5  # A change is a cut beyond 0.25 + 1.5 times the nearby distance...
OTHER_SCENE_DISTANCE = 0.75  # ...and always beyond this.
SUSPECT_DISTANCE, SUSPECT_TIMES_NEARBY = 0.12, 1.4  # Likewise for a change whose frames are worth decoding...
EDITED_SUSPECT_DISTANCE, UNEDITED_SUSPECT_DISTANCE = 0.3, 0.6  # ...which it always is beyond these.
SUSPECT_GREY_LEVELS, SUSPECT_GREY_TIMES_NEARBY = 3, 1.8  # Likewise, by the change in the thumbnail.
EDITED_SHOT_SAMPLES = 15  # Footage whose shots are shorter than this, on average, has been edited.

# Dead air.
SHORTEST_DEAD_AIR_SECONDS = 2.5  # A shorter pause is part of natural speech.
DEAD_AIR_HANDLE_SECONDS = 0.4  # Left in at each end.
NOISE_FLOOR_QUANTILE, LOUD_QUANTILE = 0.05, 0.97  # Of the take's levels.
ABOVE_NOISE_FLOOR_DB = 12  # A sound must be this far above the noise floor to count.
# It must also be this near to the loud level. Without words, any voice must be found by its level. With
# words, the level need only find loud work, and should ignore soft music.
BELOW_LOUD_DB, BELOW_LOUD_WITH_WORDS_DB = 25, 8
SHORTEST_SOUND_LEVELS = 3  # Anything shorter is a click.
WORK_CELLS, WORK_GREY_LEVELS = 3, 14  # From a tripod, work changes so many thumbnail cells by so much.
WORK_MOTION, EGO_WORK_MOTION = 0.004, 0.03  # From a moving camera, it is this much motion of the subject...
WORK_HANDS_SCORE = 0  # ...or a higher score than this from the detector of hands.
WORK_SHARE_OF_STEP = 0.25  # A step shows work if its samples, interpolated to its middle, exceed this.
LONGEST_LULL_SECONDS = 2  # Reaching for a tool is part of the work.
WORK_SHARE_IN_PAUSE = 0.75  # A change is a pause's if this much of the time between its samples is.
WELL_LIT_GREY_LEVEL = 110  # In a picture whose light parts are darker, less change is needed...
DARK_WORK_GREY_LEVELS = 3  # ...down to this.
SHARE_OF_TALKING_CHANGE = 0.6  # A cell must also change by this share of what it does while someone talks.
# On a screen, one cell is enough if it differs by so much from so many samples, and this share are still.
SCREEN_GREY_LEVELS, SCREEN_SAMPLES, SCREEN_STILL_SHARE = 2, 3, 0.95

# The length of a reel, and of its keeps.
FOOTAGE_PER_REEL = 6  # With no length asked, a reel is a sixth as long as its footage...
SHORTEST_REEL_SECONDS, LONGEST_REEL_SECONDS = 10, 120  # ...within these.
LEAST_SHORTENING_SECONDS = 1  # Footage that such a reel would shorten by no more than this is kept whole.
LEAST_BESIDE_LOCKS_SECONDS = 1  # Less than this, added to the locked keeps, would only flash by.
SHORTEST_KEEP_SECONDS = 2
ONE_ACTION_SECONDS = 12  # A keep up to this long is accepted whole, and held whole if both edges are trimmed.
BESIDE_TRIM_SECONDS = 6  # A proposal starts from so much of a keep, inside an edge that the user trimmed...
BEYOND_TRIM_SECONDS = (
    1  # ...and takes nothing this near outside it, where the jump would look like a mistake.
)
SHORTEST_SNAPPED_SHARE = 0.75  # Of that: what must be left of a keep once its edges have been placed.
SHORTEST_ACTION_SECONDS = 3  # With less than this missing from the reel, edges are moved first.
FINE_TOLERANCE_SECONDS = 0.25  # How near to the length a reel is brought by moving edges between pauses.
TOLERANCE_SECONDS = 0.8  # How near it is brought at any cost.

# How far an action extends. The "range" is from the take's median score to its best.
BEST_QUANTILE = 0.99  # Of the scores: the take's best.
LEAST_RANGE = 0.1  # In flat footage, noise would otherwise fill the range.
PEAK_STEPS = 3  # An action is ranked by its mean score over so many steps. An odd number.
SPILL_STEPS = 2  # How far a shot's score spreads into the next shot's as it is smoothed.
ACTION_FALL_SHARE = 0.6  # An action lasts until its score has fallen this share of the way to the median.
LEAST_PEAK_SHARE = 0.3  # Of the range. A lower peak is allowed the fall of one this high.
LOOKAHEAD_STEPS = 2  # A dip in the score ends an action only if it lasts this long.
LONGEST_ACTION_STEPS = 20
RUN_UP_STEPS, LANDING_STEPS = 1, 1  # Added before and after an action.
LEFTOVER_STEPS = 2  # An action that comes this near to the end of its shot goes on to it.
NEARLY_AS_GOOD_SHARE = 0.1  # Of the range. A whole action this much worse beats a part of the best.
MOST_ALTERNATIVES = 8  # How many such actions are tried.

# Repeats.
GOOD_SHARE = 0.35  # Of the range. Repeats of the best sink towards this, and so never below what is dull.
REPEAT_LEAD_SHARE = 0.2  # What a repeat has left of its lead over that.
REPEAT_COST_SHARE = 0.04  # Of the range. Every repeat loses this as well.
MOST_REPEAT_COSTS = 2  # A view that has been shown so often sinks no further.

# What an edge costs in each kind of place. The unit is the seconds that it would move outwards to avoid it.
JOINING_KEEPS_COST = -2.0  # Closing a gap is a gain, since a jump over a second or two looks like a mistake.
ON_CUT_COST = -1.25  # On one of the footage's own cuts, or where the usable footage ends.
IN_PAUSE_COST = 0.0
BETWEEN_WORDS_COST = 1.0
IN_SOUND_COST = 2.5
IN_NEXT_SHOT_COST = 5.0
IN_WORD_COST = 10.0
INWARD_COST_PER_SECOND = 1.3  # More than the 1 of moving outwards, which leaves the action whole.
LONGEST_MOVE_SECONDS = 2.5  # How far an edge goes in one move.
SLIVER_SECONDS = 1  # Less than this of a neighbouring shot, at a keep's edge, only flashes by.
WORD_PAUSE_SECONDS = 0.2  # A gap this long between two words is a pause.
WORD_HANDLE_SECONDS = 0.25  # Left between an edge and a word, where the gap allows.
KEYFRAME_SLIDE_SECONDS = 0.5  # Scores come once a second, so they cannot tell places this near apart.

# ---- Set by hand, on jump cuts made in three real clips ----

# Which of the suspect changes are decoded to find a cut.
CUT_PACKET_TIMES_NEARBY = 1.1  # One with a packet this much larger than the largest around it.
CUT_SEARCH_STEADY_MOTION = 0.05  # Where packets tell nothing: the camera's picture widths a second, at most.

# ---- Set by hand ----

# Pauses in the sound. The choice of camera cuts in them too.
PAUSE_LEVELS = 9  # Fiftieths of a second: longer than the stop inside a word.
PAUSE_FLOOR_QUANTILE, PAUSE_LOUD_QUANTILE = 0.1, 0.9  # Of all levels, and of the audible ones.
PAUSE_LEAST_RANGE_DB = 8  # A sound that varies less than this has no pauses.
# A pause lies within this share of the way from the floor to the loud level, or this far below that.
PAUSE_SHARE_OF_RANGE, PAUSE_BELOW_LOUD_DB = 0.35, 25
PAUSE_AFTER_SOUND_SECONDS, PAUSE_BEFORE_SOUND_SECONDS = 0.3, 0.2  # Where a long pause is cut.
