"""Every threshold behind the sound mix.

All are set by hand, and were checked on the takes that `benchmarks/mix.py --develop` builds.
"""

# A source by itself
AUDIBLE_DB = -75.0
RECORDER_BONUS_DB = 6.0  # Whoever set up a recorder meant it to be heard.
SAME_AS_LAST_TAKE_BONUS_DB = 3.0  # A change of microphone between takes is heard as a change of tone.
VOICED = 0.28  # Noise of any slope stays below this periodicity.
PITCHED = 0.35
ABOVE_FLOOR_DB = 8.0
SPEECH_RANGE_DB = 15.0  # How far under a microphone's loud passages its wearer may still be speaking.
STEADY_DB = 5.0  # A level that moves by less holds no speech.
SURELY_FLOAT_DB = 1.5  # Resampling a clipped recording overshoots full scale by less.

# The two channels of a track
ONE_SIDED_DB = 10.0
PANNED_DB = 5.0  # Enough, if the channels hold the same waveform.
SAME_WAVEFORM = 0.97
INVERTED = -0.5
# A stereo pair hears a person at its side up to this much differently, and with the same waveform.
STEREO_SEPARATION_DB = 22.0
STEREO_CORRELATION = 0.6

# Whose microphone is it? Separation is how far the difference between two microphones' levels moves when the
# other's wearer speaks. It depends neither on their gains nor on the voices.
SEPARATION_DB = 9.0
CAMERA_SEPARATION_DB = 14.0  # Gain control and a presenter's walking move a camera's level by nearly as much.
CAMERA_DROP_DB = 8.0  # A camera is needed only for a voice that the other microphone hears this much lower.
LEAST_SPEECH_SECONDS, LEAST_SPEECH_SHARE = 0.2, 0.0005  # Of voiced sound, which is about half of speech.
LEAST_CAMERA_SPEECH_SECONDS, LEAST_CAMERA_SPEECH_SHARE = 1.5, 0.03
MOST_TALKING_AT_ONCE = 0.35  # People take turns. A game's voices do not wait for the commentator.
SHARED_SOUND = 0.12, 0.35  # The least correlation of two levels, for a long overlap and for a short one.
OUT_OF_STEP_SECONDS = 0.15

# Tracks that hold other tracks
MIX_EXPLAINED = 0.93
PART_SHARE = 0.1  # Of the mix's power, in the second when that part counts most.
UNRELATED_PARTS = 0.3
HOLDS_A_TRACK, HOLDS_A_FILE = 0.8, 0.93  # Correlations that sound through the air seldom reaches.

# Dropouts
SHORTEST_DROPOUT_SECONDS = 0.6
LONGEST_BLANKED_SECONDS = 3.0  # Digital silence that is shorter was put there, to take out a name.
WITNESS_RANGE_DB = 8.0  # Further above its usual level, another microphone is hearing someone else.

# Turns
OVER_BLEED_SHARE, OVER_BLEED_DB = 0.35, 7.0  # Of the separation, and at most.
SOFTEST_TURN_DB = 20.0  # Under the speaker's usual level.
LEAD_SECONDS, HANG_SECONDS = 0.24, 0.3
EARLY_HANDOVER_SECONDS = 0.6
SHORTEST_CLOSING_SECONDS = 0.5
REST_DB = -24.0

# Levels
SPEECH_DB = -23.0  # The power of levelled speech.
MOST_GAIN_DB = 40.0
MOST_STAND_IN_GAIN_DB = 55.0  # A quietly recorded microphone hears the other person some 15 dB lower still.
HEADROOM_DB = 2.0
QUIETEST_LOUD_DB = -26.0  # One bang turns a float recording down no further. The limiter takes the rest.
OTHERS_MICROPHONE_PENALTY_DB = 10.0  # As a stand-in, since its gain must leap whenever its wearer speaks.
