"""The training examples whose states are nearest to those of a trace."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from gentool.records import GentoolError, Record, counted, map_records, notify, progress, targets_of
from gentool.search.beam import top_k
from gentool.search.inspection import Inspection, Inspector, pieces
from gentool.search.writer import Writer
from gentool.search.writing import batches

NEAREST = 5
MAX_NUMBERS = 2**30  # in all the states that are kept: 2 GiB in bf16
_READ_AT_ONCE, _QUERIES_AT_ONCE = 2048, 128
_MARKED = {"source": "source", "steps": "target"}  # each side of a trace, and of an example


class Example(NamedTuple):
    location: str
    source: Any
    tokens: list[int]
    image: str | None


class Bank(NamedTuple):
    """The states of one side of every example."""

    states: Tensor  # [states, width], of unit length
    examples: Tensor  # [states]
    positions: Tensor  # [states]


class Neighbors:
    @torch.inference_mode()
    def __init__(self, writer: Writer[Any], inspector: Inspector, records: Iterable[Record]):
        self.writer, self.inspector = writer, inspector
        self.examples: list[Example] = []
        states: dict[str, list[Tensor]] = {side: [] for side in _MARKED}
        numbers = 0
        for example, inspection in self._inspected(records):
            self.examples.append(example)
            for side, own in _sides(inspection, has_tokens=example.image is None).items():
                states[side].append(normalize(own))
                numbers += own.numel()
            if numbers > MAX_NUMBERS:
                notify(
                    f"--neighbors keeps the states of {counted(len(self.examples), 'example')} "
                    "from the start of its file, and leaves out the rest; give it a sample"
                )
                break
        if not self.examples:
            raise GentoolError("--neighbors has no source with a 'target'; give the training file")
        self.banks = {side: _bank(own) for side, own in states.items() if own}

    def add_to(self, parts: Sequence[Record], inspections: Sequence[Inspection]) -> None:
        """Give each token its `neighbors` and its `point`, and each part its `examples`."""
        for part, inspection in zip(parts, inspections, strict=True):
            cited: dict[int, tuple[int, dict[str, list[str]]]] = {}
            for side, states in _sides(inspection, has_tokens="source" in self.banks).items():
                self._add_side(part[side], side, normalize(states), cited)
            part["examples"] = [
                {"location": self.examples[number].location}
                | {name: "".join(texts) for name, texts in sides.items()}
                for number, (_, sides) in cited.items()
            ]

    def _add_side(
        self,
        tokens: list[Record],
        side: str,
        states: Tensor,
        cited: dict[int, tuple[int, dict[str, list[str]]]],
    ) -> None:
        bank = self.banks[side]
        similarities, found = _nearest(states, bank.states)  # [tokens, NEAREST]
        points = project(torch.cat([states[:, None], bank.states[found]], 1))
        columns = (bank.examples[found], bank.positions[found], similarities, points[:, 1:])
        rows = zip(*(x.tolist() for x in columns), strict=True)
        for token, point, row in zip(tokens, points[:, 0].tolist(), rows, strict=True):
            token |= {"point": point, "neighbors": []}
            for number, position, similarity, near in zip(*row, strict=True):
                if number not in cited:
                    cited[number] = len(cited), self._pieces(self.examples[number])
                place, sides = cited[number]
                token["neighbors"].append(
                    {"example": place, **_span(sides[_MARKED[side]], position)}
                    | {"similarity": round(similarity, 3), "point": near}
                )

    def _pieces(self, example: Example) -> dict[str, list[str]]:
        layout = self.inspector.layout(example.source)
        target = pieces(
            example.tokens, partial(self.inspector.decode_opening, source=example.source)
        )
        source = [example.image] if example.image else [each["text"] for each in layout["source"]]
        return {"source": source, "target": [*target, ""]}

    def _inspected(self, records: Iterable[Record]) -> Iterator[tuple[Example, Inspection]]:
        examples = chain.from_iterable(map_records(records, self._examples_of))
        with progress("Reading --neighbors") as advance:
            while some := list(islice(examples, _READ_AT_ONCE)):
                sizes = [max(self.writer.size(each.source), len(each.tokens)) for each in some]
                for places in batches(sizes, self.writer, beam=8):
                    _, sources, tokens, _ = zip(
                        *(batch := [some[at] for at in places]), strict=True
                    )
                    yield from zip(batch, self.inspector.inspect(sources, tokens), strict=True)
                advance(len(some))

    def _examples_of(self, record: Record) -> list[Example]:
        location = getattr(record, "location", "")
        return [
            Example(location, source, self.writer.encode(target, source), record.get("image"))
            for source in self.writer.read(record, True).parts
            for target in ([] if record.get("target") == "" else targets_of(record))
        ]


def _sides(inspection: Inspection, has_tokens: bool) -> dict[str, Tensor]:
    """The patches of an image have no words to show, so only its steps have neighbours."""
    source = {"source": inspection.source_states} if has_tokens else {}
    return source | {"steps": inspection.step_states}


def _bank(states: list[Tensor]) -> Bank:
    lengths = torch.tensor([len(each) for each in states], device=states[0].device)
    examples = torch.repeat_interleave(lengths)
    starts = lengths.cumsum(0) - lengths
    positions = torch.arange(len(examples), device=lengths.device) - starts[examples]
    return Bank(torch.cat(states), examples, positions)


def _nearest(queries: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
    count = min(NEAREST, len(states))
    found = [top_k(some @ states.T, count) for some in queries.split(_QUERIES_AT_ONCE)]
    similarities, places = zip(*found, strict=True)
    return torch.cat(similarities).float().clamp(max=1), torch.cat(places)


def _span(texts: list[str], position: int) -> Record:
    end = sum(map(len, texts[: position + 1]))
    return {"start": end - len(texts[position].lstrip()), "end": end}


def project(states: Tensor) -> Tensor:
    """[..., width] onto the first two principal components of all of them, [..., 2]."""
    centred = states.flatten(0, -2).float()
    centred = centred - centred.mean(0)
    axes = torch.linalg.svd(centred, full_matrices=False).Vh[:2]
    points = pad(centred @ axes.T, (0, 2 - len(axes)))
    return points.double().round(decimals=3).view(*states.shape[:-1], 2)
