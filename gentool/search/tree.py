"""One input's share of a beam search, as the tree that a trace lists."""

from collections.abc import Callable, Sequence

from gentool.records import Record
from gentool.search.beam import Expansion

Path = tuple[int, ...]


def branches(
    history: Sequence[Expansion], owner: int, chosen: Path, label: Callable[[Path], Record]
) -> list[Record]:
    """Every hypothesis that entered the beam, by step and then best first.

    `chosen` ends in the end token, and `label` names the last token of a path.
    """
    nodes: list[Record] = []
    grown: dict[int, tuple[int | None, Path]] = {owner: (None, ())}  # by place in the last step
    for made in history:
        places = (made.owners == owner).nonzero()[:, 0]
        columns = (made.parents[places], made.tokens[places], made.scores[places], places)
        before, grown = grown, {}
        for parent, token, score, place in zip(*(x.tolist() for x in columns), strict=True):
            parent_node, path = before[parent]
            path = (*path, token)
            fate = "finished" if token == chosen[-1] else "pruned"
            fate = "chosen" if path == chosen[: len(path)] else fate
            if parent_node is not None and nodes[parent_node]["fate"] == "pruned":
                nodes[parent_node]["fate"] = "extended"
            grown[place] = len(nodes), path
            link = {"parent": parent_node, "score": round(score, 3), "fate": fate}
            nodes.append(label(path) | link)
    return nodes
