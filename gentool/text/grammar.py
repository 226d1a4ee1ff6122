"""A few rules of English sentences, which catch the slips that writers of short copy make most.

They see a sentence as folded words, with `VALUE` for each value. They err towards refusing.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from gentool.text.english import ARTICLES

VALUE, THE_VALUE = "<value>", "<the value>"  # the second begins with its own "the"
AUXILIARIES = frozenset({"is", "are", "was", "were", "has", "have", "had", "can", "will", "'s"})
PREPOSITIONS = frozenset({"in", "on", "at", "by", "near", "to", "of", "from"})
_LINKS = (PREPOSITIONS - {"near"}) | {"with", "for"}
_SUBJECTS = frozenset({"it", "he", "she", "they", "you"})
_RELATIVES = frozenset({"that", "which", "who", "where", "whose", "while"})
_JOINERS = _RELATIVES | {"and", "but", ","}
_SUBJECT_OPENERS = _SUBJECTS | {"the", "its", "their", "his", "her", "there", VALUE, THE_VALUE}
_ENDS_OF_PHRASES = PREPOSITIONS | _RELATIVES | {".", "with", "for", "best", "known", "located"}
_NEVER_VERBS = frozenset({"also", "a", "an", "the", "and", "in", "at", "to", "as", "located", ","})


def find_verbs(words: Counter[str], pairs: Counter[tuple[str, str]]) -> set[str]:
    """The finite verbs of a corpus: the words that often follow "it", "she" and the like."""
    after_subject: Counter[str] = Counter()
    for (first, second), count in pairs.items():
        if first in _SUBJECTS or first in ("which", "who"):
            after_subject[second] += count
    verbs = {word for word, count in after_subject.items() if count >= max(2, 0.04 * words[word])}
    return (verbs | (AUXILIARIES & words.keys())) - _NEVER_VERBS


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


def is_sound(sentence: Sequence[str], verbs: Collection[str], labels: Collection[str]) -> bool:
    """`labels` are the words that name a field, such as "rating"."""
    words = [word for word in sentence if word != "also"]
    befores = ["", *words]
    main = next((i for i in range(len(words)) if _is_main_verb(words, i, verbs)), None)
    if main is None or words[-1] == "," or words[0] in (",", "and"):
        return False
    subject, rest = words[:main], list(zip(befores[main + 1 :], words[main + 1 :], strict=False))
    return not (
        _leaves_aside_open(subject)
        or any(_dangles(*pair) for pair in pairwise([*words, "."]))
        or "".join(word for word in words if word in ("(", ")")).replace("()", "") != ""
        or _runs_on(words[main + 1 :], words[main], verbs)
        # "Its rating is high and is near ..."
        or (
            _is_about_a_field(subject, labels)
            and any(before in ("and", ",") and word in verbs for before, word in rest)
        )
        # "the cheap The Mill"
        or (VALUE, THE_VALUE) in zip(befores, words, strict=False)
    )


def _runs_on(rest: Sequence[str], main: str, verbs: Collection[str]) -> bool:
    """Whether a later verb lacks its joining word or its subject: "... food, it is near"."""
    joiner, since = "", [main]
    for word in rest:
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
    if word in ARTICLES:
        return following in (".", ",", ")", "and", "who", "that", "which", *ARTICLES, *_LINKS)
    return word in ("and", "is", "was", "has", *_LINKS) and following in (".", ",", ")")


def _is_main_verb(words: Sequence[str], place: int, verbs: Collection[str]) -> bool:
    earlier = words[:place]
    if words[place] not in verbs or not earlier or earlier[-1] in ("and", "to", *AUXILIARIES):
        return False
    clauses = sum(word in _RELATIVES for word in earlier)
    return clauses <= sum(word in verbs for word in earlier)


def _leaves_aside_open(subject: Sequence[str]) -> bool:
    """As in "The pub, Aromi is". An opening phrase may have one comma: "Near X, it is"."""
    commas = subject.count(",")
    if subject[-1] == ",":
        return commas == 1 and not _opens_with_phrase(subject)
    return commas > 1 or (commas == 1 and not _opens_with_phrase(subject))


def _opens_with_phrase(subject: Sequence[str]) -> bool:
    return subject[0] not in ("the", "this", "its", VALUE, THE_VALUE)


def _is_about_a_field(subject: Sequence[str], labels: Collection[str]) -> bool:
    return subject[-1] in labels and VALUE not in subject and THE_VALUE not in subject
