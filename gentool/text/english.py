"""English that holds in any domain: its closed word classes, and a or an."""

import re

from gentool.text.tokens import Tokens, fold

ARTICLES = frozenset({"a", "an", "the"})
YES_OR_NO = frozenset({"yes", "no", "true", "false", "y", "n"})
SENTENCE_ENDS = frozenset(".!?。！？")
FUNCTION_WORDS = ARTICLES | frozenset(
    """
    and also as at be been being by can for from had has have having he her hers him his in into
    is it its of on one she that the their them there these they this to was were where which while
    who whom whose with you are 's
    """.split()  # noqa: SIM905
)
# These join facts together, or stand for the subject, and claim nothing themselves.
NEUTRAL_WORDS = (FUNCTION_WORDS - {"one", "you"}) | frozenset(
    """
    called named located situated found find offers offering provides providing serves serving
    comes place venue establishment
    """.split()  # noqa: SIM905
)
# Beside a value, each of these changes what is claimed.
HEDGES = frozenset(
    """
    not no non never without only very more less over under above below outside almost
    two three four five six seven eight nine ten
    """.split()  # noqa: SIM905
)

_CONSONANT_SOUND = re.compile(
    r"eu|ew|on(e|ce)\b|uk|uni(?!mp|n|d[^i])|u[bcdfglmrstvz][aeiou]|unan|ouija"
)
_VOWEL_SOUND = re.compile(r"[aeiou]|hour|hon(est|ou?r)|heir|x(?![aeiouy])|8|1[18](\d{3})*(?!\d)")
_LETTERS_WITH_A_VOWEL_SOUND = "AEFHILMNORSX"
_SPELLED_OUT = re.compile(r"[A-Z]{1,3}(?![^\W\d])|[A-Z][^\W\dAEIOUa-z]{2}")


def indefinite_article(following: str) -> str:
    """ "a" or "an", by the sound that `following` begins with."""
    start = re.sub(r"^\W+", "", following)
    if _SPELLED_OUT.match(start):
        return "an" if start[0] in _LETTERS_WITH_A_VOWEL_SOUND else "a"
    sound = re.sub(r"(?<=\d),(?=\d)", "", fold(start))
    return "an" if _VOWEL_SOUND.match(sound) and not _CONSONANT_SOUND.match(sound) else "a"


def name_words(field: str) -> list[str]:
    """The words in a field's name: familyFriendly and family_friendly both hold two."""
    return [fold(word) for word in re.findall(r"[^\W\d_]+?(?=[A-Z][a-z]|[\W\d_]|$)", field)]


def ends_sentence(tokens: Tokens, place: int) -> bool:
    """Whether the token is a full stop or the like. The dot in "a.com" is not."""
    word = tokens.words[place]
    if word not in SENTENCE_ENDS:
        return False
    after = tokens.text[tokens.spans[place][1] :][:1]
    return word != "." or not (after.islower() or after.isdigit())
