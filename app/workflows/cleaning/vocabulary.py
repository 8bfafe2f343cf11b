"""The words by which fillers and fluffs are known, in lower case and without punctuation.

Most are English. In another language, a fluff is known by its repetition alone.
"""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HUM = r"u+h+m*|u+m{2,}|e+h+m+|e+r+m+|ä+h+m*|ö+h+m*|e+u+h+|э+м*"
_FILLERS = frozendict(  # "Um" and "er" are words in German and Portuguese.
    en=r"um|er+",
    es=r"e+h+|em+",
    it=r"e+h+",
    nl=r"e+h+",
    sv=r"e+h+",
    ja=r"えー+と?|えっと",
    zh=r"呃",
)

DRAWN_OUT = _words("a or on are")  # People also hesitate on these, and the sentence needs them.
LIKE_A_FILLER = DRAWN_OUT | _words("ah oh aw eh all up am i'm i'll arm mm hmm huh")

# No sentence ends with one of these, so an attempt that does was broken off.
DANGLING = _words(
    "a an the my your our their its and or but because if than i we they i'm we're you're it's i'll we'll "
    "el los las y una le les une et ein eine und"
)
# A sentence may end with one of these, but seldom does.
LINKING = DANGLING | _words(
    "of to with for from into onto at by as about against between until while when where which that is "
    "are was were be been has have had can could will would should you he she this these some just so"
)
# Said twice running, these are a stumble. "Very, very" and "that that" are not.
STUMBLED = DANGLING - {"a"} | _words("of to with he she there's that's")
SUBORDINATING = _words("when if once after before while until as although")  # Never a whole line.
LEAD_INS = _words("so and now okay ok right well then but")
# A line that comes again with one of these is the next step.
ONCE_MORE = _words("again too more another other second twice also")

_I_WILL = r"(?:let me|lemme|let's|i'll|i will|we'll|i'm (?:going to|gonna)|i need to|can (?:i|we))(?: just)?"
_THAT = r"(?:that|this|it)(?: one| bit| part| line| sentence| last bit)?"
_AGAIN = r"(?:again|over|over again|one more time|once more|from the top)"

# Asks for another attempt, and could hardly mean anything else.
RESTART = re.compile(
    rf"{_I_WILL} (?:start(?: {_THAT})? {_AGAIN}|(?:restart|rephrase)(?: {_THAT})?|take it from the top)"
    rf"|(?:scratch|scrap|strike) that|(?:cut|edit) that out|take (?:two|three|2|3)"
    r"|empiezo (?:de nuevo|otra vez)|je recommence|(?:ich fange? )?noch ?mal von vorne?(?: an)?"
)
# Asks for another attempt, perhaps at the words and perhaps at the work.
RETRY = re.compile(
    rf"(?:{_I_WILL} )?(?:(?:try|do|take|say|start|go)(?: {_THAT})? {_AGAIN}|redo {_THAT})"
    r"|one more time|from the top|otra vez"
)
APOLOGY = re.compile(
    r"(?:(?:oh|no|ah|i'm) )*(?:sorry|oops|whoops|wait|hang on|hold on|ugh|argh|damn|excuse me|i mean)(?: no)?"
    r"|(?:no )?that(?:'s| is| was| came out) (?:wrong|not right)|i (?:messed|mixed|screwed) (?:that|it) up"
    r"|perdón|pardon|entschuldigung"
)
# Part of a remark only when it stands beside one.
ASIDE = re.compile(r"no|nope|oh|ah|okay|ok|right|alright|actually")


def plain(text: str) -> str:
    return re.sub(r"^\W+|\W+$", "", text.casefold().replace("’", "'"))


def is_filler(text: str, language: str) -> bool:
    """Not "uh-huh" or "hmm", which are answers. Nor "ER" in capitals."""
    is_initials = text.isupper() and len(plain(text)) > 1
    return not is_initials and any(
        re.fullmatch(one, plain(text)) for one in (_HUM, _FILLERS.get(language, _HUM))
    )
