import random

import numpy as np
import torch

from gentool.training import spool


def test_batches_on_disk_hold_every_example_within_the_budget(monkeypatch):
    monkeypatch.setattr(spool, "POOL_BYTES", 200_000)
    chance = random.Random(0)
    sizes = [(size := chance.randint(1, 40), size + chance.randint(0, 4)) for _ in range(1000)]
    examples = ({"x": np.full(x, n), "y": np.full(y, n)} for n, (x, y) in enumerate(sizes, 1))
    batches = spool.SpooledBatches(
        examples, lambda example: (len(example["x"]), len(example["y"])), 400, torch.device("cpu")
    )
    found = {
        x[0].item(): (x.count_nonzero().item(), y.count_nonzero().item())
        for batch in batches
        for x, y in zip(batch["x"], batch["y"], strict=True)
    }
    assert found == dict(enumerate(sizes, 1))
    padded = [batch["x"].numel() + batch["y"].numel() for batch in batches]
    assert max(padded) <= 400
    assert sum(padded) < 1.15 * sum(map(sum, sizes))
