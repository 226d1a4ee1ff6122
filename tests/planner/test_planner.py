import json
import re

import pytest

from gentool.commands.train_facts import train_facts
from gentool.commands.train_planner import train_planner
from gentool.commands.translate import translate
from gentool.records import GentoolError, OnError
from gentool.training.budget import Budget

CUES = {"orders": "orders", "returns": "returns?", "staff": "staff"}
WORDS = {"1": "one"}


def rows_of(record):
    rows = {}
    for entity, field, value in record["table"]:
        rows.setdefault(entity, {})[field] = str(value)
    return rows


def ranked(rows, field):
    holders = (name for name in rows if field in rows[name])
    return sorted(holders, key=lambda name: -int(rows[name][field].lstrip("$")))


def write(planner, record, **more):
    (result,) = translate([record | more], planner)
    return result


def assert_true_to_its_plan(record):
    """By patterns, with none of the package's own reading."""
    rows, sentences = rows_of(record), record["output"].split(". ")
    assert len(sentences) == len(record["plan"])
    for sentence, cells in zip(sentences, record["plan"], strict=True):
        assert all(rows[entity][field] == value for entity, field, value in cells)
        said = re.findall(r"\$?\d+|\bone\b", sentence)
        assert [WORDS.get(each, each) for each in said] == [WORDS.get(v, v) for *_, v in cells]
        names = re.findall(r"(?:(?:Upper|Lower|Great|Little) )?[A-Z]\w+", sentence)
        assert names == list(dict.fromkeys(entity for entity, *_ in cells))
        for _, field, value in cells:
            assert field not in CUES or re.search(rf"({value}|one) {CUES[field]}", sentence)


@pytest.fixture(scope="module")
def written(planner, reports):
    return list(translate(reports, planner))


def test_every_name_and_number_is_a_cell_of_the_plan(written):
    for record in written:
        assert_true_to_its_plan(record)


def test_it_learns_the_order_and_the_claims_of_its_texts(written):
    in_order = 0
    for record in written:
        rows = rows_of(record)
        (won, lost), shops = ranked(rows, "takings"), ranked(rows, "orders")
        assert record["output"].startswith(f"{won} outsold {lost}, ")
        assert re.findall(r"(\w+ \w+) led", record["output"]) in ([], shops[:1])
        subjects = [cells[0][0] for cells in record["plan"]]
        assert len(set(subjects)) == len(subjects)
        in_order += subjects == [won, *shops[:3]]
    assert in_order >= 0.9 * len(written)


def test_a_text_does_not_depend_on_its_batch(planner, reports, written):
    for record, together in zip(reports[:5], written, strict=False):
        assert write(planner, record)["output"] == together["output"]


def test_an_unedited_plan_gives_the_same_text(planner, written):
    again = translate(({**record, "use_plan": record["plan"]} for record in written), planner)
    assert [record["output"] for record in again] == [record["output"] for record in written]


def test_an_edited_plan_is_followed_and_claims_no_lead_for_the_last_shop(planner, reports):
    for record in reports[:10]:
        *_, fifth, last = ranked(rows_of(record), "orders")
        plan = [[[last, "Orders"], [last, "staff"]], [[fifth, "orders"], [fifth, "returns"]]]
        result = write(planner, record, use_plan=plan)
        assert [cells[0][0] for cells in result["plan"]] == [last, fifth]
        assert_true_to_its_plan(result)
        assert " led " not in result["output"]


@pytest.mark.parametrize("beam", [1, 5])
def test_a_run_of_fields_that_no_text_had_gets_new_wording(planner, reports, beam):
    shops = [ranked(rows_of(record), "orders")[3] for record in reports[:10]]
    plans = [[[[shop, field] for field in ("orders", "returns", "staff")]] for shop in shops]
    records = [record | {"use_plan": plan} for record, plan in zip(reports, plans, strict=False)]
    for result in translate(records, planner, beam=beam):
        assert_true_to_its_plan(result)
        assert " led " not in result["output"]


def test_unlikely_new_wording_is_flagged(planner, reports, written, caplog):
    rows = rows_of(reports[0])
    odd = [[ranked(rows, "orders")[0], "staff"], [ranked(rows, "takings")[1], "takings"]] * 2
    result = write(planner, reports[0], use_plan=[odd])
    assert result["doubtful"] == [result["output"]] and "'doubtful'" in caplog.text
    assert "doubtful" not in write(planner, result, use_plan=written[0]["plan"])


def test_names_and_values_that_training_never_met_come_out_as_they_are(planner):
    table = [
        *(["Ødegård & Co", "takings", "$1,204.50"], ["Zed's", "takings", "$1,300"]),
        *(
            ["St. Ives", "chain", "Zed's"],
            ["St. Ives", "orders", 412],
            ["St. Ives", "staff", "007"],
        ),
    ]
    output = write(planner, {"table": table})["output"]
    assert output.startswith("Zed's outsold Ødegård & Co, $1,300 to $1,204.50. St. Ives ")
    assert "412 orders with 007 staff." in output


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("Ayr", "a list of sentences"),
        ([[]], "empty sentence"),
        ([["Ayr", "orders"]], "'Ayr' is not a cell"),
        ([[["Ayr", "orders"]], [["Ayre", "orders"]]], "sentence 2 .*did you mean 'Ayr'"),
        ([[["Ayr", "takings"]]], "'Ayr' has no 'takings'; choose among orders"),
        ([[["Ayr", "floor"]]], "never learned to say 'floor'"),
        ([[["Ayr", "orders", 41]]], "is '40' in the table, not 41"),
        ([[["Small", "takings"], ["Big", "takings"]]], "greater first"),
        ([[["Ayr", "orders"]] * 25], "over 24 cells"),
    ],
)
def test_a_bad_plan_is_refused(planner, plan, message):
    table = [["Big", "takings", "$9"], ["Small", "takings", "$3"]]
    table += [["Ayr", "orders", 40], ["Ayr", "floor", 100]]
    with pytest.raises(GentoolError, match=message):
        write(planner, {"table": table}, use_plan=plan)


def test_a_tie_has_no_winner(planner, reports):
    table = [[e, f, "$500" if f == "takings" else v] for e, f, v in reports[0]["table"]]
    assert "outsold" not in write(planner, {"table": table})["output"]


def test_bad_tables_keep_their_places(planner, reports):
    bad = {
        "is flat": {"name": "Aromi"},
        "is empty": {"table": []},
        "--model": {"table": [["Ann", "age", 3], ["Ann", "pets", 1]]},
        "no entity has": {"table": [["Ayr", "floor", 120]]},
        "use_plan": reports[1] | {"prefix": "Today"},
    }
    records = [reports[0], *bad.values(), reports[2]]
    first, *failed, last = translate(records, planner, on_error=OnError(keep=True))
    assert (first["id"], last["id"]) == (reports[0]["id"], reports[2]["id"]) and last["output"]
    assert all(words in record["error"] for words, record in zip(bad, failed, strict=True))


def test_options_of_other_models_are_refused(planner, reports):
    with pytest.raises(GentoolError, match="no --min-length"):
        list(translate(reports, planner, min_length=0))


def test_training_says_when_texts_do_not_describe_their_tables(tmp_path, training_reports):
    train_facts(training_reports, tmp_path / "reader", budget=Budget(steps=80))
    vague = [record | {"target": "It was a good week."} for record in training_reports[:20]]
    with pytest.raises(GentoolError, match="too few sentences"):
        train_planner(vague, tmp_path / "m", reader=tmp_path / "reader")
    with pytest.raises(GentoolError, match="the table is flat"):
        train_planner([{"name": "Aromi", "target": "Aromi."}], tmp_path / "m")


def test_a_record_is_answered_while_the_pipe_stays_open(start_gentool, planner, reports, written):
    process = start_gentool("translate", "--model", planner, "--format", "text")
    print(json.dumps(reports[0]), file=process.stdin, flush=True)
    assert process.stdout.readline() == written[0]["output"] + "\n"


@pytest.mark.gpu
def test_on_a_gpu(tmp_path, training_reports, reports):
    train_planner(training_reports, tmp_path / "m", budget=Budget(steps=120))
    for record in translate(reports, tmp_path / "m"):
        assert_true_to_its_plan(record)
