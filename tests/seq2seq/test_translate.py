import json
import math

import pytest

from gentool.commands.info import info
from gentool.commands.translate import translate
from gentool.nn.hardware import chosen
from gentool.records import GentoolError, OnError


def outputs(texts, model, **options):
    return [each["output"] for each in translate([{"text": t} for t in texts], model, **options)]


def test_lines_in_give_lines_out(gentool, de_en):
    lines = "Eins zwei.\n\n  \nFu\u0308nf vier.\r\n漢字 ☃\nDrei."
    done = gentool(
        "translate", "--model", de_en, "--input-format", "text", "--format", "text", stdin=lines
    )
    one, empty, blank, accent, _, last = done.stdout.splitlines()
    assert [one, empty, blank, accent, last] == ["One two.", "", "", "Five four.", "Three."]


def test_a_long_input_goes_sentence_by_sentence(de_en):
    text = "Eins zwei. Drei.\n\n" + "Vier fünf. " * 150
    assert outputs([text], de_en) == ["One two. Three.\n\n" + ("Four five. " * 150).strip()]


def test_a_batch_changes_nothing(de_en, counting):
    chosen.precision = "fp32"
    records = [*counting[:8], {"text": "zwei " * 300}, {"text": "Drei.", "prefix": "Two"}]
    together = list(translate(records, de_en))
    alone = [next(translate([record], de_en)) for record in records]
    assert [each["output"] for each in together] == [each["output"] for each in alone]
    assert [each["score"] for each in together] == pytest.approx([e["score"] for e in alone], 1e-3)
    assert together[-1]["output"].startswith("Two")


def test_rescoring_gives_the_score_of_the_search(de_en):
    chosen.precision = "fp32"
    options = {"length_penalty": 0.7, "coverage_penalty": 0.2}
    for text in ("Eins.", "Eins zwei. Drei."):
        (found,) = translate(
            [{"text": text}], de_en, n_best=10 if text == "Eins." else 1, **options
        )
        ways = found.get("n_best", [found])
        record = {"text": text, "target": [way["output"] or " " for way in ways]}
        (scored,) = translate([record], de_en, score_target=True, **options)
        assert scored["score"] == pytest.approx([w["score"] for w in ways if w["output"]], abs=1e-3)


def test_perplexity_is_of_the_tokens_with_their_end(de_en):
    records = [{"text": "Eins zwei.", "target": each} for each in ("One two.", "Two one.")]
    right, wrong = translate(records, de_en, score_target=True)
    assert right["tokens"] == 4 and "output" not in right
    assert right["perplexity"] == pytest.approx(math.exp(-right["log_likelihood"] / 4), 1e-3)
    assert right["perplexity"] < 1.5 < wrong["perplexity"]


def test_an_ensemble_of_seeds(train, de_en, counting):
    assert outputs(["Zwei drei."], [de_en, train(counting, 20, seed=1)]) == ["Two three."]


def test_a_cut_output_is_flagged_and_a_later_run_clears_the_flag(de_en, caplog):
    (cut,) = translate([{"text": "Eins zwei drei."}], de_en, max_length=2)
    assert cut["truncated"] is True and "cut to fit" in caplog.text
    assert "truncated" not in next(translate([cut], de_en))


def test_bad_records_keep_their_place(de_en):
    records = [{"text": "Eins."}, {"text": 5}, {}, {"text": "Eins.", "prefix": "one " * 5000}]
    results = list(translate(records, de_en, on_error=OnError(keep=True)))
    assert ["error" in each for each in results] == [False, True, True, True]


def test_empty_and_overlong_pairs_are_skipped_and_counted(gentool, counting, tmp_path):
    bad = [("", "One."), ("Eins.", " "), ("eins " * 300, "one " * 200), ("Eins.", "one " * 300)]
    records = counting[:10] + [{"text": text, "target": target} for text, target in bad]
    model = tmp_path / "model"
    done = gentool("train", "seq2seq", "--out", model, "--steps", 2, "--tee", stdin=records)
    assert "10 pairs" in done.stderr and "skipped 4 empty or overlong pairs" in done.stderr
    assert done.stdout == "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records)


def test_a_setting_for_another_source_is_refused(train, counting):
    with pytest.raises(GentoolError, match="--reconstruct is for a source of kind 'cells'"):
        train(counting, 1, reconstruct=True)


def test_defaults_follow_the_corpus(de_en):
    config = info(de_en)
    assert (config["source"], config["architecture"]["copy"]) == ("text", False)


def test_another_kind_of_model_is_refused():
    from gentool.storage.folder import BUNDLED

    with pytest.raises(GentoolError, match="'hsmm'"):
        outputs(["Eins."], BUNDLED / "e2e")
