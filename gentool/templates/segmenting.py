"""Cutting texts into the segments of their likeliest paths."""

from collections.abc import Iterator, Sequence

import torch

from gentool.records import Record, Table
from gentool.templates.corpus.alignment import align
from gentool.templates.decoding.word_search import pad_chains
from gentool.templates.decoding.writing import Text
from gentool.templates.examples import Example, Span, encode
from gentool.templates.model import TemplateModel
from gentool.templates.networks.hsmm import Hsmm
from gentool.templates.networks.lattice import Junction, Lattice, along, best_path, chain_transition
from gentool.templates.networks.tensors import Batch
from gentool.templates.template import Chain

TOKENS = 2048  # in a batch: more would spill out of the processor's cache
Path = list[tuple[int, int]]  # each token's offset in its segment, and that segment's state


def segment_pairs(
    model: TemplateModel, pairs: Sequence[tuple[Table, str]]
) -> list[tuple[Table, list[Record]]]:
    """For each text, the table that it really states, and its segments."""
    alignments = align(pairs, model.reader)
    encoded = [encode(alignment, model.vocabulary) for alignment in alignments]
    paths = best_paths(model.hsmm, [example for example, _ in encoded])
    return [
        (alignment.stated, _segments(alignment.tokens.text, spans, path))
        for alignment, (_, spans), path in zip(alignments, encoded, paths, strict=True)
    ]


def segment_texts(model: TemplateModel, texts: Sequence[Text]) -> list[list[Record]]:
    """The segments of texts that the model wrote."""
    paths = best_paths(model.hsmm, [t.example for t in texts], [t.brief.chain for t in texts])
    return [_segments(t.output, t.spans, path) for t, path in zip(texts, paths, strict=True)]


@torch.inference_mode()
def best_paths(
    hsmm: Hsmm, examples: Sequence[Example], chains: Sequence[Chain | None] = ()
) -> list[Path]:
    """The path of each example; where it has a chain, the best one along that."""
    jobs = list(zip(examples, chains or [None] * len(examples), strict=True))
    paths: dict[tuple[Example, Chain | None], Path] = {}
    for group in ([job for job in jobs if job[1]], [job for job in jobs if not job[1]]):
        for part in _by_tokens(list(dict.fromkeys(group))):
            batch = Batch.of([example for example, _ in part], hsmm.length.device)
            lattice = hsmm(batch)
            if held := [chain for _, chain in part if chain]:
                links, holds_anchor = pad_chains(held, batch.tokens.device)
                fits = holds_anchor[:, None] == hsmm.is_anchor[batch.tokens][..., None]
                offsets, places = best_path(_along_chains(lattice, links, fits))
                states = links.gather(1, places)
            else:
                offsets, states = best_path(lattice)
            for job, *path in zip(part, offsets.tolist(), states.tolist(), strict=True):
                paths[job] = list(zip(*path, strict=True))
    return [paths[job] for job in jobs]


def _segments(text: str, spans: Sequence[Span], path: Path) -> list[Record]:
    """They join to exactly `text`. A space goes with plain words where there are any."""
    segments: list[Record] = []
    cuts, written, opens = [], 0, True
    for (start, end, field), (offset, state) in zip(spans, path, strict=False):
        opens |= offset == 0
        if start == end:
            continue
        after_field = bool(segments) and segments[-1]["field"] is not None
        if opens or after_field or field is not None:
            cuts.append(written if not segments or (after_field and field is None) else start)
            segments.append({"text": "", "state": state, "field": field})
        written, opens = end, False
    for segment, start, end in zip(segments, cuts, [*cuts[1:], len(text)], strict=False):
        segment["text"] = text[start:end]
    return segments


def _along_chains(lattice: Lattice, links: torch.Tensor, fits: torch.Tensor) -> Lattice:
    return Lattice(
        Junction(*(along(links, factor) for factor in lattice.junction)),
        along(links, lattice.emission) * fits[:, :, None],
        chain_transition(links, lattice.transition),
        lattice.lengths,
    )


def _by_tokens(
    jobs: list[tuple[Example, Chain | None]],
) -> Iterator[list[tuple[Example, Chain | None]]]:
    jobs.sort(key=lambda job: -len(job[0].tokens))
    start = 0
    while start < len(jobs):
        size = max(8, TOKENS // len(jobs[start][0].tokens))
        yield jobs[start : start + size]
        start += size
