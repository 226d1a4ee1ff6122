"""`generate` with the bundled restaurant model, checked by rules that share nothing with it."""

import hashlib
import itertools
import random
import re

import pytest

from gentool.commands.generate import generate
from gentool.commands.info import list_templates
from gentool.records import GentoolError, OnError

VALUES = {
    "eatType": ["pub", "coffee shop", "restaurant"],
    "food": ["Chinese", "Italian", "Fast food"],
    "priceRange": ["cheap", "high", "£20-25", "more than £30"],
    "customer rating": ["low", "high", "3 out of 5"],
    "area": ["riverside", "city centre"],
    "familyFriendly": ["yes", "no"],
    "near": ["The Bakers", "Café Rouge"],
}
FULL = {"name": "Aromi"} | {field: values[0] for field, values in VALUES.items()}
SMALL = {"name": "Aromi", "eatType": "pub", "area": "riverside"}
TEMPLATES = {template["id"]: template for template in list_templates()}
LARGEST = max(TEMPLATES, key=lambda number: len(TEMPLATES[number]["fields"]))


def random_tables(count):
    rng = random.Random(0)
    for _ in range(count):
        fields = rng.sample(list(VALUES), rng.randint(1, len(VALUES)))
        yield {"name": rng.choice(["Aromi", "The Mill"])} | {
            f: rng.choice(VALUES[f]) for f in fields
        }


def write(table, **options):
    (record,) = generate([{"table": table}], **options)
    return record


def fields_said(record):
    return [segment["field"] for segment in record["segments"] if segment["field"]]


def assert_true(record):
    """Each field's tell-tale words are in the text just when the record claims to say it."""
    table, text = record["table"], record["output"].lower()
    said = {field: table[field] for field in fields_said(record)}
    assert sorted([*said, *record["omitted"]]) == sorted(table)
    assert "".join(segment["text"] for segment in record["segments"]) == record["output"]
    assert all(segment["text"].strip() for segment in record["segments"])
    for field in ("eatType", "food", "area", "near"):
        assert {v for v in VALUES[field] if v.lower() in text} == {said.get(field)} - {None}
    assert ("friendly" in text) == ("familyFriendly" in said)
    assert bool(re.search(r"\b(not|non)\b", text)) == (said.get("familyFriendly") == "no")
    assert bool(re.search(r"\brat(ing|ed)", text)) == ("customer rating" in said)
    assert bool(re.search("price|cheap|expensive|£", text)) == ("priceRange" in said)
    assert re.fullmatch(r"[A-Z£\d].*[^ ,]\.", record["output"])


def test_the_bundled_templates_keep_their_numbers():
    """Users' scripts name them, so a retrained bundle must not move them."""
    patterns = "\n".join(template["pattern"] for template in TEMPLATES.values())
    assert hashlib.sha256(patterns.encode()).hexdigest().startswith("11d5f119d975802f")


def test_its_own_choice_says_every_field_and_no_more():
    for record in generate({"table": table} for table in random_tables(300)):
        assert_true(record)
        assert (record["omitted"], record["template"]) == ([], None)


@pytest.mark.parametrize("complete", [False, True])
def test_every_template_is_true_of_every_table_and_keeps_its_order(complete):
    pairs = itertools.product(TEMPLATES, [FULL, *random_tables(9)])
    records = [{"table": table, "use_template": number} for number, table in pairs]
    assert len(records) == 1000
    for record in generate(records, complete=complete):
        assert_true(record)
        assert record["template"] == record["use_template"]
        shared = [f for f in TEMPLATES[record["template"]]["fields"] if f in record["table"]]
        said = fields_said(record)
        assert (
            (said[: len(shared)], record["omitted"]) == (shared, []) if complete else said == shared
        )


def test_a_template_gives_its_own_wording_where_it_fits():
    pattern = (
        "Near {near} is a {food} {eatType} called {name}. It is {familyFriendly=kid friendly}."
    )
    (record,) = generate([{"table": FULL | {"food": "Italian"}, "use_template": pattern}])
    assert record["output"] == "Near The Bakers is an Italian pub called Aromi. It is kid friendly."
    assert record["omitted"] == ["area", "customer rating", "priceRange"]


def test_clauses_for_absent_fields_go():
    pattern = "{name} is a {food} {eatType} near {near}. Its customer rating is {customer rating}."
    (record,) = generate([{"table": SMALL, "use_template": pattern}])
    assert (record["output"], record["omitted"]) == ("Aromi is a pub.", ["area"])


def test_wording_gives_way_to_the_value():
    pattern = "{name} has a customer rating of {customer rating}."
    tables = [{"name": "Aromi", "customer rating": rating} for rating in ("3 out of 5", "low")]
    graded, vague = generate({"table": table, "use_template": pattern} for table in tables)
    assert graded["output"] == "Aromi has a customer rating of 3 out of 5."
    assert "of low" not in vague["output"]


def test_unpinned_claims_in_a_pattern_are_left_out_and_pinned_phrases_kept():
    loose = "{name} is a lovely {eatType} with free parking near {near}."
    pinned = "{name} is a [honest] {eatType} in the {area}[, a short walk from] {near}."
    table = {"name": "Aromi", "eatType": "pub", "near": "The Bakers"}
    records = [(table, loose), (table | SMALL, pinned), (table, pinned), (SMALL, pinned)]
    outputs = [r["output"] for r in generate({"table": t, "use_template": p} for t, p in records)]
    assert not re.search("lovely|free|parking", outputs[0])
    assert outputs[1] == "Aromi is an honest pub in the riverside, a short walk from The Bakers."
    assert outputs[2] == "Aromi is an honest pub, a short walk from The Bakers."
    assert "honest pub" in outputs[3]
    assert "walk" not in outputs[3]


def test_words_left_out_of_a_pattern_are_named(caplog):
    write(SMALL, templates=[{"id": 1, "pattern": "{name} is a cosy {eatType}."}])
    assert "some words of the templates (cosy)" in caplog.text


def test_a_word_that_the_value_ends_with_is_not_said_twice():
    record = {"name": "Aromi", "food": "soul food", "use_template": "{name} serves {food} food."}
    assert next(generate([record]))["output"] == "Aromi serves soul food."


def test_a_lone_name_gets_a_sensible_sentence_under_every_template():
    for record in generate({"name": "Aromi", "use_template": number} for number in TEMPLATES):
        assert not re.search("located|^It", record["output"])


def test_a_template_with_none_of_the_fields_can_still_be_completed():
    (record,) = generate([{"table": SMALL, "use_template": "Near {near}."}], complete=True)
    assert_true(record)
    assert record["omitted"] == []


def test_a_false_pin_is_an_error_and_not_a_sentence():
    record = {"table": SMALL, "use_template": "{name} is a [cheap] {eatType}."}
    with pytest.raises(GentoolError, match="checks of facts"):
        list(generate([record]))


@pytest.mark.parametrize(
    "name",
    [
        "Café Zoë",
        "東京",
        "eBay",
        "The Very Old Inn at the End of Everything",
        "Raja Indian Cuisine",
        "Cheap & Cheerful Pub Co.",
        "{name} [x] \\1",
    ],
)
def test_names_come_out_whole(name):
    table = FULL | {"name": name, "food": "Indian"}
    for record in generate({"table": table, "use_template": n} for n in (None, 1, 17, LARGEST)):
        assert name in record["output"]
        assert ".." not in record["output"]


@pytest.mark.parametrize(
    ("food", "phrase"),
    [("Ethiopian", "an Ethiopian pub"), ("Ukrainian", "a Ukrainian pub"), ("Thai", "a Thai pub")],
)
def test_new_values_get_the_right_article(food, phrase):
    table = {"name": "Aromi", "eatType": "pub", "food": food}
    (record,) = generate([{"table": table, "use_template": "{name} is a {food} {eatType}."}])
    assert record["output"] == f"Aromi is {phrase}."


def test_new_numbers_and_lists_are_copied():
    table = {"name": "A", "priceRange": "$12.50", "customer rating": "2 out of 5"}
    text = write(table | {"food": ["Thai", "Greek", "Irish"]})["output"]
    assert all(value in text for value in ("$12.50", "2 out of 5", "Thai, Greek and Irish"))


def test_one_value_in_two_fields_is_said_for_each():
    record = write({"name": "Aromi", "priceRange": "high", "customer rating": "high"})
    assert_true(record)
    assert sorted(fields_said(record)) == ["customer rating", "name", "priceRange"]


def test_spellings_of_a_table_give_one_text():
    plain = {"name": "Aromi", "eatType": "pub", "familyFriendly": "no"}
    other = {"family_friendly": False, "Eat Type": "PUB", "NAME": "Aromi", "near": None, "id": 4}
    records = generate([other, plain | {"familyFriendly": "N"}, plain | {"familyFriendly": 0}])
    assert [record["output"] for record in records] == [write(plain)["output"]] * 3


def test_what_the_model_cannot_say_is_listed(caplog):
    record = write(SMALL | {"wifi": "yes", "familyFriendly": "sometimes"})
    assert record["omitted"] == ["wifi", "familyFriendly"]
    assert "1 text left fields unsaid" in caplog.text


def test_an_output_does_not_depend_on_its_batch():
    long_name = {"table": FULL | {"name": "very " * 300}}
    records = [{"table": t, "use_template": n % 5 or None} for n, t in enumerate(random_tables(60))]
    crowd = list(generate([long_name, *reversed(records * 50)]))
    for record, in_crowd in zip(records[:25], reversed(crowd), strict=False):
        assert list(generate([record])) == [in_crowd]


def test_a_records_own_template_overrides_the_option():
    records = generate([{"table": FULL, "use_template": 2}, {"table": FULL}], template=LARGEST)
    assert [record["template"] for record in records] == [2, LARGEST]


def test_the_best_of_a_set_omits_least_and_obeys_deleted_lines():
    record = write(FULL, templates=TEMPLATES.values())
    assert record["omitted"] == []
    rest = [template for n, template in TEMPLATES.items() if n != record["template"]]
    assert write(FULL, templates=rest)["template"] != record["template"]


def test_following_states_gives_the_templates_states():
    records = [{"table": FULL, "use_template": number} for number in TEMPLATES]
    exact = [record for record in generate(records, follow="states") if not record["bent"]]
    assert len(exact) > 50
    for record in exact:
        states = iter(TEMPLATES[record["template"]]["states"])
        # An article may be left unwritten before a name that has its own.
        assert all(segment["state"] in states for segment in record["segments"])
        assert fields_said(record) == TEMPLATES[record["template"]]["fields"]
    assert write(SMALL, template=LARGEST, follow="states")["bent"]


def test_like_takes_the_template_from_an_example():
    table = {"name": "Zoë's", "eatType": "coffee shop", "area": "city centre"}
    record = write(table, like="In the city centre is a pub called Aromi.")
    assert record["output"] == "In the city centre is a coffee shop called Zoë's."


def test_n_best_gives_different_texts_from_different_templates():
    record = write(FULL, n_best=5)
    assert record["alternatives"][0]["output"] == record["output"] == write(FULL)["output"]
    for key in ("output", "template"):
        assert len({alternative[key] for alternative in record["alternatives"]}) == 5


def test_vary_spreads_tables_and_repeats_in_any_order():
    records = [{"table": SMALL | {"name": f"Inn {n}"}} for n in range(60)]
    varied = list(generate(records, vary=True))
    assert len({record["template"] for record in varied}) > 10
    assert not any(record["omitted"] for record in varied)
    assert list(generate(reversed(records), vary=True)) == varied[::-1]
    assert list(generate(records, vary=True, seed=1)) != varied


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (
            {"brand": "Acme", "size": 9, "name": "Runner"},
            "never learned brand, size.*eatType.*--model",
        ),
        ({"table": {"name": None}}, "the table is empty"),
        ({"table": "a pub"}, "not a table"),
        ({"table": SMALL, "use_template": 101}, "no template 101.* 1 to 100"),
        ({"table": SMALL, "use_template": [1]}, "'use_template' is malformed"),
        ({"table": SMALL, "use_template": "{name is"}, "stray '{' at character 1"),
        ({"table": SMALL, "use_template": "a pub"}, "has no field"),
        ({"table": SMALL, "use_template": "{name} is a {eatTyp}."}, "no field {eatTyp}.*{eatType}"),
        ({"table": [["Aromi", "food", "Thai"], ["Zizzi", "food", "Lao"]]}, "an object of fields"),
        ({"table": SMALL, "use_template": "Near {near}."}, "no place for any"),
    ],
)
def test_a_bad_record_fails_alone(record, message):
    results = list(
        generate([{"table": SMALL}, record, {"table": FULL}], on_error=OnError(keep=True))
    )
    assert ["output" in result for result in results] == [True, False, True]
    assert re.search(f"record 2: .*{message}", results[1]["error"])
