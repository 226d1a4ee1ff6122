"""Training a seq2seq model from pairs that stream past."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch

from gentool.nn.device import default_device, mixed_precision
from gentool.seq2seq import defaults
from gentool.seq2seq.codecs.codec import Codec, Pair
from gentool.seq2seq.codecs.kinds import codec_class
from gentool.seq2seq.model import Seq2Seq
from gentool.seq2seq.networks.encoders import Batch
from gentool.seq2seq.networks.network import Network
from gentool.seq2seq.settings import Settings, SourceKind
from gentool.training.budget import Budget
from gentool.training.corpus import Corpus, Group
from gentool.training.from_tokens import fit_tokens

MOST_HELD_OUT = 500  # sources


def train_model(
    source: SourceKind,
    corpus: Corpus[Pair[Any]],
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
    sources, tokens = corpus.measure(partial(_groups, codec, random.Random(0)), codec.lengths)
    batch_tokens = settings.batch_tokens or defaults.choose_batch_tokens(tokens)
    chance, count = random.Random(seed), min(sources // 20, MOST_HELD_OUT)
    held = set(chance.sample(range(sources), count if corpus.valid is None else 0))
    train, valid, counts = corpus.batches(
        partial(_groups, codec, chance), lambda item, _: item in held, batch_tokens, codec.lengths
    )

    torch.manual_seed(seed)
    if init:
        model = replace(init, codec=codec)
    else:
        model = Seq2Seq.new(source, codec, defaults.choose_architecture(settings, tokens))
    network = model.network.to(default_device())
    record: dict[str, Any] = {"seed": seed, **counts, "batch_tokens": batch_tokens}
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


def _groups(codec: Codec[Any], chance: random.Random, pair: Pair[Any]) -> Iterator[Group]:
    for item, targets in codec.lessons(*pair):
        source = codec.prepare(item, targets, chance) if targets else None
        examples = list(codec.examples(source, targets)) if source else []
        skipped = max(1, len(targets)) - len(examples)
        yield Group(examples, skipped, bool(source and source.truncated))


@torch.no_grad()
def _expert_shares(network: Network, batches: Sequence[Batch]) -> list[float]:
    """The share of the examples that each expert fits best."""
    with mixed_precision(default_device()):
        some = (batches[place] for place in range(0, len(batches), len(batches) // 20 + 1))
        chosen = torch.cat([network.assign(batch, network.remember(batch)) for batch in some])
    counts = chosen.bincount(minlength=network.architecture.experts)
    return [round(count / len(chosen), 3) for count in counts.tolist()]
