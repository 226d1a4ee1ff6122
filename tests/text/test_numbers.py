import pytest

from gentool.text.numbers import find_numbers, numbers_in
from gentool.text.tokens import tokenize


def numbers(text, implied=False):
    tokens = tokenize(text)
    found = (number for number in find_numbers(tokens) if number.implied == implied)
    return [(tokens.surface(number.first, number.stop), number.value) for number in found]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0", "0"),
        ("100", "100"),
        ("1,200.50", "1200.5"),
        ("12.00", "12"),
        ("-5", "-5"),
        ("zero", "0"),
        ("Seventeen", "17"),
        ("forty-one", "41"),
        ("twenty one", "21"),
        ("a dozen", "12"),
        ("one hundred", "100"),
        ("a hundred and five", "105"),
        ("three hundred and twelve thousand nine hundred ninety - nine", "312999"),
    ],
)
def test_a_number_is_read_whole(text, value):
    assert numbers(f"It took {text} days") == numbers(text) == [(text, value)]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("7-11 and 3 - 4", ["7", "11", "3", "4"]),
        ("two three-pointers", ["2", "3"]),
        ("twenty and five", ["20", "5"]),
        ("a hundred and rising", ["100"]),
        ("a pair of steals and a trio of blocks", ["2", "3"]),
        ("-\n5", ["5"]),
    ],
)
def test_neighbours_stay_apart(text, values):
    assert [value for _, value in numbers(text)] == values


def test_words_that_only_sometimes_count_are_marked():
    text = "One of them had a steal and no fouls"
    assert numbers(text) == []
    assert numbers(text, implied=True) == [("One", "1"), ("a", "1"), ("no", "0")]


def test_the_numbers_of_a_value():
    assert (numbers_in("£20-25"), numbers_in("a pub")) == (("20", "25"), ())
