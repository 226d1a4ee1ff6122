"""Fitting a template to a table: clauses for absent fields go, and leave joints to be mended."""

from collections.abc import Sequence
from typing import NamedTuple

from gentool.templates.guide import NO_TOKEN, PIN, Script, Wording
from gentool.templates.plan_search import WEAK_BREAK, Outline
from gentool.templates.slots import WHOLE
from gentool.templates.template import Clause, Pin, Template
from gentool.templates.vocabulary import BREAK, END, FIRST_SLOT, STOPS, Kind, Token, Vocabulary


class Step(NamedTuple):
    """A clause that survives, with the words of the lost clauses before it."""

    entry: int  # in the table's kinds
    words: tuple[str | Pin, ...]
    wording: str
    intact: bool
    opens_with_pin: bool
    closes_with_pin: bool


class Fit(NamedTuple):
    steps: list[Step]
    lost: int  # how many of the template's clauses the table has nothing for

    @property
    def entries(self) -> set[int]:
        return {step.entry for step in self.steps if step.entry >= FIRST_SLOT}

    @property
    def pins(self) -> list[str]:
        return [word.text for step in self.steps for word in step.words if isinstance(word, Pin)]


def fit(template: Template, kinds: Sequence[Kind], vocabulary: Vocabulary) -> Fit:
    waiting: dict[str, list[int]] = {}
    for entry in range(FIRST_SLOT, len(kinds)):
        waiting.setdefault(vocabulary.meanings[kinds[entry].field].key, []).append(entry)
    said: dict[str, int] = {}
    steps: list[Step] = []
    for sentence in template.sentences:
        entries: list[int | None] = []
        has_news = False
        for key in (clause.key for clause in sentence[:-1]):
            if waiting.get(key):
                said[key], has_news = waiting[key].pop(0), True
                entries.append(said[key])
            else:
                again = key in said and vocabulary.fields[key].repeats and said[key] not in entries
                entries.append(said[key] if again else None)
        if has_news:
            shaken = None in entries
            if shaken and steps:
                steps[-1] = steps[-1]._replace(entry=WEAK_BREAK)
            steps += _steps(sentence, [*entries, WEAK_BREAK if shaken else BREAK])
    return Fit(steps, len(template.keys) - sum(step.entry >= FIRST_SLOT for step in steps))


def to_complete(fitted: Fit, kinds: Sequence[Kind]) -> Fit:
    """A lone name makes no sentence, so what completes it may join it."""
    is_lone = len(fitted.steps) == 2 and fitted.lost > 0 and len(kinds) > FIRST_SLOT + 1
    return fitted._replace(steps=fitted.steps[:1]) if is_lone else fitted


def _steps(sentence: list[Clause], entries: list[int | None]) -> list[Step]:
    steps, intact, opens = [], True, False
    words: list[str | Pin] = []
    for place, (clause, entry) in enumerate(zip(sentence, entries, strict=True)):
        for index, word in enumerate(clause.words):
            # A pin lives or dies with the next field, unless it only touches the one before.
            touches_last = index == 0 and place > 0
            leans_back = not clause.field or (touches_last and len(clause.words) > 1)
            if not isinstance(word, Pin):
                words.append(word)
            elif (entries[place - 1] if leans_back else entry) is not None:
                opens |= index == 0 and intact
                words.append(word)
        if entry is None:
            intact = False
            # Its article would otherwise stay, before a pin that the model cannot judge.
            words = words[:-1] if words[-1:] in (["a"], ["an"], ["the"]) else words
            continue
        closes = bool(words) and isinstance(words[-1], Pin) and clause.words[-1:] == (words[-1],)
        steps.append(Step(entry, tuple(words), clause.wording, intact, opens, closes))
        words, intact, opens = [], True, False
    return steps


def outline(fitted: Fit, kinds: tuple[Kind, ...], complete: bool) -> tuple[Outline, list[int]]:
    """What the planner must follow, and where in `kinds` each entry of its plans lies."""
    every = set(range(FIRST_SLOT, len(kinds)))
    kept = [END, BREAK, *sorted(every if complete else fitted.entries)]
    entries = [step.entry for step in fitted.steps]
    if entries and entries[-1] < FIRST_SLOT:
        entries[-1] = BREAK if complete and fitted.entries != every else END
    renumbered = tuple(kept.index(entry) if entry >= 0 else entry for entry in entries)
    return Outline((*STOPS, *(kinds[entry] for entry in kept[2:])), renumbered, complete), kept


def script(
    fitted: Fit, plan: Sequence[int], kinds: Sequence[Kind], vocabulary: Vocabulary
) -> Script:
    """The template's wording for each gap of a plan that followed its outline."""
    steps, wordings = list(reversed(fitted.steps)), []
    for before, entry in zip((END, *plan), plan, strict=False):
        if not steps:
            break
        step = steps.pop()
        if step.entry == WEAK_BREAK and entry >= FIRST_SLOT:  # the planner joined two sentences
            stop, step = step, steps.pop()
            step = step._replace(
                words=stop.words + step.words, intact=False, opens_with_pin=stop.opens_with_pin
            )
        wordings.append(_wording(step, kinds[before], kinds[entry], vocabulary))

    # Wording that was learned beside one value may not suit another: "a rating of low".
    for place in range(len(wordings) - 1):
        left_gap, right_gap = wordings[place : place + 2]
        meaning = vocabulary.meanings[kinds[plan[place]].meaning]
        is_copy = left_gap.anchor == NO_TOKEN or not vocabulary.tokens[left_gap.anchor].value
        left = any(word in meaning.not_before for word in left_gap.words[-1:])
        right = any(word in meaning.not_after for word in right_gap.words[:1])
        if is_copy and (left or right):
            wordings[place] = left_gap._replace(intact=False)
            wordings[place + 1] = right_gap._replace(intact=False)
    return tuple(wordings)


def _wording(step: Step, before: Kind, kind: Kind, vocabulary: Vocabulary) -> Wording:
    permitted = vocabulary.words_beside(before.field) | vocabulary.words_beside(kind.field)
    ids = [PIN if isinstance(w, Pin) else vocabulary.word_ids.get(w, NO_TOKEN) for w in step.words]
    words = tuple(token for token in ids if token == PIN or token in permitted)
    meaning = vocabulary.meanings[kind.meaning]
    anchor = vocabulary.token_ids.get(
        Token(step.wording, meaning.key, meaning.value)
        if step.wording
        else Token(WHOLE, meaning.key)
    )
    return Wording(
        words,
        anchor if anchor is not None and anchor in meaning.anchors else NO_TOKEN,
        step.intact and len(words) == len(ids),
        step.opens_with_pin,
        step.closes_with_pin,
    )
