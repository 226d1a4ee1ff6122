"""Tasks with one right answer, which a sound model must learn."""

import random

import pytest

from gentool.commands.info import info
from gentool.commands.translate import translate
from gentool.records import GentoolError, RecordError

COLOURS = ["red", "blue", "green", "pink", "grey", "black"]


def accuracy(records, model, **options):
    results = list(translate(records, model, **options))
    return sum(each["output"] == each["target"] for each in results) / len(results)


def lists(order, count=2100):
    chance = random.Random(0)
    said = [chance.sample(COLOURS, chance.randint(2, 4)) for _ in range(count)]
    return [{"text": " ".join(words), "target": " ".join(order(words))} for words in said]


@pytest.mark.parametrize("order", [list, sorted], ids=["copy", "sort"])
@pytest.mark.parametrize("arch", ["transformer", "attention", "rnn", "window"])
def test_each_architecture_learns_without_a_copy_mechanism(train, arch, order):
    records = lists(order)
    assert accuracy(records[:100], train(records[100:], 200, arch=arch, copy=False)) >= 0.95


@pytest.mark.parametrize("arch", ["transformer", "attention"])
def test_unseen_names_are_copied_exactly_with_coverage(train, arch):
    chance = random.Random(0)
    names = [first + last for first in ("Al", "Bo", "Cy", "Di") for last in ("na", "b", "ric")]

    def greeting(one, other):
        return {"text": f"{one} met {other} and {one}", "target": f"{other} saw {one}."}

    model = train(
        [greeting(*chance.sample(names, 2)) for _ in range(600)], 120, arch=arch, coverage=True
    )
    assert info(model)["architecture"]["copy"] is True
    unseen = [greeting("Zoë", "McÖrtel"), greeting("McÖrtel", "Zoë"), greeting("Иван", "Alna")]
    assert accuracy(unseen, model) == 1


@pytest.fixture(scope="module")
def shops(train):
    """Each table has two references, in two styles."""
    chance, records = random.Random(0), []
    for _ in range(300):
        name, is_open = chance.choice(["The Mill", "Aromi", "Blue Spice"]), chance.random() < 0.5
        state = "open" if is_open else "shut"
        targets = [f"{name} is {state}.", f"Today you will find {name} {state}!"]
        records.append({"name": name, "is open": is_open, "target": targets})
    return train(records, 120, experts=2)


def test_experts_share_the_examples_and_differ_in_style(shops):
    assert min(info(shops)["training"]["expert_shares"]) >= 0.1
    table = {"Is_Open": False, "name": "Café Zoë & the Mill"}
    outputs = {next(translate([table], shops, expert=number))["output"] for number in (1, 2)}
    name = table["name"]
    assert outputs == {f"{name} is shut.", f"Today you will find {name} shut!"}
    with pytest.raises(GentoolError, match="no expert 3; give --expert 1 to 2"):
        next(translate([table], shops, expert=3))


def test_fields_that_were_never_learned_are_named(shops):
    table = {"name": "Aromi", "is open": True, "owner": "Al"}
    (result,) = translate([table], shops)
    assert (result["table"], result["omitted"]) == (table, ["owner"])
    with pytest.raises(RecordError, match=r"never learned.*--model"):
        next(translate([{"name": "Aromi", "age": 3, "owner": "Al"}], shops))


def test_a_question_is_answered_from_its_context(train):
    def ask(*colours):
        context = "The hat is {} and the car is {}".format(*colours)
        return [
            {"question": f"What is the {thing}?", "context": context, "target": [colour]}
            for thing, colour in zip(("hat", "car"), colours, strict=True)
        ]

    records = [each for one in COLOURS for other in COLOURS for each in ask(one, other)]
    (hat, car) = translate(ask("pink", "grey"), train(records * 10, 200))
    assert (hat["output"], car["output"]) == ("pink", "grey")


def test_a_summariser_reads_all_of_a_long_text_or_says_that_it_did_not(train):
    def story(colour):
        return f"The day was long and dull. The sky was {colour}. Nobody said a word of it."

    model = train([{"text": story(each), "target": each} for each in COLOURS] * 20, 60)
    record = {"text": " ".join(map(story, ["red", "pink"] * 15))}
    (whole,), (cut,) = translate([record], model), translate([record], model, truncate=True)
    assert len(whole["output"].split()) >= whole["windows"] >= 15 and "truncated" not in whole
    assert cut["truncated"] is True and "windows" not in cut


def test_fine_tuning_starts_from_the_model(train, de_en, counting):
    shouted = [each | {"target": each["target"].replace(".", " five.")} for each in counting]
    assert accuracy(shouted[:50], train(shouted, 60, init=de_en, learning_rate=0.01)) >= 0.9
    assert accuracy(shouted[:50], train(shouted, 10)) < 0.5
    with pytest.raises(GentoolError, match="leave out --width"):
        train(shouted, 1, init=de_en, width=64)


@pytest.mark.gpu
@pytest.mark.parametrize("arch", ["transformer", "attention", "rnn", "window"])
def test_training_and_searching_on_a_gpu(train, arch):
    records = lists(sorted)
    model = train(records[100:], 200, arch=arch, copy=True, coverage=True, experts=2)
    assert accuracy(records[:100], model, coverage_penalty=0.01, block_ngrams=2) >= 0.9
