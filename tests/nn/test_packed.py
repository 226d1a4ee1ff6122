import pytest
import torch
from torch import nn
from torch.testing import assert_close

from gentool.nn.packed import PackedLinear, pack_linears


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("none", nn.Identity()),
        ("relu", nn.ReLU()),
        ("gelu", nn.GELU()),
        ("gelu_tanh", nn.GELU("tanh")),
        ("silu", nn.SiLU()),
    ],
)
def test_equals_the_plain_layer(name, function):
    plain, x = nn.Linear(24, 40), 3 * torch.randn(3, 24, 5).mT
    assert_close(PackedLinear(plain.weight, plain.bias, name)(x), function(plain(x)))


def test_packing_a_model_keeps_its_answers():
    model = nn.Sequential(nn.Linear(8, 16, bias=False), nn.Sequential(nn.Tanh(), nn.Linear(16, 4)))
    x = torch.randn(6, 8)
    expected = model(x)
    pack_linears(model, torch.float32)
    assert not list(model.parameters())
    assert_close(model(x), expected)
