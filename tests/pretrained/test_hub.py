"""Real models by name, and what is said when one cannot be had."""

import json
import sys

import pytest
import transformers

from gentool.commands.models import pretrained_checkpoint
from gentool.commands.sample import sample
from gentool.commands.translate import translate
from gentool.nn.hardware import chosen
from gentool.pretrained import hub
from gentool.records import GentoolError

T5, GPT2 = "google-t5/t5-small", "distilbert/distilgpt2"


def fetched(name):
    try:
        return hub.open_checkpoint(name).weight_files[0].parent
    except GentoolError as error:
        pytest.skip(str(error))


def test_t5_small_writes_what_transformers_does(monkeypatch):
    monkeypatch.setattr(chosen, "precision", "fp32")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder := fetched(T5))
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    texts = [
        "translate English to German: The house is wonderful.",
        "translate English to French: Is it raining?  Take an umbrella, please!",
        "summarize: The council met on Monday. After a long debate it agreed to build a bridge.",
    ]
    made = model.generate(**tokenizer(texts, padding=True, return_tensors="pt"), max_new_tokens=60)
    found = [each["output"] for each in translate([{"text": text} for text in texts], "t5-small")]
    assert found == tokenizer.batch_decode(made, skip_special_tokens=True)
    assert found[0] == "Das Haus ist wunderbar."


def test_gpt2_continues_as_transformers_does():
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder := fetched(GPT2))
    model = transformers.AutoModelForCausalLM.from_pretrained(folder)
    texts = [{"text": "Zoë's café"}, {"text": "It was late, and the rain had not stopped, so we"}]
    for each in sample(texts, GPT2, temperature=0, max_length=8):
        made = model.generate(**tokenizer(each["text"], return_tensors="pt"), max_new_tokens=8)
        assert each["text"] + each["output"] == tokenizer.decode(made[0])


def test_a_cached_model_runs_quietly_offline_and_without_importing_transformers(gentool):
    fetched(T5)
    line = "translate English to German: Good morning.\n"
    env = {"HF_HUB_OFFLINE": "1", "PYTHONPROFILEIMPORTTIME": "1"}
    done = gentool("translate", "--model", T5, "--input-format", "text", stdin=line, env=env)
    assert done.records[0]["output"] == "Guten Morgen."
    assert all(line.startswith("import time:") for line in done.stderr.splitlines())
    assert " transformers\n" not in done.stderr


def test_with_no_network_and_no_copy_the_error_says_what_to_download(gentool, tmp_path):
    env = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = gentool("sample", "--model", GPT2, env=env, status=1)
    assert f"hf download {GPT2}" in done.stderr and len(done.stderr.splitlines()) == 1


def test_without_the_extra_the_error_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(GentoolError, match=r"pip install 'gentool\[pretrained\]'"):
        list(translate([{"text": "Hello"}], T5))


def test_pickled_weights_are_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "t5"}))
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(GentoolError, match="pickled weights are never loaded"):
        pretrained_checkpoint(tmp_path)


@pytest.mark.parametrize("name", ["modle", "out/modle", "./a/b", "/modle", "a/b/c"])
def test_a_mistyped_folder_is_not_sought_on_the_hub(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(hub, "_snapshot")
    (tmp_path / "out").mkdir()
    with pytest.raises(GentoolError, match="no such folder"):
        pretrained_checkpoint(name)
