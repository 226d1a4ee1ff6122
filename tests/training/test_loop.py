import pytest
import torch

from gentool.records import GentoolError
from gentool.training.batches import by_length, hold_out
from gentool.training.budget import Budget
from gentool.training.loop import Task, fit, step_seconds


def line_fitting(loss=torch.nn.functional.mse_loss):
    torch.manual_seed(0)
    model = torch.nn.Linear(1, 1)
    batches = list(torch.linspace(-1, 1, 64)[torch.randperm(64)].view(8, 8, 1))
    return Task(
        "line", model, lambda x: loss(model(x).float(), 3 * x - 1), batches, batches, 0.1, 0
    )


def test_it_finds_a_known_line():
    task = line_fitting()
    record = fit(task, 400, seed=0)
    assert (task.model.weight.item(), task.model.bias.item()) == pytest.approx((3, -1), abs=0.03)
    assert record == {"steps": 400, "valid_loss": pytest.approx(0, abs=1e-3)}


def test_one_seed_gives_one_model_even_after_timing():
    first, second, other = line_fitting(), line_fitting(), line_fitting()
    step_seconds(second)
    for task, seed in ((first, 1), (second, 1), (other, 2)):
        fit(task, 20, seed)
    assert first.model.weight.item() == second.model.weight.item() != other.model.weight.item()


def test_frozen_parameters_stay():
    task = line_fitting()
    before = task.model.bias.requires_grad_(False).item()
    fit(task, 20, seed=0)
    assert task.model.bias.item() == before


def test_divergence_is_an_error():
    with pytest.raises(GentoolError, match="diverged"):
        fit(line_fitting(lambda guess, _: (guess / 0).sum()), 3, seed=0)


@pytest.mark.parametrize(
    ("budget", "steps"),
    [(Budget(), 7), (Budget(steps=3), 3), (Budget(epochs=2.5), 25), (Budget(minutes=2), 240)],
)
def test_budgets_become_steps(budget, steps):
    assert budget.to_steps(epoch=10, default=7, step_seconds=lambda: 0.5) == steps


@pytest.mark.parametrize("given", [{"steps": 1, "epochs": 1}, {"minutes": 0}])
def test_a_budget_is_one_positive_number(given):
    with pytest.raises(GentoolError):
        Budget(**given)


def test_batches_hold_every_example_beside_ones_of_like_length():
    words = ["a" * n for n in (5, 1, 4, 2, 3)]
    assert by_length(words, len, 2) == [["a", "aa"], ["aaa", "aaaa"], ["aaaaa"]]


def test_a_source_is_held_out_with_all_its_examples():
    examples = [(source, copy) for copy in range(3) for source in range(100)]
    train, valid = hold_out(examples, lambda example: example[0], seed=0)
    assert (len(train), len(valid)) == (285, 15)
    assert {source for source, _ in train}.isdisjoint(source for source, _ in valid)
