from collections import Counter

import pytest

from gentool.text.dates import reorder_date
from gentool.text.english import indefinite_article, name_words
from gentool.text.grammar import (
    QUALITY,
    THE_VALUE,
    VALUE,
    descriptions,
    find_verbs,
    is_muddled,
    is_sound,
)
from gentool.text.tokens import tokenize


@pytest.mark.parametrize(
    "phrase",
    """an Ethiopian, a Ukrainian, a European, an umbrella, a unique, an unimportant, an Uzbek,
    an hour, a house, an honest, a one-star, an onion, an 8, an 11, an 18000, a 110, a 1,
    an $80, an MBA, a USB, an X-ray, a NATO, an Éclair, a 東京""".split(","),  # noqa: SIM905
)
def test_a_or_an(phrase):
    article, word = phrase.split()
    assert indefinite_article(word) == article


def test_the_words_of_a_fields_name():
    assert name_words("familyFriendly") == name_words("family_friendly") == ["family", "friendly"]


def test_tokens_fold_their_spelling_and_keep_their_place():
    tokens = tokenize("Café’s isn’t £1,200.50--東京")
    assert tokens.words == ["cafe", "'s", "isn't", "£", "1200.5", "--", "東", "京"]
    assert tokens.surface(3, 5) == "£1,200.50"


@pytest.mark.parametrize("date", ["1930-01-02", "2 January 1930", "January 2, 1930"])
def test_dates_in_both_orders(date):
    assert reorder_date(date) == {"day first": "2 January 1930", "month first": "January 2, 1930"}
    assert reorder_date(f"{date} BC") == {}


@pytest.mark.parametrize(
    ("sentence", "sound"),
    [
        ("X is a X that serves X", True),
        ("near X , X is a X", True),
        ("the X , X , is near X", True),
        ("a X that serves X is X", True),
        ("its rating is X and it is near X", True),
        ("X ( born X ) is a X", True),
        ("a X called X", False),
        ("a X that serves X and is near X", False),
        ("the X , X is near X", False),
        ("X , is a X", False),
        ("X is a X , it is near X", False),
        ("its rating is X and is near X", False),
        ("the X T is a X", False),
        ("X ( born X is a X", False),
        ("X is a", False),
        ("X is located", False),
        ("there is a X called X and has a X", False),
        ("there is a X that is X and has a X", True),
        ("X is a Q X", True),
        ("X is a X based in X", True),
        ("X is a Q near X", False),
        ("X is a X rated", False),
        ("with a X rating is X", False),
        ("the X it is near X", False),
        ("X is a X in that serves X", False),
        ("X serves X it is near X", False),
        ("X is a X with X and a rating is X", False),
        ("X is a X , serves X and its rating is X", True),
    ],
)
def test_sound_sentences(sentence, sound):
    words = [
        {"X": VALUE, "T": THE_VALUE, "Q": QUALITY}.get(word, word) for word in sentence.split()
    ]
    assert is_sound(words, {"is", "has", "serves"}, {"rating"}) == sound


def test_verbs_are_found_after_pronouns_and_in_sentences_that_have_no_other():
    texts = [
        "it costs X",
        "you can buy it for X",
        "X makes the X",
        "join X as a X",
        "X is in inches",
    ]
    sentences = Counter({tuple(text.replace("X", VALUE).split()): 5 for text in texts})
    assert find_verbs(sentences) == {"costs", "can", "makes", "join", "is"}


@pytest.mark.parametrize(
    ("text", "muddled"),
    [
        ("_ is located in the place .", True),
        ("_ is in a place called _ .", False),
        ("It is called _ .", True),
        ("There is a _ . It is called _ .", False),
        ("It has a _ and are _ .", True),
        ("It has _ . They serve _ and are _ .", False),
    ],
)
def test_muddled_texts(text, muddled):
    assert is_muddled(text) == muddled


def test_descriptions_end_with_their_noun_phrase():
    words = tokenize("She is a former painter who sells art.").words
    assert list(descriptions(words)) == ["former", "painter"]
