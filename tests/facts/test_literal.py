import pytest

from gentool.facts.literal import LiteralChecker
from gentool.facts.report import Case
from gentool.records import parse_table

SHOE = {"name": "Trail Fox", "price": "$12.50", "sizes": [40, 41], "colour": "red"}


def check(table, text):
    (report,) = LiteralChecker().check([Case(parse_table(table), text)])
    return report.to_json()


def test_true_names_and_numbers_are_traced_to_their_cells():
    result = check(SHOE, "Try the Trail Fox in size forty-one, for $12.5.")
    assert [(fact["field"], fact["supported"]) for fact in result["facts"]] == [
        ("name", True),
        ("sizes", True),
        ("price", True),
    ]
    assert (result["unverified"], result["omitted"], result["unchecked"]) == ([], [], ["colour"])


def test_invented_names_and_numbers_are_false_facts():
    text = "😀 The Trail Wolf,\n\nby Acme, costs $13.50."
    result = check(SHOE, text)
    assert [span["text"] for span in result["unverified"]] == ["Trail Wolf", "Acme", "13.50"]
    assert all(text[s["start"] : s["end"]] == s["text"] for s in result["unverified"])
    assert [fact["supported"] for fact in result["facts"]] == [False] * 3
    assert result["omitted"] == ["name", "price", "sizes"]


@pytest.mark.parametrize("name", ["Café Zoë", "東京", "Route 66", "The One And Only Pub of Ely"])
def test_an_odd_name_is_one_fact(name):
    (fact,) = check({"name": name}, f"We like {name}.")["facts"]
    assert (fact["value"], fact["supported"]) == (name, True)


def test_a_number_must_belong_to_an_entity_that_the_text_names():
    table = [["Ann Lee", "goals", 2], ["Bo Ray", "goals", 3], ["Cy Orr", "goals", 2]]
    facts = check(table, "Lee scored three, Orr two.")["facts"]
    assert [(f["entity"], f["supported"]) for f in facts] == [(None, False), ("Cy Orr", True)]
