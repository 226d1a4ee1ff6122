"""Models trained here, on other domains than the bundled one."""

import json
import random
import re

import pytest
import torch

from gentool.commands.generate import generate
from gentool.commands.info import info, list_templates
from gentool.commands.segment_hsmm import segment_hsmm
from gentool.commands.train_hsmm import train_hsmm
from gentool.records import GentoolError
from gentool.training.budget import Budget

NEW = {
    "name": "Zephyr XL",
    "category": "umbrella",
    "material": "nylon",
    "colours": ["teal", "red", "sand"],
    "price": "$1,212.50",
    "waterproof": False,
}
TINY = {"states": 8, "hidden": 16, "budget": Budget(steps=10)}


def under_each_template(table, model):
    numbers = [None, *(template["id"] for template in list_templates(model))]
    assert len(numbers) > 5
    records = ({"table": table, "use_template": number} for number in numbers)
    return list(generate(records, model=model, complete=True))


def test_a_new_product_is_described_in_full_under_each_template(shop):
    for record in under_each_template(NEW, shop):
        text = record["output"]
        assert all(part in text for part in ("Zephyr XL", "teal, red and sand", "$1,212.50"))
        assert "non-waterproof" in text or "not waterproof" in text
        assert "a umbrella" not in text
        assert record["omitted"] == []


def test_a_pattern_is_followed_word_for_word_however_unlike_training(shop):
    pattern = "The {name} is a {category} made of {material}. It costs {price}."
    (record,) = generate([{"table": NEW, "use_template": pattern}], model=shop)
    assert record["output"] == ("The Zephyr XL is an umbrella made of nylon. It costs $1,212.50.")


def test_joints_are_mended_though_training_tables_were_all_full(shop):
    for record in under_each_template(NEW | {"colours": None}, shop):
        assert not re.search(r"\b(in|comes|available)( that| and|\.|,)", record["output"])


def test_chat_in_the_training_texts_is_never_repeated(shop, products):
    assert sum("free delivery" in record["target"] for record in products) > 75
    for record in under_each_template(NEW, shop):
        assert "free" not in record["output"]
        assert "delivery" not in record["output"]


def test_the_folder_holds_a_reader_and_no_pickle(shop):
    assert {path.suffix for path in shop.rglob("*.*")} == {".json", ".jsonl", ".safetensors"}
    assert info(shop / "reader")["kind"] == "facts"
    assert info(shop)["fields"] == sorted(NEW)


def test_another_models_templates_are_refused(shop):
    with pytest.raises(GentoolError, match="made with another model"):
        list(generate([NEW], model=shop, templates=list_templates()))


def test_twenty_records_train_a_model_that_refuses_foreign_tables(products, tmp_path):
    train_hsmm(products[:20], tmp_path / "m", states=8, hidden=32, budget=Budget(steps=150))
    (record,) = generate([products[0]], model=tmp_path / "m")
    assert products[0]["table"]["name"] in record["output"]
    with pytest.raises(GentoolError, match=r"never learned food, area; it knows .*price"):
        list(generate([{"food": "Thai", "area": "riverside"}], model=tmp_path / "m"))


def test_one_seed_gives_one_model(products, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train_hsmm(products[:20], tmp_path / name, seed=seed, **TINY)
    a, b, c = (info(tmp_path / name)["fingerprint"] for name in "abc")
    assert a == b != c


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "no records to train on"),
        ([{"name": "Aromi"}], "record 1: the record has no 'target'"),
        ([{"name": "Aromi", "target": "Nothing to see."}], "nothing to learn"),
        ([{"name": "Aromi", "target": "Aromi " * 2000}], "over 10,000 characters"),
    ],
)
def test_unusable_input_is_refused_and_leaves_nothing(records, message, tmp_path):
    with pytest.raises(GentoolError, match=message):
        train_hsmm(records, tmp_path / "m", **TINY)
    assert list(tmp_path.iterdir()) == []


def test_someones_files_are_never_replaced(gentool, products, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    result = gentool("train", "hsmm", "--out", tmp_path, stdin=products[:20], status=1)
    assert "notes.txt is not part of a gentool model" in result.stderr
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_the_whole_pipe_trains_and_generates_at_once(start_gentool, products, tmp_path):
    model, pairs, tables = tmp_path / "m", tmp_path / "pairs.jsonl", tmp_path / "tables.jsonl"
    pairs.write_text("".join(json.dumps(record) + "\n" for record in products[:60]))
    tables.write_text(json.dumps(NEW) + "\n")
    stage = start_gentool("train", "hsmm", pairs, "--out", model, "--tee", "--steps", 80)
    for command in (
        ("segment-hsmm", "--model", model),
        ("templates-extract", "--top", 5),
        ("generate", "--model", model, "--templates", "-", tables),
    ):
        stage = start_gentool(*command, stdin=stage.stdout)
    output, errors = stage.communicate()
    assert (stage.returncode, output.count("\n")) == (0, 1), errors
    assert "Zephyr XL" in output


def weather_records(count):
    """Two fields always come together and share a unit, and one sentence needs its last words."""
    rng = random.Random(0)
    for _ in range(count):
        low, high, wind = rng.randint(-9, 9), rng.randint(10, 40), rng.randint(41, 99)
        city = rng.choice(["Leeds", "York", "Oslo", "Bern"])
        text = rng.choice(
            [
                f"{city} will have a high of {high}°C and a low of {low}°C.",
                f"Expect highs of {high} degrees in {city}, falling to {low} overnight.",
            ]
        )
        text += rng.choice([f" Gusts of {wind} are likely.", f" It will blow {wind}."])
        yield {"table": {"city": city, "low": low, "high": high, "gusts": wind}, "target": text}


def test_each_wording_of_a_clean_corpus_is_learned_whole(tmp_path):
    train_hsmm(weather_records(200), tmp_path / "m", states=16, hidden=48)
    table = {"city": "Cork", "low": -2, "high": 7, "gusts": 30}
    records = generate([table], model=tmp_path / "m", n_best=4)
    assert {text["output"] for record in records for text in record["alternatives"]} == {
        f"{first} {second}"
        for first in (
            "Cork will have a high of 7°C and a low of -2°C.",
            "Expect highs of 7 degrees in Cork, falling to -2 overnight.",
        )
        for second in ("Gusts of 30 are likely.", "It will blow 30.")
    }
    with pytest.raises(GentoolError, match=r"'high' is '45°F', but .* bare number"):
        list(generate([table | {"high": "45°F"}], model=tmp_path / "m"))


def band_records(count):
    rng = random.Random(0)

    def name():
        return "".join(rng.choices("bdklmnrstv", k=3)).title() + rng.choice(["a", "on", "ix"])

    for _ in range(count):
        band, first, second, town, mayor = (name() for _ in range(5))
        day = rng.randint(10, 28)
        cells = [
            [band, "member", first],
            [band, "origin", town],
            [band, "formed", f"1990-05-{day}"],
        ]
        members = first
        if rng.random() < 0.5:
            cells.append([band, "member", second])
            members += f" and {second}"
        text = f"{band} was formed on {day} May 1990 and features {members}. It is from {town}"
        if rng.random() < 0.5:
            cells.append([town, "mayor", mayor])
            text += f", whose mayor is {mayor}"
        yield {"table": rng.sample(cells, len(cells)), "target": text + "."}


def test_tables_of_cells_repeat_fields_copy_entities_and_reorder_dates(tmp_path):
    train_hsmm(band_records(200), tmp_path / "m", states=16, hidden=48)
    cells = [
        ["Oslo", "mayor", "Anne Berg"],
        ["Fjord", "member", "Åse"],
        ["Fjord", "member", "Bo"],
        ["Fjord", "origin", "Oslo"],
        ["Fjord", "formed", "2011-12-03"],
        ["Fjord", "label", "Polar"],
    ]
    (record,) = generate([{"table": cells}], model=tmp_path / "m")
    assert record["output"] == (
        "Fjord was formed on 3 December 2011 and features Åse and Bo. "
        "It is from Oslo, whose mayor is Anne Berg."
    )
    assert record["omitted"] == [["Fjord", "label", "Polar"]]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_model_trained_on_a_gpu_gives_the_same_on_a_cpu(shop, products, monkeypatch):
    def run():
        texts = generate(products[:20], model=shop, template=1)
        return [record["output"] for record in texts], list(segment_hsmm(products[:20], model=shop))

    on_gpu = run()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert run() == on_gpu
