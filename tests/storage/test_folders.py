import json
import os
import stat
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from gentool.records import GentoolError
from gentool.storage import open_model, save_model
from gentool.storage.folder import UNFINISHED
from gentool.storage.training import open_training

WEIGHTS = np.arange(6, dtype=np.float32).reshape(2, 3).T


@contextmanager
def publishing(out):
    with open_training(out) as folder:
        folder.begin({}, restart=False)
        yield folder.model
        folder.publish()


def publish(out, weights=WEIGHTS, words=("pub",)):
    documents = {"words.json": {"words": words}, "templates.jsonl": [{"id": 1}, {"id": 2}]}
    with publishing(out) as partial:
        save_model(partial, {"kind": "hsmm", "states": 3}, {"w": weights}, documents)
        save_model(partial / "reader", {"kind": "facts"}, {"bias": np.array(1.0)}, {})
    return open_model(out, "hsmm")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "model"


def test_a_model_comes_back_as_it_was_saved(out):
    model = publish(out)
    assert model.config["states"] == 3
    assert model.arrays()["w"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert model.document("words.json") == {"words": ["pub"]}
    assert model.document("templates.jsonl") == [{"id": 1}, {"id": 2}]
    assert open_model(out / "reader", "facts").arrays()["bias"].shape == ()


def test_the_fingerprint_covers_weights_and_json_but_templates_may_be_edited(out):
    first = publish(out).fingerprint
    assert publish(out, weights=WEIGHTS + 1).fingerprint != first
    assert publish(out, words=["bar"]).fingerprint != first
    publish(out)
    (out / "templates.jsonl").write_text('{"id": 2}\n')
    model = open_model(out, "hsmm")
    assert (model.fingerprint, model.document("templates.jsonl")) == (first, [{"id": 2}])


@pytest.mark.parametrize("damage", ["cut", "delete"])
@pytest.mark.parametrize(
    "name", ["config.json", "weights.safetensors", "words.json", "templates.jsonl"]
)
def test_a_damaged_file_is_named(out, name, damage):
    publish(out)
    if damage == "cut":
        (out / name).write_bytes((out / name).read_bytes()[:-3])
    else:
        (out / name).unlink()
    with pytest.raises(GentoolError, match=name):
        open_model(out, "hsmm").document("templates.jsonl")


def test_other_folders_are_refused(out):
    with pytest.raises(GentoolError, match="no such folder"):
        open_model(out, "hsmm")
    config = publish(out).config
    with pytest.raises(GentoolError, match=r"kind 'hsmm'.*train facts"):
        open_model(out, "facts")
    (out / "config.json").write_text(json.dumps(config | {"format_version": 2}))
    with pytest.raises(GentoolError, match="upgrade gentool"):
        open_model(out, "hsmm")
    (out / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(GentoolError, match="not a gentool model"):
        open_model(out, "hsmm")


def test_an_unfinished_model_is_not_taken_for_a_finished_one(out):
    with publishing(out) as partial:
        assert partial.parent == out.with_name("model.partial")
        assert not out.exists()
        with pytest.raises(GentoolError, match="has not finished"):
            open_model(out, "hsmm")


def test_a_new_model_replaces_the_old_and_leaves_nothing_else(out):
    publish(out)
    assert publish(out, words=["bar"]).document("words.json") == {"words": ["bar"]}
    assert list(out.parent.iterdir()) == [out]


def test_failed_training_leaves_the_old_model(out):
    publish(out)
    before = contents(out.parent)
    with pytest.raises(KeyboardInterrupt), publishing(out) as partial:
        (partial / "half").touch()
        raise KeyboardInterrupt
    assert contents(out.parent) == before


def test_a_failed_rename_puts_the_old_model_back(out, monkeypatch):
    first = publish(out).fingerprint
    rename = Path.rename

    def fail_to_publish(path, target):
        if path == out.with_name("model.partial") / "model":
            raise OSError
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", fail_to_publish)
    with pytest.raises(OSError):
        publish(out, words=["bar"])
    assert open_model(out, "hsmm").fingerprint == first


def test_what_a_killed_run_left_is_cleared(out):
    (left := out.with_name("model.partial") / "model").mkdir(parents=True)
    (left.parent / UNFINISHED).touch()
    (left / "half").touch()
    publish(out)
    assert not (out / "half").exists()


@pytest.mark.parametrize(
    "mine",
    ["model/notes.txt", "model/reader/notes.txt", "model/a/b.txt", "model.partial/notes.txt"],
)
def test_someones_files_are_refused_before_training(out, mine):
    publish(out)
    (out.parent / mine).parent.mkdir(exist_ok=True)
    (out.parent / mine).write_text("mine")
    before = contents(out.parent)
    with pytest.raises(GentoolError, match="would be lost"), publishing(out):
        pytest.fail("training started")
    assert contents(out.parent) == before


def test_a_file_or_the_working_directory_is_no_out(out, monkeypatch):
    out.write_text("mine")
    with pytest.raises(GentoolError, match="would be lost"):
        publish(out)
    monkeypatch.chdir(out.parent)
    with pytest.raises(GentoolError, match="working directory"):
        publish(".")


def test_files_added_during_training_and_the_new_model_both_survive(out):
    publish(out)
    with pytest.raises(GentoolError, match="the new model is in"), publishing(out) as partial:
        save_model(partial, {"kind": "facts"}, {}, {})
        (out / "notes.txt").write_text("mine")
    assert (out / "notes.txt").read_text() == "mine"
    assert open_model(partial, "facts").arrays() == {}


def test_the_group_can_read_a_model_whatever_the_umask(out):
    umask = os.umask(0o077)
    try:
        publish(out)
    finally:
        os.umask(umask)
    assert all(path.stat().st_mode & stat.S_IRGRP for path in [out, *out.rglob("*")])
    assert (out / "reader").stat().st_mode & stat.S_IXGRP
