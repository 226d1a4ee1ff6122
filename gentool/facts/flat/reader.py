"""From a tagger's votes to facts with their spans."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from gentool.facts.fact import Fact
from gentool.facts.flat.lexicon import Field, Lexicon, Units, without_digits
from gentool.facts.flat.network import REACH, Tagger, Windows
from gentool.nn.device import default_device
from gentool.nn.weights import load_arrays, to_arrays
from gentool.records.table import Table, field_key
from gentool.storage import ModelFolder, save_model
from gentool.text.english import ARTICLES, SENTENCE_ENDS
from gentool.text.modifiers import is_modifier
from gentool.text.phrases import longest_first
from gentool.text.tokens import Tokens, tokenize, words_of

MAX_FILLERS = 3  # the words that may stand between two carriers of one mention
_AFTER_DENIAL = ARTICLES | {"in", "on", "by", "have", "very", "too", "so", "that"}
_BARRIERS = SENTENCE_ENDS | {",", ";", "and", "but"}


class Mention(NamedTuple):
    """Tokens `first` to `stop` say that the field with this key holds the value."""

    first: int
    stop: int
    key: str
    value: str


class FlatReader:
    def __init__(
        self, lexicon: Lexicon, tagger: Tagger, columns: list[str], precision: dict[str, float]
    ) -> None:
        self.lexicon = lexicon
        self.tagger = tagger
        self.columns = columns
        self.precision = precision  # how often the training tables bore out each field's facts
        self._carriers = {
            key: {lexicon.word_ids[word] for word in field.carriers}
            for key, field in lexicon.fields.items()
        }
        keys = [label.key for label in lexicon.labels]
        self._same_field = tagger.may_state.new_tensor([[a == b for a in keys] for b in keys])

    @classmethod
    def load(cls, folder: ModelFolder) -> "FlatReader":
        saved = folder.document("lexicon.json")
        fields = {key: Field(**field) for key, field in saved["fields"].items()}
        lexicon = Lexicon(fields, saved["words"], saved["names"])
        tagger = Tagger(lexicon)
        load_arrays(tagger, folder.arrays(), default_device())
        return cls(lexicon, tagger, folder.config["columns"], folder.config["precision"])

    def save(self, path: Path, training: dict[str, Any]) -> None:
        config = {
            "kind": "facts",
            "tables": "flat",
            "fields": [self.lexicon.fields[key].name for key in self.fields],
            "columns": self.columns,
            "precision": self.precision,
            "training": training,
        }
        save_model(path, config, to_arrays(self.tagger), {"lexicon.json": asdict(self.lexicon)})

    @property
    def fields(self) -> Collection[str]:
        return self.precision.keys()

    def names(self, table: Table) -> list[str]:
        return self.lexicon.names_in(table)

    def agrees(self, fact: Fact, value: str) -> bool:
        return self.same_value(field_key(fact.field), fact.value, value)

    def same_value(self, key: str, said: str, held: str) -> bool:
        """Whether a text that says one value is true of a table that holds the other."""
        field, ours, theirs = self.lexicon.fields[key], words_of(said), words_of(held)
        if _plain(ours) == _plain(theirs):
            return True
        if field.values and ours[:1] == ("not",):
            return not self.same_value(key, " ".join(ours[1:]), held)
        if field.values:
            return any({words_of(a), words_of(b)} == {ours, theirs} for a, b in field.synonyms)
        part, whole = _plain(ours), _plain(theirs)
        return set(part) <= set(whole) and (field.numeric or 2 * len(part) >= len(whole))

    def read(self, texts: Sequence[str], names: Sequence[Sequence[str]]) -> list[list[Fact]]:
        tokenized = [tokenize(text) for text in texts]
        fields = self.lexicon.fields
        return [
            [
                Fact(None, fields[key].name, value, spans[first][0], spans[stop - 1][1])
                for first, stop, key, value in mentions
            ]
            for (_, _, spans), mentions in zip(
                tokenized, self.mentions(tokenized, names), strict=True
            )
        ]

    @torch.inference_mode()
    def mentions(
        self, texts: Sequence[Tokens], names: Sequence[Sequence[str]]
    ) -> list[list[Mention]]:
        """What `read` gives, for a caller that works in tokens."""
        units = [self.lexicon.units(*pair) for pair in zip(texts, names, strict=True)]
        windows = self.tagger.windows([text.ids for text in units])
        chances = self.tagger(windows.ids).exp()  # [units, labels]
        # Synonyms split a field's vote, so choose the field first and then its value.
        labels = (
            chances @ self._same_field.float() + 1e-3 * self._pooled(windows, chances)
        ).argmax(1)
        votes: list[dict[int, int]] = [{} for _ in texts]
        cast = torch.stack([windows.texts, windows.places, labels], 1)[labels > 0]
        for text, place, label in cast.tolist():
            votes[text][place] = label
        return [
            [
                self._with_denial(tokens, mention)
                for mention in self._with_literals(
                    tokens, self._voted(tokens, its_units, its_votes)
                )
            ]
            for tokens, its_units, its_votes in zip(texts, units, votes, strict=True)
        ]

    def _pooled(self, windows: Windows, chances: Tensor) -> Tensor:
        """Votes summed over units that touch: both halves of "family-friendly" say one thing."""
        hyphens = windows.ids[:-1, REACH + 1] == self.lexicon.word_ids.get("-", -1)
        apart = (windows.texts.diff() > 0) | (windows.places.diff() > 1 + hyphens)
        phrases = nn.functional.pad(apart.cumsum(0), (1, 0))[: len(chances)]
        return torch.zeros_like(chances).index_add(0, phrases, chances)[phrases]

    def _voted(self, tokens: Tokens, units: Units, votes: dict[int, int]) -> list[Mention]:
        mentions, reached = [], 0
        for place, label in votes.items():
            if place < reached:
                continue
            key, value = self.lexicon.labels[label]
            left = right = place
            if value is not None:
                left = self._extend(tokens, units, votes, place, range(place - 1, reached - 1, -1))
                right = self._extend(tokens, units, votes, place, range(place + 1, len(units.ids)))
            reached = right + 1
            first, stop = units.edges[left], units.edges[reached]
            # In training, "under" may always have had its price. In "under chef Li" it has none.
            is_bare = value is not None and all(map(is_modifier, tokens.words[first:stop]))
            if key in self.precision and not is_bare:
                mentions.append(Mention(first, stop, key, value or tokens.surface(first, stop)))
        return mentions

    def _extend(
        self, tokens: Tokens, units: Units, votes: dict[int, int], voter: int, onward: range
    ) -> int:
        """The furthest carrier that belongs to the same mention as the voter."""
        key, value = self.lexicon.labels[votes[voter]]
        furthest = voter
        for place in onward:
            if abs(place - furthest) > MAX_FILLERS + 1:
                break
            if place in votes:
                other_key, other = self.lexicon.labels[votes[place]]
                if other_key != key or not self.same_value(key, other or "", value or ""):
                    break
            if tokens.words[units.edges[place]] in _BARRIERS:
                break
            if units.ids[place] in self._carriers[key]:
                furthest = place
        return furthest

    def _with_literals(self, tokens: Tokens, mentions: list[Mention]) -> list[Mention]:
        """A value's own words overrule the votes, which confuse synonyms and know few numbers."""
        shapes = without_digits(tokens.words)
        for first, stop, label in longest_first(self.lexicon.literals.find(shapes)):
            key, value = label.key, label.value or ""
            rivals = [m for m in mentions if m.first < stop and first < m.stop]
            has_digits = "0" in shapes[first:stop]
            if key not in self.precision or any(self._is_name(m) for m in rivals):
                continue
            if has_digits:
                value = tokens.surface(first, stop)
            elif rivals:
                # "not cheap" and "low price" are more than the value in them.
                if not all(m.key == key and self.same_value(key, value, m.value) for m in rivals):
                    continue
            elif any(m.key == key for m in mentions):
                continue  # a value that won no vote is also a general word: "restaurant"
            mentions = [m for m in mentions if m not in rivals]
            mentions.append(Mention(first, stop, key, value))
        return sorted(mentions)

    def _with_denial(self, tokens: Tokens, mention: Mention) -> Mention:
        """A text that says "not cheap" or "isn't a pub" claims any value but that one."""
        first, stop, key, value = mention
        field = self.lexicon.fields[key]
        if tuple(tokens.words[first:stop]) != words_of(value):
            return mention  # a vote for other words has already weighed their "not"
        while first and tokens.words[first - 1] in _AFTER_DENIAL:
            first -= 1
        is_denied = first and (
            tokens.words[first - 1] == "not" or tokens.words[first - 1].endswith("n't")
        )
        if not is_denied or not field.values or field.is_yes_or_no:
            return mention
        return Mention(first - 1, stop, key, f"not {value}")

    def _is_name(self, mention: Mention) -> bool:
        field = self.lexicon.fields[mention.key]
        return not field.values and not field.numeric


def _plain(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in ARTICLES) or words
