"""The flat reader on real, noisy pairs: a quarter of the E2E training set."""

import pytest

from gentool.commands.pairs import pairs_of
from gentool.commands.preprocess import preprocess
from gentool.facts.check import index_cells, judge
from gentool.facts.flat.training import train_flat_reader
from gentool.records import parse_table
from gentool.training.budget import Budget


def read_pairs(path):
    return [pair for record in preprocess("e2e", [path]) for pair in pairs_of(record)]


@pytest.fixture(scope="module")
def reader(data):
    return train_flat_reader(read_pairs(data / "e2e/trainset.csv.gz")[::4], [], Budget(), 0)[0]


def test_it_agrees_with_tables_that_others_corrected(reader, data):
    tables, texts = zip(*read_pairs(data / "e2e/cleaned/dev.csv.gz"), strict=True)
    readings = reader.read(texts, [reader.names(table) for table in tables])
    verdicts = [judge(reader, index_cells(t), f) for t, f in zip(tables, readings, strict=True)]
    right = sum(len({v.claim for v in each if v.support}) for each in verdicts)
    read = sum(len({v.claim for v in each}) for each in verdicts)
    held = sum(len(cell.items) for table in tables for cell in table)
    assert 2 * right / (read + held) > 0.96


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Aromi has a low price range.", [("priceRange", "low")]),
        ("Aromi has a low customer rating.", [("customer rating", "low")]),
        ("Aromi is not family-friendly.", [("familyFriendly", "not family-friendly")]),
        ("Aromi is rated 2 out of 5.", [("customer rating", "2 out of 5")]),
        ("Aromi serves Ethiopian food.", [("food", "Ethiopian")]),
        ("Aromi is under new management, and is not shut.", []),
        ("Nestled near Zed is Aromi.", [("near", "Zed")]),
    ],
)
def test_each_value_has_its_field_and_no_more_words_than_state_it(reader, text, expected):
    (facts,) = reader.read([text], [["Aromi"]])
    said = [(fact.field, text[fact.start : fact.end]) for fact in facts]
    assert sorted(said) == sorted([("name", "Aromi"), *expected])


@pytest.mark.parametrize(
    ("text", "supported"),
    [("is not cheap", False), ("isn't a pub", False), ("is not in the city centre", True)],
)
def test_a_denied_value_is_true_of_any_other(reader, text, supported):
    table = parse_table({"priceRange": "cheap", "eatType": "pub", "area": "riverside"})
    (facts,) = reader.read([f"It {text}."], [[]])
    assert [bool(v.support) for v in judge(reader, index_cells(table), facts)] == [supported]
