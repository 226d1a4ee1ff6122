import pytest
import torch

from gentool.nn.dropout import Dropout
from gentool.nn.softmax import target_log_probs


def test_dropout_keeps_the_mean_and_changes_with_each_call():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.25), torch.ones(300, 300)
    first, second = dropout(ones), dropout(ones)
    assert first.unique().tolist() == pytest.approx([0, 4 / 3])
    assert first.mean().item() == pytest.approx(1, abs=0.01)
    assert ((first == 0) & (second == 0)).float().mean().item() == pytest.approx(1 / 16, abs=0.01)
    assert torch.equal(dropout.eval()(ones), ones)


def test_label_smoothing_equals_torchs():
    torch.manual_seed(0)
    states, weight, targets = torch.randn(9, 8), torch.randn(20, 8), torch.randint(20, (9,))
    right, mean = target_log_probs(states, weight, targets)
    expected = torch.nn.functional.cross_entropy(states @ weight.T, targets, label_smoothing=0.1)
    torch.testing.assert_close(-(0.9 * right + 0.1 * mean).mean(), expected)
