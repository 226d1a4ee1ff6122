"""Training a seq2seq model from pairs that stream past."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from gentool.nn.device import default_device, mixed_precision
from gentool.nn.padding import Arrays
from gentool.records import GentoolError
from gentool.seq2seq import defaults
from gentool.seq2seq.codecs.codec import Codec, Pair
from gentool.seq2seq.codecs.kinds import codec_class
from gentool.seq2seq.model import Seq2Seq
from gentool.seq2seq.networks.encoders import Batch
from gentool.seq2seq.networks.network import Network
from gentool.seq2seq.settings import Settings, SourceKind
from gentool.training.budget import Budget
from gentool.training.from_tokens import fit_tokens
from gentool.training.spool import SpooledBatches

MOST_HELD_OUT = 500  # sources


@dataclass
class Corpus:
    """`train` and `valid` may be read more than once. With no `valid`, a slice is held out."""

    train: Iterable[Pair[Any]]
    valid: Iterable[Pair[Any]] | None
    scratch: Path
    counts: Counter[str] = field(default_factory=Counter)  # of the training pairs

    def batches(
        self, codec: Codec[Any], sources: int, budget: int, seed: int
    ) -> tuple[SpooledBatches, SpooledBatches]:
        chance = random.Random(seed)
        count = min(sources // 20, MOST_HELD_OUT) if self.valid is None else 0
        held = set(chance.sample(range(sources), count))
        valid: list[Pair[Any]] = []

        def kept() -> Iterator[Pair[Any]]:
            for place, pair in enumerate(self.train):
                if place in held:
                    valid.append(pair)
                else:
                    yield pair

        def spool(pairs: Iterable[Pair[Any]], counts: Counter[str]) -> SpooledBatches:
            examples = _examples(codec, pairs, chance, counts)
            return SpooledBatches(examples, codec.lengths, budget, default_device(), self.scratch)

        return spool(kept(), self.counts), spool(self.valid or valid, Counter())


def train_model(
    source: SourceKind,
    corpus: Corpus,
    settings: Settings,
    init: Seq2Seq | None,
    budget: Budget,
    seed: int,
) -> tuple[Seq2Seq, int, dict[str, Any]]:
    """The model, its best expert, and its training record."""
    if init:
        codec = init.codec.adapt(corpus.train)
    else:
        codec = codec_class(source).learn(corpus.train, settings)
    settings = defaults.overruled(codec.suggest(), settings)
    sources, tokens = _measure(codec, corpus.train)
    batch_tokens = settings.batch_tokens or defaults.choose_batch_tokens(tokens)
    train, valid = corpus.batches(codec, sources, batch_tokens, seed)
    if not train:
        raise GentoolError("every pair is empty or too long; check the records, or --max-source")

    torch.manual_seed(seed)
    if init:
        model = replace(init, codec=codec)
    else:
        model = Seq2Seq.new(source, codec, defaults.choose_architecture(settings, tokens))
    network = model.network.to(default_device())
    record: dict[str, Any] = {"seed": seed, **corpus.counts, "batch_tokens": batch_tokens}
    record |= fit_tokens(
        network,
        network.loss,
        (train, valid),
        settings,
        budget,
        seed,
        default_steps=defaults.choose_steps(tokens, len(train)),
        tuning=bool(init),
    )
    if network.architecture.experts == 1:
        return model, 1, record
    shares = _expert_shares(network, train)
    return model, shares.index(max(shares)) + 1, record | {"expert_shares": shares}


def _examples(
    codec: Codec[Any], pairs: Iterable[Pair[Any]], chance: random.Random, counts: Counter[str]
) -> Iterator[Arrays]:
    for item, targets in (lesson for pair in pairs for lesson in codec.lessons(*pair)):
        source = codec.prepare(item, targets, chance) if targets else None
        examples = list(codec.examples(source, targets)) if source else []
        counts["pairs"] += len(examples)
        counts["skipped"] += max(1, len(targets)) - len(examples)
        counts["truncated"] += len(examples) if source and source.truncated else 0
        counts["target_tokens"] += sum(len(example["target"]) for example in examples)
        yield from examples


def _measure(codec: Codec[Any], pairs: Iterable[Pair[Any]]) -> tuple[int, int]:
    """The number of sources, and about how many tokens they and their targets have."""
    sources = sum(1 for _ in pairs)
    stride = sources // 300 + 1
    some = _examples(codec, islice(pairs, 0, None, stride), random.Random(0), Counter())
    return sources, max(1, stride * sum(sum(codec.lengths(example)) for example in some))


@torch.no_grad()
def _expert_shares(network: Network, batches: Sequence[Batch]) -> list[float]:
    """The share of the examples that each expert fits best."""
    with mixed_precision(default_device()):
        some = (batches[place] for place in range(0, len(batches), len(batches) // 20 + 1))
        chosen = torch.cat([network.assign(batch, network.remember(batch)) for batch in some])
    counts = chosen.bincount(minlength=network.architecture.experts)
    return [round(count / len(chosen), 3) for count in counts.tolist()]
