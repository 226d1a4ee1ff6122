import json
import random
import select
import subprocess
import sys

import pytest

from gentool.commands.eval_extractive import Evaluation, eval_extractive
from gentool.facts.readers import train_reader
from gentool.records import GentoolError, OnError, parse_table
from gentool.storage import save_model
from gentool.training.budget import Budget

PLACES = [f"{a} {b}" for a in ("Red", "Old", "Lazy", "Tall") for b in ("Hen", "Mill", "Oak", "Fox")]
SAYINGS = {
    "food": {food: [f"It serves {food} food."] for food in ("Thai", "Indian", "French")},
    "price": {"high": ["It is expensive.", "Prices are high."], "low": ["It is cheap."]},
    "pets": {"yes": ["Pets are welcome."], "no": ["Pets are not welcome."]},
}
TABLE = {"name": "Aromi", "near": "Café Zoë", "food": "Thai", "pets": False}
TRUE = "Aromi is a pub near Café Zoë. It serves Thai food. Pets are not welcome."
FALSE = "Aromi is a pub near Café Zoë. It serves French food. It is cheap."


def listing(draw):
    name, near = draw.sample(PLACES, 2)
    table = {"name": name, "near": near, "code": f"x{draw.random()}"}
    sentences = [draw.choice([f"{name} is a pub near {near}.", f"Near {near} is the pub {name}."])]
    for field in draw.sample(sorted(SAYINGS), draw.randrange(4)):
        table[field] = draw.choice(sorted(SAYINGS[field]))
        sentences.append(draw.choice(SAYINGS[field][table[field]]))
    return parse_table(table), " ".join(sentences)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "reader"
    pairs = [listing(random.Random(seed)) for seed in range(600)]
    reader, record = train_reader(pairs, [], Budget(steps=200), seed=0)
    reader.save(path, record)
    return path


def check(model, output, table=TABLE):
    (record,) = Evaluation(model).annotate([{"table": table, "output": output}])
    return record


def false_facts(record):
    return [(f["field"], f["value"], f["expected"]) for f in record["facts"] if not f["supported"]]


def test_each_fact_is_listed_with_its_span_and_verdict(model):
    record = check(model, FALSE)
    assert [FALSE[f["start"] : f["end"]] for f in record["facts"]] == [
        "Aromi",
        "Café Zoë",
        "French",
        "cheap",
    ]
    assert false_facts(record) == [("food", "French", "Thai"), ("price", "low", None)]
    assert (record["omitted"], record["rg_precision"], record["coverage"]) == (["pets"], 50, 50)


def test_the_summary_of_a_case_worked_out_by_hand(model):
    records = [
        {"table": TABLE, "output": f"{TRUE} It serves Thai food.", "target": TRUE},
        {"table": TABLE, "output": FALSE, "target": [TRUE]},
    ]
    assert eval_extractive(records, model=model) == {
        "rg_precision": 75,  # 4 of 4, since a repeat does not count, and 2 of 4
        "rg_count": 3,
        "coverage": 75,
        **dict.fromkeys(("cs_precision", "cs_recall", "cs_f1", "co"), 75),
        **dict.fromkeys(("unverified", "unchecked", "errors"), 0),
    }


def test_a_swapped_name_and_near_is_caught(model):
    assert false_facts(check(model, "Café Zoë is a pub near Aromi.")) == [
        ("name", "Café Zoë", "Aromi"),
        ("near", "Aromi", "Café Zoë"),
    ]


def test_a_value_inside_a_name_is_no_fact(model):
    table = TABLE | {"near": "Raja Indian Cuisine"}
    record = check(model, "Aromi is a pub near Raja Indian Cuisine.", table)
    assert (false_facts(record), record["omitted"]) == ([], ["food", "pets"])


def test_one_item_of_a_list_is_supported_but_does_not_cover_it(model):
    record = check(model, "It serves Thai food.", {"food": ["French", "Thai"]})
    assert (record["rg_precision"], record["coverage"]) == (100, 50)


@pytest.mark.parametrize("output", ["", " ", "..."])
def test_an_empty_output_has_no_facts_and_is_no_error(model, output):
    summary = eval_extractive([{"table": TABLE, "output": output, "target": TRUE}], model=model)
    assert set(summary.values()) == {0}


def test_what_nothing_accounts_for_is_listed_and_counted(model, caplog):
    record = {"table": TABLE | {"seats": 40}, "output": f"{TRUE} It has 40 seats and 3 stars."}
    result = check(model, record["output"], record["table"])
    assert ([s["text"] for s in result["unverified"]], result["unchecked"]) == (["3"], ["seats"])
    assert "1 field not checked: seats" in caplog.text
    summary = eval_extractive([record] * 2, model=model)
    assert (summary["unverified"], summary["unchecked"]) == (2, 2)


@pytest.mark.parametrize(
    "table",
    [{"name": "Fox", "size": 9, "sole": "gum"}, {"code": "x1"}, [["Aromi", "food", "Thai"]]],
)
def test_a_table_that_the_reader_never_learned_is_refused(model, table):
    with pytest.raises(GentoolError, match=r"record 1: .*gentool train facts --out.*--literal"):
        eval_extractive([{"table": table, "output": "Fox is a shoe."}], model=model)


@pytest.mark.parametrize("failure", [{"error": "upstream"}, {"output": None}])
def test_a_failed_record_counts_as_an_empty_output(model, failure):
    good = {"table": TABLE, "output": TRUE, "target": TRUE}
    failed = eval_extractive([good, good | failure], model=model, on_error=OnError(keep=True))
    assert failed == eval_extractive([good, good | {"output": ""}], model=model) | {"errors": 1}
    assert (failed["coverage"], failed["cs_recall"]) == (50, 50)


def test_a_template_model_lends_its_reader(model):
    save_model(model.parent, {"kind": "hsmm"}, {}, {})
    assert check(model.parent, FALSE) == check(model, FALSE)


@pytest.mark.parametrize("kind", ["lm", "hsmm"])
def test_a_model_with_no_reader_is_refused(tmp_path, kind):
    save_model(tmp_path, {"kind": kind}, {}, {})
    with pytest.raises(GentoolError, match="gentool train facts"):
        check(tmp_path, TRUE)


def test_odd_records_keep_their_places_and_agree_with_python(gentool, model):
    outputs = [TRUE, "", FALSE * 500, None, "\x00\n\ud800 the Ⓐ ²", FALSE]
    records = [{"id": n, **TABLE, "output": output} for n, output in enumerate(outputs)]
    options = "--model", model, "--per-record", "--on-error", "keep"
    results = gentool("eval-extractive", *options, stdin=records).records
    assert [result["id"] for result in results] == list(range(6))
    assert ["error" in result for result in results] == [n == 3 for n in range(6)]
    assert results[5] == {"id": 5} | check(model, FALSE)


def test_a_record_is_answered_while_stdin_stays_open(start_gentool, model):
    process = start_gentool("eval-extractive", "--model", model, "--per-record")
    print(json.dumps(TABLE | {"output": TRUE}), file=process.stdin, flush=True)
    assert select.select([process.stdout], [], [], 120)[0], "no reply"
    assert json.loads(process.stdout.readline())["coverage"] == 100


@pytest.mark.parametrize("mode", [(), ("--per-record",)])
@pytest.mark.parametrize(("floor", "status"), [("66.66", 0), ("66.67", 1)])
def test_fail_under_sets_the_status_after_writing_the_results(gentool, mode, floor, status):
    options = "--literal", "--fail-under", f"rg_precision={floor}", *mode
    record = {"name": "Fox", "size": 9, "output": "Fox comes in 9 and 10."}
    result = gentool("eval-extractive", *options, stdin=[record], status=status)
    assert result.records[0]["rg_precision"] == 66.67
    assert ("rg_precision is 66.6667, under 66.67" in result.stderr) == bool(status)


@pytest.mark.parametrize(
    ("options", "stdin", "status", "message"),
    [
        (("--fail-under", "bleu=3"), "", 2, "choose among rg_precision"),
        (("--fail-under", "co=nan"), "", 2, "not a number"),
        (("--fail-under", "co=1"), [TABLE | {"output": TRUE}], 1, "give the records a 'target'"),
        (("--fail-under", "rg_precision=1", "--per-record"), "", 1, "rg_precision is 0"),
        (("--model", "m"), "", 1, "--literal uses no reader"),
        ((), "", 1, "no records"),
        ((), [TABLE], 1, ":1: the record has no 'output'"),
    ],
)
def test_misuse_gets_a_clear_error(gentool, options, stdin, status, message):
    result = gentool("eval-extractive", "--literal", *options, stdin=stdin, status=status)
    assert message in result.stderr


def test_literal_checking_never_imports_torch():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "gentool", "eval-extractive", "--literal"],
        input=json.dumps(TABLE | {"output": TRUE}),
        capture_output=True,
        text=True,
        check=True,
    )
    assert "gentool.facts.literal" in done.stderr
    assert "torch" not in done.stderr


def test_the_bundled_reader_is_the_default():
    table = {"name": "Aromi", "food": "Chinese", "familyFriendly": True, "area": "riverside"}
    record = check(None, "Aromi serves Chinese food. It is not kid friendly.", table)
    assert (false_facts(record), record["omitted"]) == ([("familyFriendly", "no", "yes")], ["area"])
