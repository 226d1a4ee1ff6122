"""Randomness that depends on what a record says, so that order and sharding change nothing."""

import hashlib
import json
from typing import Any


def content_seed(seed: int, *content: Any) -> int:
    """A seed under 2**63, the same in every process."""
    spelled = json.dumps([seed, *content], sort_keys=True, default=repr)
    return int.from_bytes(hashlib.blake2b(spelled.encode(), digest_size=8).digest()) >> 1
