"""A few rules of English sentences, which catch the slips that writers of short copy make most.

They see a sentence as folded words, with `VALUE` for each value. They err towards refusing.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from gentool.text.english import ARTICLES, NEUTRAL_WORDS

VALUE, THE_VALUE = "<value>", "<the value>"  # the second begins with its own "the"
QUALITY = "<quality>"  # the words for a yes or a no, such as "family friendly"
AUXILIARIES = frozenset({"is", "are", "was", "were", "has", "have", "had", "'s", "do", "does"})
AUXILIARIES |= {"did", "can", "will", "may", "must", "should", "would", "could"}
PREPOSITIONS = frozenset({"in", "on", "at", "by", "near", "to", "of", "from"})
_LINKS = (PREPOSITIONS - {"near"}) | {"with", "for"}
_UNFINISHED = _LINKS | {"and", "is", "was", "has", "located", "situated", "called", "named"}
_SUBJECTS = frozenset({"it", "he", "she", "they", "you"})
_RELATIVES = frozenset({"that", "which", "who", "where", "whose", "while"})
_BEFORE_VERBS = _SUBJECTS | {"which", "who"}
_JOINERS = _RELATIVES | {"and", "but", ","}
_SUBJECT_OPENERS = _SUBJECTS | {"the", "its", "their", "his", "her", "there", VALUE, THE_VALUE}
_ENDS_OF_PHRASES = PREPOSITIONS | _RELATIVES | {".", "with", "for", "best", "known", "located"}
_NEVER_VERBS = ARTICLES | _LINKS | {"also", "and", "as", "located", ",", VALUE}
_MUDDLES = re.compile(
    r"""
      \b(in|on|at|by|to|for|near)\ (the|a)\ (place|venue|establishment)\b(?!\ (called|named|of))
    | \bis\ found\ \.
    | ^It\ is\ (called|named)\b                          # nothing has been mentioned yet
    | \bIt\ ((?!that|which|they|\.).)*\band\ (are|have)\b
    """,
    re.VERBOSE,
)


def find_verbs(sentences: Counter[tuple[str, ...]]) -> set[str]:
    """The finite verbs of a corpus: the words that often follow "it", "she" and the like."""
    uses: Counter[str] = Counter()
    after_subject: Counter[str] = Counter()
    for sentence in sentences.elements():
        uses.update(sentence)
        after_subject.update(b for a, b in pairwise(sentence) if a in _BEFORE_VERBS)
    verbs = {word for word, count in after_subject.items() if count >= max(2, 0.04 * uses[word])}
    verbs = (verbs | (AUXILIARIES & uses.keys())) - _NEVER_VERBS
    return verbs | _other_verbs([s for s in sentences.elements() if verbs.isdisjoint(s)], uses)


def _other_verbs(verbless: list[tuple[str, ...]], uses: Counter[str]) -> set[str]:
    """A word that keeps to sentences with no known verb may be theirs: "makes", or "Join"."""
    here = Counter(word for sentence in verbless for word in sentence)
    likely = {w for w, n in here.items() if w.isalpha() and n >= max(4, 0.9 * uses[w])}
    likely -= NEUTRAL_WORDS
    votes: Counter[str] = Counter()
    for sentence in verbless:
        inflected = [b for a, b in pairwise(sentence) if b[-1] in "sd" and a not in ARTICLES]
        votes.update([word for word in (*inflected, *sentence[:1]) if word in likely][:1])
    return {word for word, count in votes.items() if 2 * count > here[word]}


def descriptions(words: Sequence[str]) -> Iterator[str]:
    """The words that say what something is: "former" and "painter" in "is a former painter who"."""
    inside = False
    for before, word in pairwise(words):
        if before in ("is", "was") and word in ("a", "an"):
            inside = True
        elif word in _ENDS_OF_PHRASES or word.endswith("ing") or word in ("called", "named"):
            inside = False
        elif inside:
            yield word


def phrase_end(words: Sequence[str], verbs: Collection[str]) -> int:
    """How many of the words after a value go on with its phrase: three of "GB of RAM and a"."""
    for place, word in enumerate(words):
        if word != "of" and (word in _ENDS_OF_PHRASES or word in NEUTRAL_WORDS or word in verbs):
            return place
        if word in (",", "(", ";", "but"):
            return place
    return len(words)


def can_shorten(words: Sequence[str], shorter: Sequence[str], verbs: Collection[str]) -> bool:
    """Whether dropping words gives `shorter`, and takes no verb or preposition that is needed."""
    rest = iter(words)
    if not all(word in rest for word in shorter):
        return False
    if words and words[-1] in _LINKS and shorter[-1:] != words[-1:]:
        return False
    lost = set(words) - set(shorter)
    return lost.isdisjoint(verbs) or not lost.isdisjoint(_JOINERS)


def is_sound(sentence: Sequence[str], verbs: Collection[str], labels: Collection[str]) -> bool:
    """`labels` are the words that name a field, such as "rating"."""
    words = [word for word in sentence if word not in ("also", "not")]
    if words and words[0] in verbs and words[0] not in AUXILIARIES and words[0][-1] != "s":
        words.insert(0, "you")  # an order
    main = next((i for i in range(len(words)) if _is_main_verb(words, i, verbs)), None)
    if main is None or words[-1] == "," or words[0] in (",", "and"):
        return False
    subject, predicate = words[:main], words[main:]
    return not (
        _is_malformed(subject)
        or _misleads_later_verbs(subject, predicate, verbs, labels)
        or _runs_on(predicate, verbs)
        or _lacks_a_noun(words)
        or any(_dangles(*pair) for pair in pairwise([*words, "."]))
        or "".join(word for word in words if word in ("(", ")")).replace("()", "") != ""
    )


def _is_malformed(subject: Sequence[str]) -> bool:
    """As in "The pub, Aromi is", "The Mill it is" or "With a low rating is"."""
    commas = subject.count(",")
    if subject[0] == "with" and not commas:
        return True
    if subject[0] in ("the", "this", "its", VALUE, THE_VALUE, QUALITY):
        closes_aside = commas > 1 and subject[-1] == ","
        return subject[-1] in _SUBJECTS or (commas > 0 and not closes_aside)
    return commas > 1 and subject[-1] != ","  # an opening phrase may have one: "Near X, it is"


def _misleads_later_verbs(
    subject: Sequence[str],
    predicate: Sequence[str],
    verbs: Collection[str],
    labels: Collection[str],
) -> bool:
    """As in "Its rating is high and is near", or "There is a pub and has"."""
    is_about_a_field = subject[-1] in labels and {VALUE, THE_VALUE}.isdisjoint(subject)
    is_empty = subject[-1] == "there" and _RELATIVES.isdisjoint(predicate)
    has_more = any(a in ("and", ",") and b in verbs for a, b in pairwise(predicate))
    return has_more and (is_about_a_field or is_empty)


def _lacks_a_noun(words: Sequence[str]) -> bool:
    """As in "is a family friendly", or "is a highly rated"."""
    inside = False
    for before, word, after in zip(["", *words], words, [*words[1:], "."], strict=False):
        inside = (before == "is" and word in ARTICLES) or (inside and word not in _ENDS_OF_PHRASES)
        is_adjective = word == QUALITY or (word.endswith("ed") and before in (VALUE, QUALITY))
        if (
            inside
            and is_adjective
            and (after == "." or (word == QUALITY and after in _ENDS_OF_PHRASES))
        ):
            return True
    return False


def _runs_on(predicate: Sequence[str], verbs: Collection[str]) -> bool:
    """Whether a later verb lacks its joining word or its subject: "... food, it is near"."""
    joiner, since = "", [predicate[0]]
    for word in predicate[1:]:
        if word in _JOINERS:
            joiner, since = word, []
            continue
        if word in verbs and not (since and since[-1] in (*AUXILIARIES, "to")):
            has_subject = bool(since) and since[0] in _SUBJECT_OPENERS and joiner != ","
            if not joiner or (since and not has_subject and joiner not in _RELATIVES):
                return True
            joiner = ""
        since.append(word)
    return False


def _dangles(word: str, following: str) -> bool:
    if word in (VALUE, QUALITY):
        return following == THE_VALUE  # "the cheap The Mill"
    if word in ARTICLES:
        return following in (".", ",", ")", "and", "who", "that", "which", *ARTICLES, *_LINKS)
    if word in _LINKS and following in ("that", "and", *AUXILIARIES):
        return True
    return word in _UNFINISHED and following in (".", ",", ")")


def _is_main_verb(words: Sequence[str], place: int, verbs: Collection[str]) -> bool:
    earlier = words[:place]
    if words[place] not in verbs or not earlier or earlier[-1] in ("and", "to", *AUXILIARIES):
        return False
    clauses = sum(word in _RELATIVES for word in earlier)
    return clauses <= sum(word in verbs for word in earlier)


def is_muddled(text: str) -> bool:
    """Whether a finished text has neutral words that are sound, and yet make no sense together."""
    return _MUDDLES.search(text) is not None
