"""Every weight and threshold in the choice of camera, and where each came from.

The weights marked as fitted are rewritten by `python -m benchmarks.views_fit`. The rest were set by hand, and
none is taken from a paper or a standard. Where a heading names footage, the numbers under it were chosen
while looking at results on that footage, so those results are not held out.

Two units recur. A camera's *score* for a step is at most about 1, and falls below 0 for a poor one. The
search adds scores up over time, so its costs and bonuses are in *score-seconds*.

Read a number as `weights.NAME` when it is needed, so that a benchmark or a test can replace it.
"""

from app.edit.weights import BY_HAND, Weight

FITTED = "Fitted to the model-labelled cells of five takes, in benchmarks/views_labels.py"

# By the id of a cue in app/workflows/scoring/view_cues.py: the score that it adds at full strength.
CUE_WEIGHTS: frozendict[str, Weight] = frozendict(
    # Ego against exo.
    hands_at_work=Weight(0.8, BY_HAND),
    no_close_work=Weight(0.8, BY_HAND),
    narration_about_work=Weight(0.9, BY_HAND),
    narration_to_viewer=Weight(0.9, BY_HAND),
    style_close=Weight(1.0, BY_HAND),
    style_wide=Weight(1.0, BY_HAND),
    # Among ego cameras.
    best_view_of_hands=Weight(0.8, BY_HAND),
    # Among exo cameras.
    clear_picture=Weight(2.0, BY_HAND),
    fills_frame=Weight(0.2, BY_HAND),
    presenter_front=Weight(1.85, FITTED),
    presenter_large=Weight(1.96, FITTED),
    presenter_whole=Weight(1.44, FITTED),
)
# The fit scales the tripods' weights so that a good one leads a poor one by this on average. Set by hand.
GOOD_TRIPOD_LEAD = 0.6

# By the name of a sign in `signs_of_work`: what it adds to the log-odds that a camera shows hands at work.
WORK_WEIGHTS: frozendict[str, Weight] = frozendict(
    always=Weight(0.64, FITTED),
    hands=Weight(6.92, FITTED),  # For each standard deviation of the `hands` head's score.
    usual_hands=Weight(-3.37, FITTED),  # The same, for the camera's median in the take.
    restless=Weight(-1.43, FITTED),  # From 0 for a head that keeps still, to 1.
)

# Taken from those log-odds, so that a head camera needs odds of two to one. One with no work in it is a poor
# shot, while a tripod is a fair one even during work. Set by hand, on the five takes.
WORK_MARGIN = 0.7

# ---- Every cue that looks at pictures. Set by hand. ----

SPREAD_SECONDS = 1.0  # The standard deviation of the average over time.
HALF_RESTLESS_MOTION = 0.15  # In picture widths a second. A head that moves this fast is half restless.

# ---- A clear picture. Set by hand, so that every tripod of the five takes is clear. ----

# Fine detail over coarse, and the clarity at each value. Above the second, a soft lens cannot be told from a
# plain subject or a blurred background, so it loses only a little.
CLARITY_BY_SHARPNESS = (0.3, 0.38, 0.5), (0, 0.85, 1)
# Each pair is the range over which a measure goes from the first word of its name to the second.
DIM_TO_LIT = (0.18, 0.38)  # From 0 to 1.
EXPOSED_TO_BLOWN = (0.2, 0.6)  # The share of pure white.
STEADY_TO_SHAKY = (0.1, 0.8)  # In picture widths a second.

# ---- Narration. Set by hand. ----

NARRATION_OVERRULES = 0.8  # The share of the two cues about hands that a clear sentence takes away.
CLEAR_TOPIC = 0.3  # From 0 to 1. A sentence that is this sure of its topic is clear.
TOPIC_LOG_ODDS = 1.3  # The `work` head's score at which a sentence's topic is 0.58 of the way to certain.
TOPIC_FROM_NEIGHBOURS = 0.5  # The share of its neighbours' topic that a wholly ambiguous sentence takes.
NEIGHBOUR_GAP_SECONDS = 3.0  # Sentences that are further apart are not neighbours.
TOPIC_LEAD_IN_SECONDS = 0.25  # A sentence counts from this long before its first word.
# A sentence counts for this long after its last word. Work lasts longer: it goes on after it is named.
WORK_LINGERS_SECONDS = 5.0
TALK_LINGERS_SECONDS = 3.0
TOPIC_FADE_SHARE = 0.5  # The last part of that time, over which the sentence fades out.

# ---- The presenter, as a tripod sees them. Set by hand, on the five takes. ----

SIDE_ON_FACING = 1.7  # The `facing` head's score halfway between a back and a face, in 100ths of a cosine.
FACING_PER_LOG_ODDS = 0.6  # In the same unit.
PERSON_SCORES = (-0.5, 1.0)  # In the same unit: surely an empty place, and surely a person.
NOBODY_PRESENCE = 0.25  # From 0 to 1. If every camera is below it, nobody is in view.
# A sample's facing and person scores are a mean of this many looks around it. A look's share is halved at
# this distance in time, and falls by a factor of e as the cosine of the two pictures falls by this much.
POOLED_LOOKS = 30
POOLED_SECONDS = 15.0
LIKE_PICTURE_COSINE = 0.3
HALF_SIZE_AREA = 0.025  # A subject that moves this share of the frame has a size of a half.
# In picture widths a second: where a camera's own motion starts to hide its subject's, and where it does.
MOVING_TRIPOD_MOTION = (0.003, 0.02)
UNKNOWN_VIEW = 0.6  # From 0 to 1: the size, wholeness or frontness of a subject that cannot be measured.

# ---- A taught style. Set by hand. ----

STYLE_LOG_ODDS = 1.5  # The log-odds of ego at which a style's preference is 0.76 of its weight.
MOST_RELUCTANCE = 2.0  # In score-seconds: the most that a style charges, or pays, for a change of kind.

# ---- A taught style. Set by hand, on the planted style of benchmarks/views_learning.py. ----

# The style has this many votes to the cues' one. A style's weight already measures its lead over the cues,
# so it should outvote them well before 1: with 3 votes, from a quarter.
STYLE_VOTES = 3.0

# ---- Two cameras with nearly the same picture. Set by hand. ----

# Each pair is where the similarity starts to count, and where it counts in full.
SIMILAR_LAYOUT = (0.75, 0.88)  # The correlation of their thumbnails.
SIMILAR_CONTENT = (0.8, 0.9)  # The cosine of their embeddings.
SIMILAR_SHIFT_PIXELS = (2, 3)  # Of a thumbnail, down and across: how far one picture may be shifted.
SIMILAR_ZOOM = 0.85  # How far one picture may be shrunk to match the other.

# ---- Roles. Set by hand, on the cooking, basketball, table_group and lego takes. ----

# The unit of evidence is a standard deviation of the `first_person` head's score.
ROLE_MOVING_MOTION = 0.01  # In picture widths a second. Above it, the camera is moving.
ROLE_MOTION_EVIDENCE = 1.0  # Added for a camera that always moves, and taken for one that never does.
ROLE_CLEAR_GAP = 0.5  # In evidence. A wider gap between two cameras divides ego from exo.
ROLE_OFF_CENTRE_PENALTY = 0.5  # Taken from a gap for each unit that its middle lies from zero.

# ---- Faults. Set by hand, on faults of the kinds that benchmarks/views.py builds. ----
# The highlight job also uses those of black, covered, severely blurred and severely blown-out pictures.

USUAL_QUANTILE = 0.7  # A camera's usual brightness, contrast or sharpness is this quantile of its samples.
BLACK_BRIGHTNESS = 0.07  # From 0 to 1.
BLANK_CONTRAST = 0.02  # From 0 to 1.
# The next seven are shares of the camera's usual value.
COVERED_CONTRAST = 0.2
DARK_COVER_BRIGHTNESS = 0.45  # A picture is also covered if it is below both this and the next.
DARK_COVER_CONTRAST = 0.4
SEVERE_BLUR_SHARPNESS = 0.45
BLUR_SHARPNESS = 0.5
LASTING_BLUR_SHARPNESS = 0.78
BLUR_EDGE_SHARPNESS = 0.85  # For the samples next to a blurred one.
# A picture is blown out if its share of pure white exceeds both a limit, and the usual share by a rise.
USUAL_WHITE_QUANTILE = 0.2
SEVERE_WHITE_SHARE = 0.5
SEVERE_WHITE_RISE = 0.3
WHITE_SHARE = 0.3
WHITE_RISE = 0.25
USUAL_MOTION_QUANTILE = 0.4
FIXED_CAMERA_MOTION = 0.005  # In picture widths a second. A camera that usually moves less is on a tripod.
FIXED_SWING_MOTION = 0.06  # In picture widths a second. Above it, such a camera is swinging.
# Any other camera is at full speed at the greater of these two. It is swinging if it keeps up a share of
# that, on average, for some seconds.
WORN_SWING_MOTION = 1.0  # In picture widths a second.
WORN_SWING_TIMES_USUAL = 2.2
WORN_SWING_SHARE = 0.75
WORN_SWING_SECONDS = 5.0
SWING_SUBJECT_FACTOR = 2.0  # How many times the subject's motion is added to such a camera's own.
SWING_EDGE_SHARE = 0.5  # Of the limit, for the samples next to a swinging one.
LASTING_SAMPLES = 3  # A slight blur, or a swing of a tripod, is a fault only if it lasts for this many.
FAULT_EDGE_SAMPLES = 2  # How far a fault may extend into the milder samples on each side of it.

# ---- A fault that lasts the take. Set by hand, below the real videos at hand. ----

SOFT_THROUGHOUT_SHARPNESS = 0.34  # Fine detail over coarse. Compression lifts a blurred picture to 0.32.
DARK_THROUGHOUT_LIGHT = 0.2  # From 0 to 1.
FAR_BETTER_TIMES = 1.6  # Another camera must have this many times as much.

# ---- A blocked tripod. Set by hand, and checked on the cooking, basketball and table_group takes. ----

BACKGROUND_SAMPLES = 25  # The background is the median of this many samples around a picture.
FOREGROUND_GREY_LEVELS = 25  # A pixel that differs more from the background is foreground.
# A picture is blocked if its share of foreground exceeds both of the next two.
BLOCKED_SHARE = 0.2
BLOCKED_TIMES_USUAL = 2.5
USUAL_FOREGROUND_QUANTILE = 0.7
BLOCKED_COSINE = 0.88  # Its embedding must also be less like those around it than this.
BLOCKED_EDGE_SHARE = 0.75  # Of the limit, for the samples next to a blocked one.

# ---- The search. Set by hand. Costs and bonuses are in score-seconds. ----

MIN_SHOT_SECONDS = 2
SLOWEST_PACE_SECONDS = 60
SHOT_SPREAD = 0.55  # The standard deviation of the logarithm of a shot's length, which is taken as normal.
LONGEST_SEGMENT_PACES = 4  # Times the pace. A longer shot is several segments on one camera.
HOLD_COST = 2.0  # For staying on a camera from one segment to the next.
# That cost is paid in full while another camera's score is within the first of these, and not at all once
# every other camera is behind by the second. So the pace never buys a cut to a clearly worse camera.
NEARLY_AS_GOOD = 0.2
CLEAR_LEAD = 0.4  # It gives a confidence of three quarters.
# The cut is calm where nobody is in view, or nobody speaks within this time to either side.
SPEECH_REACH_SECONDS = 6.0
CALM_CUT_COST = 0.15  # For each second of the pace: what a cut must gain where the cut is calm.
CALM_FROM_PACE_SECONDS = (4, 6)  # At the first pace, or a quicker one, the cut is never calm.
SAME_KIND_COST = 0.6  # For a cut between two cameras of one kind, which shows less that is new.
SAME_PICTURE_COST = 8.0  # For a cut between nearly identical pictures, which looks like a jump cut.
WIDE_OPENING_BONUS = 4.0
FULL_SHARE_SCORE = 0.9  # Added to the score of a camera whose share the user set to 1.
# These four rank what cannot always be avoided. A faulty picture is better than too short a shot, and too
# short a shot is better than no picture.
FAULT_COST_PER_SECOND = 100.0
TOO_SHORT_COST = 1e3
NO_PICTURE_COST_PER_FRAME = 1e4
NOT_ROLLING_COST = 1e9

# ---- Where a cut falls. Set by hand. Costs and bonuses are in score-seconds. ----

PAUSE_SECONDS = 0.16  # A shorter gap between two words is part of the phrase.
CUT_BEFORE_WORD_SECONDS = 0.25  # So that the new picture is there when the next word is spoken.
PAUSE_REACH_SECONDS = 1.0  # Within this of a pause, no cut is offered inside a phrase.
PAUSE_BONUS = 0.6
SENTENCE_END_BONUS = 0.3  # On top of the pause's.
QUIET_SOUND_BONUS = 0.3  # In a take with words, for a dip in the sound's level that is outside every word.
MID_PHRASE_COST = 1.0  # Between two words of a phrase.
MID_WORD_COST = 3.0
# At the edge of a fault, keep or clip, a cut costs this much more than at the worst ordinary point.
FORCED_CUT_COST = 0.3
FORCED_CUT_SPEECH_COST = 2.0  # Added in a take with words.

# ---- A shot's reason and confidence. Set by hand. These change no cut. Leads are in score. ----

HELD_PACES = 2  # Times the pace. The reason of a longer shot says why it is held.
LEAD_OVER_FAULT = 0.2  # With a greater lead, the reason names the cue and not the other camera's fault.
SMALLEST_LEAD = 0.01
TOLERATED_ABSENCE = 0.1  # A camera that misses no more than this share of a shot is still a full rival.
