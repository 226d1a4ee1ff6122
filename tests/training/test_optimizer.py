import torch
from torch import nn

from gentool.nn.hardware import chosen
from gentool.training.optimizer import Muon, make_optimizers


def test_muon_follows_torch():
    chosen.precision = "fp32"
    torch.manual_seed(0)
    starts = [torch.randn(shape) for shape in ((16, 48), (16, 48), (48, 16))]
    ours, theirs = ([nn.Parameter(start.clone()) for start in starts] for _ in range(2))
    optimizers = [Muon(ours, 0.1), torch.optim.Muon(theirs, 0.1, adjust_lr_fn="match_rms_adamw")]
    optimizers[0].param_groups[0]["lr"] = 0.1
    for _ in range(3):
        for one, other in zip(ours, theirs, strict=True):
            one.grad = torch.randn_like(one)
            other.grad = one.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    for start, one, other in zip(starts, ours, theirs, strict=True):
        assert (one - other).norm() < 0.03 * (other - start).norm()  # torch's is in bf16


def test_embeddings_gates_and_biases_stay_with_adamw():
    model = nn.Sequential(nn.Embedding(50, 32), nn.Linear(32, 32), nn.Linear(32, 1))
    adamw, muon = (each.param_groups[0]["params"] for each in make_optimizers(model, 0, True))
    assert [weight.shape for weight in muon] == [(32, 32)]
    assert len(adamw) == 4
