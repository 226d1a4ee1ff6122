import json

import pytest
import torch

from gentool.commands import qa_span as command
from gentool.commands.qa_span import qa_span
from gentool.qa.readers import open_reader
from gentool.records import GentoolError, OnError

SIGNED = "The treaty was signed by Maria Lopez in 1921."
WHO = "Who signed the treaty?"


def filler(sentences):
    return "".join(f"Field {number} grew wheat that year. " for number in range(sentences))


@pytest.fixture(scope="module")
def reader():
    return open_reader(None, torch.device("cpu"))


@pytest.fixture
def ask(reader, monkeypatch):
    monkeypatch.setattr(command, "open_reader", lambda model, device: reader)

    def ask(*records, **options):
        records = [{"context": each} if isinstance(each, str) else each for each in records]
        results = list(qa_span([{"question": WHO} | each for each in records], **options))
        for result in results:
            if "error" not in result:
                assert result["context"][result["start"] : result["end"]] == result["output"]
        return results

    return ask


def test_short_and_long_contexts_give_the_same_alone_and_together(ask):
    contexts = ["Ann signed it.", filler(45) + SIGNED, SIGNED.upper()]
    together = ask(*contexts)
    assert [each["output"] for each in together] == ["Ann", "Maria Lopez", "MARIA LOPEZ"]
    for context, result in zip(contexts, together, strict=True):
        assert ask(context) == [result | {"score": pytest.approx(result["score"], abs=0.02)}]


def test_an_answer_in_two_windows_is_listed_once(ask, reader):
    context = f"{filler(42)}{SIGNED} {filler(20)}"
    before, whole = (len(each.ids) for each in reader.tokenize([filler(42), context]))
    assert 260 < before < 350 and whole > 384
    (result,) = ask(context, n_best=10)
    outputs = [each["output"] for each in result["alternatives"]]
    assert outputs[0] == result["output"] == "Maria Lopez"
    assert len(set(outputs)) == 10
    assert result["score"] > 0.9 and sum(each["score"] for each in result["alternatives"]) < 1.001


def test_no_answer_in_one_window_or_in_three(ask):
    contexts = [filler(3), filler(95), "", "...", " \n "]
    assert [each["output"] for each in ask(*contexts)] == [""] * 5
    forced = ask(filler(3), "", always_answer=True, n_best=10)
    assert [bool(each["output"]) for each in forced] == [True, False]


def test_offsets_survive_emoji_newlines_and_special_tokens(ask):
    (result,) = ask(f"👩‍👩‍👧 </s> <s>\n\n\n\r\n \ud83d é\u0301\t{SIGNED}\n\n😀", n_best=20)
    assert result["output"] == "Maria Lopez"
    for each in result["alternatives"]:
        assert result["context"][each["start"] : each["end"]] == each["output"].strip()


def test_the_answer_names_its_passage(ask):
    passages = ["The treaty was long.", {"text": SIGNED, "source": "b.txt"}]
    found, nothing = ask({"passages": passages, "context": "Ann signed it."}, {"passages": []})
    assert [found[key] for key in ("output", "passage", "source")] == ["Maria Lopez", 1, "b.txt"]
    assert [nothing[key] for key in ("output", "passage", "source")] == ["", None, None]


def test_retrieval_scores_settle_a_disagreement(ask):
    texts = [SIGNED, SIGNED.replace("Maria Lopez", "John Smith")]
    records = [
        {"passages": [{"text": first, "score": 9}, {"text": second, "score": 5}]}
        for first, second in (texts, texts[::-1])
    ]
    assert [each["output"] for each in ask(*records)] == ["Maria Lopez", "John Smith"]


def test_bad_records_keep_their_places(ask):
    bad = {
        "is empty": {"question": " ", "context": SIGNED},
        "tokens": {"question": "why " * 300, "context": SIGNED},
        "no 'context'": {},
        "not a list": {"passages": SIGNED},
        "no text": {"passages": [{"body": SIGNED}]},
        "characters to read": {"context": "a " * 1_000_001},
    }
    *failed, sound = ask(*bad.values(), SIGNED, on_error=OnError(keep=True))
    assert all(message in each["error"] for message, each in zip(bad, failed, strict=True))
    assert sound["output"] == "Maria Lopez"


def test_an_encoder_is_not_taken_for_a_reader():
    with pytest.raises(GentoolError, match="train reader --encoder"):
        open_reader("sentence-transformers/all-MiniLM-L6-v2", torch.device("cpu"))


def test_a_pipe_answers_each_question_as_it_comes(start_gentool, tmp_path):
    (tmp_path / "treaty.txt").write_text(SIGNED)
    first = start_gentool("retrieve", "--documents", tmp_path)
    second = start_gentool("qa-span", "--format", "text", stdin=first.stdout)
    for question, answer in ((WHO, "Maria Lopez\n"), ("Zebras?", "\n")):
        print(json.dumps({"question": question}), file=first.stdin, flush=True)
        assert second.stdout.readline() == answer


def test_with_no_network_the_error_says_what_to_download(gentool, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    result = gentool("qa-span", stdin=[{"question": WHO, "context": SIGNED}], env=offline, status=1)
    assert "hf download deepset/tinyroberta-squad2" in result.stderr
