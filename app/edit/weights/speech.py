"""Every threshold behind cleaning. Read a number as `weights.NAME` at the time of use.

All were set by hand, on the development scripts of `benchmarks.cleaning` and by reading what was cut from
real meetings and narration.
"""

# What counts as a voice. These are probabilities of Silero's, and periodicities from 0 to 1.
FAINT_SPEECH = 0.1
PERHAPS_SPEECH = 0.3  # From here on, no pause or dead air is found, whatever the words say.
VOICED_PERIODICITY = 0.45
LEAST_VOICE_SECONDS = 0.14

# Pauses.
LONG_PAUSE_SECONDS = 1.2  # A breath between two sentences is shorter.
PAUSE_AFTER_SPEECH_SECONDS, PAUSE_BEFORE_SPEECH_SECONDS = 0.3, 0.25  # What is left of one.

# Edges.
LEAST_SILENCE_SECONDS = 0.1  # For a cut between two words.
APART_SECONDS = 0.12  # A sound with this much silence on each side is no part of a word.
AFTER_WORD_SECONDS, BEFORE_WORD_SECONDS = 0.14, 0.12  # The silence that is left where a filler was.
BESIDE_DROP_SECONDS = 0.15  # How much of a long silence goes with the filler or fluff beside it.

# Fillers.
SHORTEST_FILLER_SECONDS, LONGEST_FILLER_SECONDS = 0.16, 1.6
SYLLABLE_DB = 7  # The level dips so far between two syllables.
DIP_DB = 12  # Below its loudest: where a filler may be cut from a word that it runs into...
MOST_EDGE_ERROR_SECONDS = 0.1  # ...if that is this near to Whisper's edge.
# One that Whisper omits, or writes as a word, must be a held vowel.
FILLER_BEFORE_WORDS_SECONDS = 1.2
LIKELY_HESITATION = 0.15  # Whisper's probability of "um" or "uh", in place of the word that it chose.
HELD_SECONDS, HELD_VOICED_SHARE = 0.22, 0.75
HELD_SHAPE_DB = 4  # How far its bands stray from their medians, on average.
HELD_OPENING_DB = 3

# Fluffs.
CLAUSE_PAUSE_SECONDS = 0.2  # A pause that stands for a comma, since Whisper's punctuation comes and goes.
LONGEST_ATTEMPT_WORDS = 30
LONGEST_PAUSE_BETWEEN_ATTEMPTS_SECONDS = 6  # Unless the speaker remarks on it.
LEAST_REPEATED_WORDS = 3  # Fewer may be said twice for effect, as in "thank you, thank you all".
LEAST_RETAKEN_WORDS = 8  # A whole line this long, said twice, is a second attempt...
PAUSE_BEFORE_RETAKE_SECONDS = 1.5  # ...if a filler or such a pause comes between.
LIKENESS_AFTER_APOLOGY, LIKENESS_AFTER_RESTART = 0.5, 0.3  # The share of an attempt's words that come again.
UNSURE_WORD = -0.3  # A log probability. A word that Whisper is less sure of may stand for...
ALIKE_SPELLING = 0.6  # ...one that shares this much of its spelling.

# Hiding a jump with another camera.
MOST_COVER_DEFICIT = 1.0  # In view score: how much worse that camera may be.
MOST_ALIKE_COVER = 0.5  # A picture that is more like the first would be a jump too.
LONGEST_COVER_SECONDS = 5
