"""A writer's work on records: their parts go through the search together, and are joined again."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any

from gentool.records import Record, RecordError, attempt, text_of
from gentool.records.keys import targets_of
from gentool.search.writer import Decoding, Reading, Writer
from gentool.search.writing import Likelihood, Output, Request, rescore, write
from gentool.text.sentences import split_sentences

NOTES = ("truncated", "windows", "omitted", "n_best", "trace")


@dataclass
class Work:
    """What a record asks of the search."""

    record: Record
    reading: Reading[Any]
    requests: list[Request]


@dataclass(frozen=True)
class Translator:
    writer: Writer[Any]
    how: Decoding
    truncate: bool = False
    tracer: Callable[[Sequence[Request], Sequence[Output]], list[Record]] | None = None

    def translate(self, records: Sequence[Record]) -> list[Record | RecordError]:
        """Each record with its `output` and `score`."""
        works = [attempt(self.plan, record) for record in records]
        found = iter(write(self.writer, _requests(works), self.how, traced=bool(self.tracer)))
        results: list[Record | RecordError] = []
        written: list[tuple[Record, Request, Output]] = []
        for work in works:
            if isinstance(work, RecordError):
                results.append(work)
                continue
            parts = list(islice(found, len(work.requests)))
            results.append(result := attempt(self.joined, work, parts))
            if self.tracer and not isinstance(result, RecordError):
                result["trace"] = []
                pairs = zip(work.requests, parts, strict=True)
                written += [(result, request, best) for request, (best, *_) in pairs]
        if self.tracer and written:
            owners, requests, outputs = zip(*written, strict=True)
            for owner, part in zip(owners, self.tracer(requests, outputs), strict=True):
                owner["trace"].append(part)
        return results

    def score_targets(self, records: Sequence[Record]) -> list[Record | RecordError]:
        """Each record with the `score`, `log_likelihood` and `perplexity` of its `target`."""
        plans = [attempt(self._plan_targets, record) for record in records]
        works = [work for plan in plans if isinstance(plan, list) for work in plan]
        found = iter(rescore(self.writer, _requests(works), self.how))
        return [
            _likelihoods(plan[0], [list(islice(found, len(work.requests))) for work in plan])
            if isinstance(plan, list)
            else plan
            for plan in plans
        ]

    def plan(self, record: Record) -> Work:
        reading = self.writer.read(record, self.truncate)
        requests = [Request(source, room=reading.room) for source in reading.parts]
        if requests and record.get("prefix") is not None:
            requests[0] = self._given(text_of(record, "prefix"), reading, 0, "prefix")
        return Work(reading.record or record, reading, requests)

    def _plan_targets(self, record: Record) -> list[Work]:
        """A reference of as many sentences as the source has parts is scored part by part."""
        parted, works = self.writer.read(record, self.truncate), []
        for target in [""] if record.get("target") == "" else targets_of(record):
            reading, texts = parted, split_sentences(target) if parted.parts[1:] else [target]
            if parted.parts[1:] and len(texts) != len(parted.parts):
                reading, texts = self.writer.read(record, True), [target]
            if target and not reading.parts:
                raise RecordError("the source is empty, so its 'target' has no likelihood")
            given = enumerate(texts[: len(reading.parts)])
            requests = [self._given(text, reading, part, "target") for part, text in given]
            works.append(Work(reading.record or record, reading, requests))
        return works

    def _given(self, text: str, reading: Reading[Any], part: int, key: str) -> Request:
        tokens = self.writer.encode(text, reading.parts[part])
        if len(tokens) > reading.room:
            raise RecordError(f"{key!r} has over {reading.room:,} tokens; shorten it")
        return Request(reading.parts[part], tokens, reading.room)

    def joined(self, work: Work, parts: list[list[Output]]) -> Record:
        if not all(parts):
            raise RecordError("no text meets the limits; relax --min-length or --block-ngrams")
        # The best ways through all the parts.
        best: list[tuple[float, str]] = [(0.0, "")]
        for outputs, gap in zip_longest(parts, ["", *work.reading.gaps][: len(parts)]):
            gap = " " if gap is None else gap
            longer = [
                (s + each.score, text + gap + each.text) for s, text in best for each in outputs
            ]
            best = sorted(longer, key=lambda way: -way[0])[: self.how.n_best]
        ways = [{"output": text, "score": round(score, 4)} for score, text in best]
        result = _fresh(work.record) | ways[0] | work.reading.notes
        if any(outputs[0].truncated for outputs in parts):
            result["truncated"] = True
        return result | ({"n_best": ways} if self.how.n_best > 1 else {})


def _requests(works: Sequence[Work | RecordError]) -> list[Request]:
    return [request for work in works if isinstance(work, Work) for request in work.requests]


def _fresh(record: Record) -> Record:
    """Less what an earlier translation noted, which would now be false."""
    if "output" not in record:
        return dict(record)
    return {key: value for key, value in record.items() if key not in NOTES}


def _likelihoods(work: Work, references: list[list[Likelihood]]) -> Record:
    """Lists, if `target` is one."""
    figures = []
    for parts in references:
        total, tokens = sum(p.log_probability for p in parts), sum(p.tokens for p in parts)
        figures.append(
            {
                "score": round(sum(part.score for part in parts), 4),
                "log_likelihood": round(total, 4),
                "perplexity": round(math.exp(min(-total / max(1, tokens), 100)), 4),
                "tokens": tokens,
            }
        )
    several = {key: [each[key] for each in figures] for key in figures[0]}
    listed = isinstance(work.record["target"], list)
    return work.record | (several if listed else figures[0]) | work.reading.notes
