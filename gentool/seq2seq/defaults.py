"""Settings that suit a corpus and a budget, for whatever the user left open."""

import math
from dataclasses import asdict, replace

from gentool.nn.transformer import heads_for
from gentool.seq2seq.settings import Architecture, Settings

SMALL, LARGE = 100_000, 50_000_000  # tokens
MIN_STEPS = 500


def overruled(suggested: Settings, given: Settings) -> Settings:
    return replace(suggested, **{k: v for k, v in asdict(given).items() if v is not None})


def choose_architecture(settings: Settings, tokens: int) -> Architecture:
    arch = settings.arch or "transformer"
    width = settings.width or (128 if tokens < SMALL else 256 if tokens < LARGE else 512)
    deep = 2 if tokens < SMALL else 3 if tokens < LARGE else 6
    layers = settings.layers or (deep if arch == "transformer" else 1)
    return Architecture(
        arch=arch,
        copy=bool(settings.copy),
        coverage=bool(settings.coverage),
        experts=settings.experts or 1,
        width=width,
        layers=layers,
        decoder_layers=settings.decoder_layers or layers,
        heads=heads_for(width),
        feed_forward=4 * width,
    )


def choose_batch_tokens(tokens: int) -> int:
    """Source and target tokens together, padding included."""
    return min(max(256 * round(math.sqrt(tokens) / 60), 512), 6144)


def choose_steps(tokens: int, epoch: int) -> int:
    """A larger corpus needs fewer passes."""
    epochs = min(max(10 * math.sqrt(1e6 / tokens), 2), 40)
    return max(MIN_STEPS, round(epochs * epoch))
