"""A writer's samples for records, in batches of like size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import torch

from gentool.records import Record, RecordError, attempt, content_seed
from gentool.search.constraints import Constrained
from gentool.search.sampler import Sampling, draw
from gentool.search.translation import Translator, Work
from gentool.search.writer import Search
from gentool.search.writing import Output, Request, limit_of, share

SEEDING_KEYS = ("id", "sample", "text", "question", "context", "table", "prefix")


@dataclass(frozen=True)
class Drawer:
    translator: Translator  # which splits a record into parts, and joins their outputs
    sampling: Sampling
    count: int
    seed: int

    def __call__(self, records: Sequence[Record]) -> list[list[Record] | RecordError]:
        """`count` copies of each record, with `output`, `score` and, if several, `sample`."""
        works = [attempt(self.translator.plan, record) for record in records]
        requests, seeds = [], []
        for work in (work for work in works if isinstance(work, Work)):
            own = content_seed(self.seed, *map(work.record.get, SEEDING_KEYS))
            for number in range(self.count):
                requests += work.requests
                seeds += [content_seed(own, number, part) for part in range(len(work.requests))]
        outputs = iter(self._outputs(requests, seeds))

        def samples(work: Work) -> list[Record]:
            drawn = [list(islice(outputs, len(work.requests))) for _ in range(self.count)]
            # A row that was left no token to draw has no finite score, and is no text.
            found = ([[part] if part.score > -math.inf else [] for part in own] for own in drawn)
            joined = [self.translator.joined(work, parts) for parts in found]
            return (
                joined if self.count == 1 else [r | {"sample": n} for n, r in enumerate(joined, 1)]
            )

        return [attempt(samples, work) if isinstance(work, Work) else work for work in works]

    def _outputs(self, requests: Sequence[Request], seeds: Sequence[int]) -> list[Output]:
        writer, how = self.translator.writer, self.translator.how
        limits = [limit_of(writer, request, how) for request in requests]
        sizes = [writer.size(each.source) for each in requests]
        if how.max_length:
            sizes = list(map(max, sizes, limits))

        @torch.inference_mode()
        def draw_batch(places: list[int]) -> list[Output]:
            sources, prefixes = zip(
                *((requests[p].source, requests[p].prefix) for p in places), strict=True
            )
            own_limits, own_seeds = [limits[p] for p in places], [seeds[p] for p in places]
            stepper, state = writer.begin(sources, Search(own_limits))
            held = Constrained(
                stepper, prefixes, own_limits, writer.device, how.min_length, how.block_ngrams
            )
            drawn = draw(held, held.first_state(state), own_seeds, self.sampling, writer.device)
            return [
                Output(writer.decode(said, source), said, score, len(said) >= limit)
                for ((*said, _), score, _), source, limit in zip(
                    drawn, sources, own_limits, strict=True
                )
            ]

        return share(draw_batch, sizes, writer, beam=1)
