"""A reader is trained on made-up match reports, so the true facts of each text are known."""

import json
import random

import pytest
import torch

from gentool.commands.eval_extractive import Evaluation, eval_extractive
from gentool.facts.cells.reader import CellReader
from gentool.facts.cells.training import train_cell_reader
from gentool.facts.readers import train_reader
from gentool.nn.hardware import chosen
from gentool.records import GentoolError, parse_table
from gentool.storage import open_model
from gentool.training.budget import Budget

CITIES = {"76ers": "Philadelphia", "Otters": "Ely", "Comets": "New Leeds", "Owls": "York"}
GIVEN = ["Ann", "Bo", "Cyrus", "Dana", "Eli", "Faye", "Gus", "Hal"]
SURNAMES = ["Lee", "Ray", "Orr", "Diaz", "Kemp", "Shaw", "Tran", "Wolfe", "Moss", "Pike"]
TOWNS = ["Bath", "Hull", "Stoke Row", "Derby", "Ayr", "Port Ellen"]
WORDS = ["no", "a", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
STATS = ["points", "assists", "steals"]


def match_report(draw):
    teams = draw.sample(sorted(CITIES), 2)
    players = list(map(" ".join, zip(draw.sample(GIVEN, 4), draw.sample(SURNAMES, 4), strict=True)))
    cells = {(team, "score"): draw.randrange(60, 130) for team in teams}
    for player in players:
        cells |= {(player, stat): draw.randrange(12) for stat in (*STATS, "fouls")}
        cells[player, "born"] = draw.choice(TOWNS)

    def team(name):
        return "Sixers" if name == "76ers" and draw.random() < 0.5 else name

    def stat(player, field):
        count = cells[player, field]
        if count == 2 and draw.random() < 0.5:
            return f"a pair of {field}"
        said = WORDS[count] if count < 10 and draw.random() < 0.6 else count
        return f"{said} {field[:-1] if count == 1 else field}"

    won, lost = teams
    high, low = cells[won, "score"], cells[lost, "score"]
    sentences = [
        f"The {CITIES[won]} {won} beat the {team(lost)} {high}-{low}.",
        f"{CITIES[won]} scored {high} in all.",
        "It was a 5 star day.",
    ]
    for player in players[:3]:
        name = draw.choice([player, player.split()[1]])
        first, second, third = (stat(player, field) for field in draw.sample(STATS, 3))
        sentences.append(
            draw.choice(
                [
                    f"The {team(draw.choice(teams))}' {name} had {first} and {second}.",
                    f"{name} had {first} in a fine game. She added {third}.",
                    f"{name}, born in {cells[player, 'born']}, had {first}.",
                    f"{name} is averaging {draw.randrange(12)} {draw.choice(STATS)} this year.",
                ]
            )
        )
    draw.shuffle(sentences)
    return parse_table([[*place, value] for place, value in cells.items()]), " ".join(sentences)


PAIRS = [match_report(random.Random(seed)) for seed in range(600)]
TABLE = [
    ["76ers", "score", 101],
    ["Foxes", "score", 2500],
    ["JJ Redick", "points", 20],
    ["JJ Redick", "assists", 5],
    ["JJ Redick", "steals", 2],
    ["JJ Redick", "fouls", 1],
    ["Zoë Quill", "points", 7],
    ["Zoë Quill", "born", "Oslo"],
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("cells")
    reader, record = train_reader(PAIRS, PAIRS[:10], Budget(steps=200), seed=0)
    reader.save(path, record)
    return path


@pytest.fixture(scope="module")
def reader(model):
    return CellReader.load(open_model(model, "facts"))


def check(model, text, table=TABLE):
    (record,) = Evaluation(model).annotate([{"table": table, "output": text}])
    return record


def facts(record):
    return [(f["entity"], f["field"], f["value"], f["supported"]) for f in record["facts"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The Sixers' JJ Redick had five assists and a pair of steals",
            [("JJ Redick", "assists", "5", True), ("JJ Redick", "steals", "2", True)],
        ),
        (
            "The Oban Foxes beat the Sixers 2,500-99. Oban scored 2500 in all.",
            [
                ("Foxes", "score", "2500", True),
                ("76ers", "score", "99", False),
                ("Foxes", "score", "2500", True),
            ],
        ),
        (
            "Redick had 20 points in a fine game. She added a steal.",
            [("JJ Redick", "points", "20", True), ("JJ Redick", "steals", "1", False)],
        ),
        (
            "Quill, born in Oslo, had 20 points.",
            [("Zoë Quill", "born", "Oslo", True), ("Zoë Quill", "points", "20", False)],
        ),
        (
            "Max Nobody had 20 points in a fine game.",
            [("Max Nobody", "points", "20", False)],
        ),
    ],
)
def test_facts_about_names_and_numbers_that_training_never_had(model, text, expected):
    assert facts(check(model, text)) == expected


def test_a_false_fact_has_its_span_and_what_the_table_says(model):
    text = "😀\n\nRedick had nine assists in a fine game."
    (fact,) = check(model, text)["facts"]
    assert (text[fact["start"] : fact["end"]], fact["expected"]) == ("nine", "5")


def test_facts_that_fit_another_entity_point_to_it(model):
    text = "Quill had seven points in a fine game. Quill had five assists and {} steals."
    right, wrong = (check(model, text.format(count))["facts"] for count in ("two", "six"))
    assert [fact.get("true_of") for fact in right] == [None, "JJ Redick", "JJ Redick"]
    assert [fact.get("true_of") for fact in wrong] == [None] * 3


def test_a_number_that_never_varies_is_no_claim(model):
    record = check(model, "It was a 5 star day. It was a 4 star day.")
    assert [span["text"] for span in record["unverified"]] == ["4"]


def test_the_reading_depends_on_no_value_in_the_table_or_the_text(model):
    def reading(text, table):
        return [(f["entity"], f["field"], f["start"]) for f in check(model, text, table)["facts"]]

    text = "Redick had 20 points in a fine game. She added 11 assists."
    zeros = [[entity, field, 0] for entity, field, _ in TABLE]
    assert len(reading(text, TABLE)) == 2
    assert reading(text, TABLE) == reading(text, zeros) == reading(text.replace("20", "99"), TABLE)


def test_what_is_not_checked_is_listed(model):
    record = check(model, "Redick is averaging 20 points this year. Quill had seven points.")
    assert [span["text"] for span in record["unverified"]] == ["20"]
    assert record["unchecked"] == ["fouls"]
    assert ["JJ Redick", "points"] in record["omitted"]
    assert ["Zoë Quill", "points"] not in record["omitted"]


def test_a_text_reads_the_same_alone_and_among_longer_ones(reader):
    texts = ["Lee had two steals.", "", "12 points", *(text * 9 for _, text in PAIRS[:30])]
    names = [["Ann Lee"]] * 3 + [reader.names(table) for table, _ in PAIRS[:30]]
    together = reader.read(texts, names)
    assert together == [reader.read([t], [n])[0] for t, n in zip(texts, names, strict=True)]
    assert [len(found) for found in together[:3]] == [1, 0, 0]


def test_all_of_a_long_text_is_read(model):
    assert len(check(model, "Redick had 20 points in a fine game. " * 1500)["facts"]) == 1500


def test_other_tables_are_refused(model):
    for table in ({"points": 20}, [["Fox", "price", 20]], [["Fox", "fouls", 2]]):
        with pytest.raises(GentoolError, match="gentool train facts"):
            eval_extractive([{"table": table, "output": "Fox had 20 points."}], model=model)


def test_training_repeats_under_one_seed(tmp_path):
    def fingerprint(seed):
        reader, record = train_cell_reader(PAIRS[:40], [], Budget(steps=5), seed)
        reader.save(tmp_path, record)
        return json.loads((tmp_path / "config.json").read_text())["fingerprint"]

    assert fingerprint(1) == fingerprint(1) != fingerprint(2)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([(PAIRS[0][0], "Nothing happened.")], "describes its 'table'"),
        (PAIRS[:3], "more pairs or more --steps"),
        ([PAIRS[0], (parse_table({"name": "Aromi"}), "Aromi.")], "train on one kind"),
    ],
)
def test_pairs_that_teach_nothing_are_refused(pairs, message):
    with pytest.raises(GentoolError, match=message):
        train_reader(pairs, [], Budget(steps=1), seed=0)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_reads_what_a_cpu_reads(model, reader):
    on_cpu = CellReader.load(open_model(model, "facts"))
    on_cpu.network.cpu()
    texts, names = [text for _, text in PAIRS[:50]], [reader.names(t) for t, _ in PAIRS[:50]]
    assert reader.network.embed.weight.is_cuda
    assert reader.read(texts, names) == on_cpu.read(texts, names)


@pytest.mark.gpu
def test_a_reader_trained_on_a_gpu_reads_alike_on_a_cpu(tmp_path):
    reader, record = train_reader(PAIRS, PAIRS[:10], Budget(steps=200), seed=0)
    reader.save(tmp_path, record)
    text = "JJ Redick had five assists and 3 steals."
    expected = [("JJ Redick", "assists", "5", True), ("JJ Redick", "steals", "3", False)]
    assert facts(check(tmp_path, text)) == expected
    chosen.device = "cpu"
    assert facts(check(tmp_path, text)) == expected
