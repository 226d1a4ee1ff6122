"""Choosing and ordering cells: whom to describe next, then with which pattern of fields."""

from collections.abc import Sequence
from itertools import permutations, takewhile
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from gentool.nn.dropout import Dropout
from gentool.nn.padding import Arrays, collate
from gentool.planner.alignment import Document
from gentool.planner.features import Features, multi_hot, profile
from gentool.planner.patterns import Repertoire, cells_of
from gentool.planner.plan import MAX_SENTENCES, Plan
from gentool.planner.sheet import Sheet, amount

MANY = 5
"""Greater counts of sentences look the same."""
EAGERNESS, DETAIL = 8.0, 1.1
"""While a plan is under its quota of cells, what going on earns, and each cell of a pattern."""
REPETITION = 2.0
"""What a pattern then loses for each earlier use, or the longest would always win."""


class _Encoded(NamedTuple):
    """Entity 0 is nobody: the subject before the first sentence, and the choice to stop."""

    entities: Tensor  # [table, entity, width]
    worth: Tensor  # [table, entity, 2 * field] of saying its own cell, then its counterpart's
    heads: Tensor  # [table, entity]


class Chooser(nn.Module):
    uses: Tensor  # [pattern, 2 * field]
    opens: Tensor  # [pattern]

    def __init__(self, features: Features, repertoire: Repertoire, width: int) -> None:
        super().__init__()
        self.features, self.repertoire = features, repertoire
        slots = [(key, other) for other in (False, True) for key in repertoire.keys]
        uses = [[float(slot in pattern) for slot in slots] for pattern in repertoire.patterns]
        self.register_buffer("uses", torch.tensor(uses), persistent=False)
        opens = [index in repertoire.openings for index in range(len(uses))]
        self.register_buffer("opens", torch.tensor(opens), persistent=False)
        self.dropout = Dropout(0.2)
        self.row = nn.Linear(len(features), width + len(slots))
        self.head = nn.Linear(width, width)
        self.pattern = nn.Embedding(1 + len(uses), width)
        self.history = nn.GRU(width, width, batch_first=True)
        self.relation = nn.Embedding(4 * MANY * MANY, width)
        self.mix = nn.Linear(width, width)
        self.whom = nn.Linear(width, 1)
        self.how = nn.Linear(width, len(uses) + len(slots))
        for embedding in (self.pattern, self.relation):
            nn.init.normal_(embedding.weight, std=0.1)

    def example(self, document: Document) -> Arrays:
        ids = {entity: index for index, entity in enumerate(document.sheet.rows, 1)}
        steps = list(self.repertoire.steps(document))
        patterns = [self.repertoire.ids.get(pattern or (), -1) + 1 for _, pattern in steps]
        return {
            **self._arrays(document.sheet),
            "subjects": np.array([0, *(ids[entity] for entity, _ in steps), 0]),
            "patterns": np.array([0, *patterns, 0]),
            "steps": np.ones(len(steps) + 1, bool),
        }

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        encoded, steps = self._encode(batch), batch["steps"]
        last, following = batch["subjects"][:, :-1], batch["subjects"][:, 1:]
        times = F.one_hot(last, encoded.heads.shape[1]).cumsum(1)
        states, _ = self._advance(encoded, last, batch["patterns"][:, :-1], times, None)
        whom = self.whom(states)[..., 0].float().masked_fill(~batch["real"][:, None], -torch.inf)
        own = states.take_along_dim(following[..., None, None], 2)[:, :, 0]
        how = self._patterns(own, _pick(encoded.worth, following))
        return (
            F.cross_entropy(whom.mT, following.masked_fill(~steps, -1), ignore_index=-1)
            + F.cross_entropy(
                how.mT, batch["patterns"][:, 1:] - 1, ignore_index=-1, reduction="sum"
            )
            / steps.sum()
        )

    @torch.inference_mode()
    def plan(self, sheets: Sequence[Sheet], quota: int) -> list[Plan]:
        """No cell comes twice, and only a recurring entity gets a second sentence."""
        batch = collate([{**self._arrays(s), **self._limits(s)} for s in sheets], self.uses.device)
        encoded, unsaid, others = self._encode(batch), batch["cells"], batch["counterparts"]
        tables = torch.arange(len(sheets), device=self.uses.device)
        times = torch.zeros_like(encoded.heads)
        subject = pattern = torch.zeros_like(tables)
        sizes = self.uses.sum(1)
        used = sizes.new_zeros(len(sheets), len(sizes))  # [table, pattern]
        going, hidden = torch.ones_like(tables, dtype=torch.bool), None
        extra = ~going
        chosen: list[Tensor] = []
        while going.any() and len(chosen) < MAX_SENTENCES:
            states, hidden = self._advance(
                encoded, subject[:, None], pattern[:, None], times[:, None], hidden
            )
            spent = ~torch.cat([unsaid, unsaid.gather(1, others)], 2)  # [table, entity, 2 * field]
            fits = spent.float() @ self.uses.T == 0  # [table, entity, pattern]
            if not chosen:
                fits &= self.opens | ~(fits & self.opens).any((1, 2), keepdim=True)
            whom = self.whom(states)[:, 0, :, 0]
            how = self._patterns(states[:, 0], encoded.worth).log_softmax(2)
            how.masked_fill_(~fits, -torch.inf)
            # An entity loses whatever it would have spent on patterns that it cannot use.
            usable = how.logsumexp(2)
            best, subject = (whom + usable).max(1)
            short = used @ sizes < quota  # [table]
            going &= best + EAGERNESS * short > whom[:, 0] if chosen else best.isfinite()
            # Past where a text would stop, prominence counts for more than who came last.
            if len(chosen) < 2:
                prominence = whom
            extra |= (best <= whom[:, 0]) & bool(chosen)
            subject = torch.where(extra, (prominence + usable).argmax(1), subject)
            subject = subject * going
            bonus = short[:, None] * (DETAIL * sizes - REPETITION * used)
            pattern = (how[tables, subject] + bonus).argmax(1)
            chosen.append(torch.stack([subject, pattern, extra], 1))

            used[tables, pattern] += 1
            times[tables, subject] += 1
            own, other = self.uses[pattern].bool().chunk(2, 1)  # [table, field]
            said = torch.zeros_like(unsaid).scatter_(
                1, others[tables, subject, None], other[:, None]
            )
            said[tables, subject] = own
            unsaid = unsaid & ~said & (batch["recurs"] | ~said.any(2))[..., None]
            pattern = pattern + 1
        steps = torch.stack(chosen, 1).tolist()
        return [self._arranged(sheet, own) for sheet, own in zip(sheets, steps, strict=True)]

    def _arranged(self, sheet: Sheet, steps: Sequence[Sequence[int]]) -> Plan:
        """A sentence that only the quota asked for joins those about the same group."""
        names = list(sheet.rows)
        plan: Plan = []
        for subject, pattern, extra in takewhile(lambda step: step[0], steps):
            name = names[subject - 1]
            heads = [sheet.heads.get(str(cells[0].entity)) for cells in plan]
            fellows = [place for place, head in enumerate(heads) if head == sheet.heads.get(name)]
            place = fellows[-1] + 1 if extra and fellows else len(plan)
            plan.insert(place, cells_of(sheet, name, self.repertoire.patterns[pattern]))
        return plan

    def _arrays(self, sheet: Sheet) -> Arrays:
        ids = {entity: index for index, entity in enumerate(sheet.rows, 1)}
        bags = [[], *(self.features.ids(profile(sheet, entity)) for entity in ids)]
        width = max(map(len, bags)) + 1
        return {
            "profiles": np.array([bag + [0] * (width - len(bag)) for bag in bags], np.int32),
            "heads": np.array([0, *(ids.get(sheet.heads.get(entity, ""), 0) for entity in ids)]),
            "real": np.ones(len(bags), bool),
        }

    def _limits(self, sheet: Sheet) -> Arrays:
        ids = {entity: index for index, entity in enumerate(sheet.rows, 1)}
        cells = np.zeros((1 + len(ids), len(self.repertoire.keys)), bool)
        counterparts = np.zeros(cells.shape, np.int64)
        for field, key in enumerate(self.repertoire.keys):
            column = sheet.columns.get(key, {})
            for entity, cell in column.items():
                cells[ids[entity], field] = key in self.repertoire.zeros or amount(cell.value) != 0
            for own, other in permutations(column.values()) if len(column) == 2 else ():
                if not self.repertoire.out_of_order(sheet, [own, other]):
                    counterparts[ids[str(own.entity)], field] = ids[str(other.entity)]
        recurs = np.array([False, *(self.repertoire.recurs(sheet, entity) for entity in ids)])
        return {"cells": cells, "counterparts": counterparts, "recurs": recurs}

    def _encode(self, batch: dict[str, Tensor]) -> _Encoded:
        rows = self.row(self.dropout(multi_hot(batch["profiles"], len(self.features))))
        own, worth = rows.split([self.head.in_features, self.uses.shape[1]], 2)
        heads = batch["heads"]
        return _Encoded(own + self.head(_pick(own.relu(), heads)), worth, heads)

    def _advance(
        self, encoded: _Encoded, last: Tensor, pattern: Tensor, times: Tensor, hidden: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """[table, step, entity, width]: each entity as the one to follow the `last` subject.

        `times`, [table, step, entity], counts the sentences that each has had.
        """
        entities, _, heads = encoded
        story, hidden = self.history(_pick(entities, last).tanh() + self.pattern(pattern), hidden)
        # An entity with no head is its own group.
        everyone = torch.arange(heads.shape[1], device=heads.device)
        groups = torch.where(heads > 0, heads, everyone)  # [table, entity]
        members = groups[:, None].expand_as(times)
        in_group = torch.zeros_like(times).scatter_add_(2, members, times * (heads > 0)[:, None])
        relation = (members == groups.gather(1, last)[..., None]) + 2 * (
            everyone == last[..., None]
        )
        for count in (times * (everyone > 0), in_group.gather(2, members)):
            relation = relation * MANY + count.clamp(max=MANY - 1)
        states = entities[:, None] + story[:, :, None] + self.relation(relation)
        return self.mix(self.dropout(states.relu())).relu(), hidden

    def _patterns(self, states: Tensor, worth: Tensor) -> Tensor:
        """[table, n, pattern]: a pattern's own score, and that of each cell in it."""
        whole, cells = self.how(states).split(list(self.uses.shape), 2)
        scores: Tensor = whole + (cells + worth) @ self.uses.T
        return scores.float()


def _pick(rows: Tensor, which: Tensor) -> Tensor:
    """[table, entity, width] and [table, n] to [table, n, width]."""
    return rows.take_along_dim(which[..., None], 1)
