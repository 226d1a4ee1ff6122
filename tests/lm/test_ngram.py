import math

import pytest

from gentool.commands.train_ngram import train_ngram
from gentool.commands.translate import translate
from gentool.lm.ngram_words import Slots
from gentool.records import GentoolError, parse_table
from gentool.training.budget import Budget

PEOPLE = [
    {"name": name, "born": year, "job": job, "target": f"{name} (born {year}) is a {job}."}
    for name, year, job in [
        ("Ada Byron", 1815, "poet"),
        ("Alan Turing", 1912, "runner"),
        ("John von Neumann", 1903, "chemist"),
        ("Mary Allen Wilkes", 1937, "lawyer"),
    ]
] + [{"name": "Grace Hopper", "job": "sailor", "target": "Grace Hopper is a sailor."}] * 2


@pytest.fixture(scope="module")
def lives(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ngram") / "lives"
    train_ngram(PEOPLE, folder, order=3)
    return folder


def outputs(records, model, **options):
    return [record["output"] for record in translate(records, model, **options)]


def test_a_word_takes_the_field_with_the_longest_run():
    table = parse_table({"town": "York", "club": "the New York Owls", "note": "of the"})
    tokens = [token for token, _ in Slots(table).split("One of the New York Owls, in york")]
    assert tokens == [
        " One",
        " of",
        " club:1",
        " club:2",
        " club:3",
        " club:4.",
        ",",
        " in",
        " town:1.",
    ]


def test_new_values_come_out_whole_and_absent_fields_are_never_used(lives):
    tables = [
        {"name": "Émilie du Châtelet", "born": 1706, "job": "physicist"},
        {"name": "Edsger Dijkstra", "job": "teacher"},
    ]
    assert outputs(tables, lives) == [
        "Émilie du Châtelet (born 1706) is a physicist.",
        "Edsger Dijkstra is a teacher.",
    ]


def test_a_value_in_a_hyphens_place_is_not_run_into_the_word_before(tmp_path):
    train_ngram([{"name": "Li-Na", "target": "Li-Na sang."}], tmp_path / "m")
    assert outputs([{"name": "Ann of Ely"}, {"name": "Jo-Ann"}], tmp_path / "m") == [
        "Ann of Ely sang.",
        "Jo-Ann sang.",
    ]


def test_a_prefix_keeps_words_that_the_model_lacks(lives):
    (output,) = outputs([{"name": "Kay Li", "job": "cook", "prefix": "Today, Kay Li"}], lives)
    assert output == "Today, Kay Li is a cook."


def test_the_likelihood_of_a_text_is_the_one_worked_out_by_hand(tmp_path):
    """As in test_kneser_ney.py, where the unseen token is this model's unknown word."""
    texts = [{"text": text} for text in ("a b", "a c", "b")]
    train_ngram(texts, tmp_path / "m", order=2, discount=0.5)
    (record,) = translate([{"target": "a b"}], tmp_path / "m", score_target=True)
    assert record["log_likelihood"] == pytest.approx(math.log(11 / 20 * 49 / 120 * 199 / 240), 1e-3)
    assert outputs([{"text": "a"}], tmp_path / "m", length_penalty=0) == [" b"]


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        ([{"table": [["Ada", "born", 1815]], "target": "Ada"}], {}, "train planner"),
        ([{"text": " "}], {}, "every text is empty"),
        ([{"text": "a"}], {"discount": 2}, "--discount"),
        ([{"text": "a"}], {"budget": Budget(steps=5)}, "one pass"),
    ],
)
def test_training_refuses_what_it_cannot_count(tmp_path, records, options, message):
    with pytest.raises(GentoolError, match=message):
        train_ngram(records, tmp_path / "m", **options)


def test_a_table_of_other_fields_is_refused(lives):
    with pytest.raises(GentoolError, match="--model"):
        outputs([{"colour": "red"}], lives)


def test_sample_draws_from_it(gentool, lives):
    done = gentool(
        "sample",
        "--model",
        lives,
        "--top-k",
        1,
        stdin=[{"name": "Kay Li", "born": 1950, "job": "cook"}],
    )
    assert done.records[0]["output"].startswith("Kay Li ")
