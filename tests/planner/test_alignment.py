"""The parts that turn tables and texts into lessons, each against a case worked out by hand."""

import numpy as np
import pytest
import torch

from gentool.planner.alignment import Document, Sentence
from gentool.planner.habits import Habits, learn_habits
from gentool.planner.plainness import Plainness
from gentool.planner.sheet import Schema, Sheet, amount
from gentool.planner.tokens import OWN_NAME, UNSUPPORTED, Token, is_sound, spell_name
from gentool.records import Cell, parse_table


def sheet_of(cities=("Ely", "York")):
    rows = {
        "Otters": {"city": cities[0], "score": 90, "wins": 3},
        "Owls": {"city": cities[1], "score": 88, "wins": 3},
        "Ann Lee": {"city": cities[0], "surname": "Lee", "points": 20, "post": "wing"},
        "Bo Lee": {"city": cities[0], "surname": "Lee", "points": 9},
        "Cy York": {"city": cities[0], "surname": "York", "points": 4},
        "Di Orr": {"city": cities[1], "surname": "Orr", "points": 20},
    }
    table = parse_table([[e, f, value] for e, row in rows.items() for f, value in row.items()])
    return Sheet(table, Schema.learn([table]))


def test_an_entity_belongs_to_the_one_of_another_kind_that_shares_its_text():
    heads = {"Ann Lee": "Otters", "Bo Lee": "Otters", "Cy York": "Otters", "Di Orr": "Owls"}
    assert sheet_of().heads == heads


def test_a_link_that_fits_two_heads_is_none():
    assert sheet_of(("Ely", "Ely")).heads == {}


def test_values_are_ranked_among_all_within_the_group_and_among_their_like():
    traits = sheet_of().traits
    ann, bo = traits["Ann Lee"]["points"], traits["Bo Lee"]["points"]
    assert (ann.rank, ann.rank_in_group, ann.size) == ("joint first", "first", "10 or more")
    assert (bo.rank, bo.rank_in_group, bo.tops_group, bo.tops_its_like) == (
        "third",
        "second",
        "no",
        "yes",
    )
    assert (traits["Owls"]["score"].gap, traits["Owls"]["wins"].gap) == ("slightly less", "equal")


def test_a_short_name_is_used_only_if_it_means_one_entity():
    sheet = sheet_of()
    assert spell_name(sheet, "Di Orr", "surname") == "Orr"
    assert spell_name(sheet, "Owls", f"city {OWN_NAME}") == "York Owls"
    assert spell_name(sheet, "Ann Lee", "surname") is None
    assert spell_name(sheet, "Owls", "city") is None
    assert spell_name(sheet, "Di Orr", "city") is None


@pytest.mark.parametrize(
    ("value", "number"),
    [
        ("$1,200.50", 1200.5),
        ("-3", -3),
        ("12 kg", 12),
        ("76ers", None),
        ("1.2.3", None),
        ("A4", None),
    ],
)
def test_amounts(value, number):
    assert amount(value) == number


def test_a_value_is_bound_to_an_owner_who_has_been_named():
    cells = [Cell("Otters", "score", ("90",)), Cell("Owls", "score", ("88",))]
    first, second, value = Token("name", role=0), Token("name", role=1), Token("value", "score")
    assert is_sound(cells, [first, second, value, value])
    assert is_sound(cells, [first, value, second, value, first])
    assert not is_sound(cells, [second, first, value, value])
    assert not is_sound(cells, [first, value, value, second])
    assert not is_sound(cells, [first, second, value, value, UNSUPPORTED])


def test_plain_sentences_share_their_wording_and_speak_of_no_other_time():
    def sentence(field, words):
        tokens = [Token("name"), Token("value", field), *(Token("word", w) for w in words.split())]
        return Sentence([Cell("Ann", field, ("3",))], tokens)

    kinds = {
        ("points", "points"): (9, True),
        ("points", "points despite flu"): (2, False),
        ("points", "points again"): (4, False),
        ("before", "points last year"): (4, True),
    }
    document = Document(
        None, [sentence(*k) for k, (times, _) in kinds.items() for _ in range(times)]
    )
    marked = [each.plain for each in Plainness([document]).mark(document).sentences]
    assert marked == [plain for times, plain in kinds.values() for _ in range(times)]


def test_a_phrase_earns_the_chance_that_a_text_uses_it_once_more():
    texts = [[[1, 2]], [[1, 2], [1, 2, 3]], [[1, 2], [1, 2], [1, 2]], [[1, 9, 2]]] * 2
    counts = learn_habits(texts, ignored=9)
    habits = Habits(*map(torch.from_numpy, counts.values()), tokens=10)
    _, _, pair = habits.phrases_in(torch.tensor([[1, 2]]))[0]
    used = habits.unused(4)
    used[:, pair] = torch.arange(4)
    np.testing.assert_allclose(habits.rewards(used)[:, pair], [3 / 4, 2 / 4, 1 / 4, 0])
    assert habits.phrases_in(torch.tensor([[3]])).item() == habits.rare
