import pytest

from gentool.text.names import Roster, is_surely_a_name
from gentool.text.tokens import tokenize

NAMES = ["JJ Redick", "Louis Williams", "Marcus Morris", "Markieff Morris", "76ers", "Heat"]


def names(text, known=NAMES, **options):
    tokens = tokenize(text)
    found = Roster(known, {"76ers": ["sixers"]}, **options).find(tokens)
    return [
        (tokens.surface(n.first, n.stop), n.known) for n in found if is_surely_a_name(tokens, n)
    ]


@pytest.mark.parametrize(
    ("said", "known"),
    [
        ("Redick", "JJ Redick"),
        ("J.J. Redick", "JJ Redick"),
        ("Lou Williams", "Louis Williams"),
        ("L. Williams", "Louis Williams"),
        ("LW", "Louis Williams"),
        ("Markieff", "Markieff Morris"),
        ("Sixers", "76ers"),
        ("76ers", "76ers"),
        ("Deron Williams", None),
        ("Lance Williams", None),
        ("Louis Redick", None),
        ("Karl-Anthony O'Quinn", None),
    ],
)
def test_who_is_meant(said, known):
    assert names(f"Fans cheered as {said} won.") == [(said, known)]


def test_a_shared_surname_means_whoever_was_named_last():
    found = names("Markieff Morris won, and Morris left. Marcus Morris lost, so Morris wept.")
    assert [known for _, known in found] == ["Markieff Morris"] * 2 + ["Marcus Morris"] * 2


def test_a_name_needs_its_capital_unless_the_text_has_none():
    assert names("The heat was on.") == []
    assert names("redick beat the heat") == [("redick", "JJ Redick"), ("heat", "Heat")]


def test_only_a_lenient_roster_forgives_and_adopts():
    text = "The Miami Heat beat Marcus Moris, so Miami won."
    assert [known for _, known in names(text, lenient=True)] == ["Heat", "Marcus Morris", "Heat"]
    assert [known for _, known in names(text)] == [None, "Heat", None, None]


def test_the_first_word_of_a_sentence_is_seldom_a_name():
    assert names("Located here. Parking is free. Zizzi is a pub.") == [("Zizzi", None)]
