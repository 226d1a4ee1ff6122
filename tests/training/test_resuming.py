"""The loop's state, on a toy that uses all of it: dropout, Muon, patience and two stages."""

import signal

import numpy as np
import pytest
import torch
from torch import nn

from gentool.commands.training import run_training
from gentool.nn.device import default_device
from gentool.nn.weights import to_arrays
from gentool.records import GentoolError
from gentool.storage import open_model, save_model
from gentool.training.budget import Budget
from gentool.training.gradients import halve
from gentool.training.loop import Task, fit, step_seconds


def toy(before_step=lambda batch: None, dropout=0.2, **settings):
    """The targets are noise, so validation soon gets worse."""
    torch.manual_seed(0)
    layers = nn.Linear(16, 32), nn.Dropout(dropout), nn.ReLU(), nn.Linear(32, 1)
    model = nn.Sequential(*layers).to(default_device())
    batches = [(x[:, 1:], x[:, :1]) for x in torch.randn(10, 12, 17).to(default_device())]

    def loss(batch):
        if model.training:
            before_step(batch)
        return nn.functional.mse_loss(model(batch[0]).float(), batch[1])

    return Task("toy", model, loss, batches[:7], batches[7:], 0.02, **settings)


def train(out, stop_at=None, stop=None, **options):
    """The number of steps that this attempt took, and the model."""
    taken = []

    def before_step(batch):
        taken.append(batch)
        if len(taken) == stop_at:
            stop()

    def learn(job):
        task = toy(before_step, muon=True, patience=3)
        steps = job.budget.to_steps(epoch=7, default=400, step_seconds=lambda: step_seconds(task))
        record = {"first": fit(task, steps, job.seed), "drawn": torch.rand(1).item()}
        record["second"] = fit(task, 30, job.seed + 1)
        save_model(job.folder, {"kind": "toy", "training": record}, to_arrays(task.model), {})
        return "done"

    run_training("toy", [{}], out, lambda record: record, learn, {}, **options)
    return len(taken), open_model(out, "toy")


def crash():
    raise ZeroDivisionError


@pytest.mark.parametrize("accumulate", [1, 3])
@pytest.mark.parametrize("done", [3, 7, 51, -10])
def test_a_run_goes_on_from_the_step_before_a_crash(tmp_path, accumulate, done):
    """In mid-epoch, at an epoch's end, with patience partly spent, and in the second stage."""
    batches, whole = train(tmp_path / "whole", accumulate=accumulate)
    assert 51 < whole.config["training"]["first"]["steps"] < 400
    done = done * accumulate % batches
    with pytest.raises(ZeroDivisionError):
        train(tmp_path / "m", done + 1, crash, accumulate=accumulate, checkpoint_seconds=0)
    rest, resumed = train(tmp_path / "m", accumulate=accumulate)
    assert (done + rest, resumed.config) == (batches, whole.config)


def test_ctrl_c_in_python_saves_and_minutes_are_measured_once(tmp_path):
    budget = Budget(minutes=0.1)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "m", 25, lambda: signal.raise_signal(signal.SIGINT), budget=budget)
    taken, model = train(tmp_path / "m", budget=budget)
    first, second = (model.config["training"][name]["steps"] for name in ("first", "second"))
    assert taken == first + second - (25 - 21)


def test_epochs_count_the_batches_of_every_step(tmp_path):
    _, model = train(tmp_path / "m", budget=Budget(epochs=2), accumulate=2)
    assert model.config["training"]["first"]["steps"] == 7


@pytest.fixture
def fp32(monkeypatch):
    monkeypatch.setattr("gentool.nn.hardware.chosen.precision", "fp32")


def assert_alike(first, second, tolerance):
    for ours, theirs in zip(*(to_arrays(t.model).values() for t in (first, second)), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=tolerance)


def test_a_batch_that_is_too_large_is_taken_in_parts(fp32, caplog):
    calls = []

    def run_out(batch):
        calls.append(len(batch[0]))
        if len(batch[0]) > 2 or len(calls) == 5:  # also after some parts have added gradients
            torch.empty(2**60, dtype=torch.uint8)

    whole, parted = toy(dropout=0), toy(run_out, dropout=0)
    for task in (whole, parted):
        fit(task, 10, seed=0)
    assert_alike(whole, parted, 1e-5)
    assert caplog.text.count("in parts") == 1


def test_a_single_example_that_is_too_large_is_an_error():
    with pytest.raises(GentoolError, match="out of memory in training"):
        fit(toy(lambda batch: torch.empty(2**60, dtype=torch.uint8)), 10, seed=0)


def test_only_a_batch_with_one_first_axis_is_halved():
    assert halve([1, 2, 3]) == [([1], 1 / 3), ([2, 3], 2 / 3)]
    (first, _), _ = halve({"ids": torch.arange(4), "mask": None})
    assert (first["ids"].tolist(), first["mask"]) == ([0, 1], None)
    assert len(halve((torch.zeros(4), torch.zeros(6)))) == 1


@pytest.mark.gpu
def test_a_gpu_that_runs_out_of_memory_takes_parts(fp32):
    def run_out(batch):
        torch.empty(2**42 if len(batch[0]) > 6 else 1, device="cuda")

    whole, parted = toy(dropout=0), toy(run_out, dropout=0)
    for task in (whole, parted):
        fit(task, 10, seed=0)
    assert_alike(whole, parted, 1e-4)
