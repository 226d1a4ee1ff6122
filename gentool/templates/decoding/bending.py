"""Fitting a template to a table: clauses for absent fields go, and leave joints to be mended."""

from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from gentool.templates.decoding.guide import EXACT, JOINT, LOOSE, NO_TOKEN, PIN, Script, Wording
from gentool.templates.decoding.plan_search import WEAK_BREAK, Outline
from gentool.templates.slots import WHOLE
from gentool.templates.template import Clause, Pin, Template
from gentool.templates.vocabulary import BREAK, END, FIRST_SLOT, STOPS, Kind, Token, Vocabulary
from gentool.text.english import ARTICLES
from gentool.text.grammar import PREPOSITIONS

_LEAD_INS = ARTICLES | PREPOSITIONS | {"for", "with"}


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
            while words and words[-1] in _LEAD_INS:  # these would lead to nothing
                words.pop()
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

    _yield_to_values(wordings, [kinds[entry] for entry in plan], vocabulary)
    stops = [place + 1 for place, entry in enumerate(plan) if entry < FIRST_SLOT]
    for sentence in (slice(*ends) for ends in pairwise([0, *stops]) if ends[1] <= len(wordings)):
        *clauses, ending = wordings[sentence]
        if ending.hold == LOOSE and all(w.hold == LOOSE and w.anchor != NO_TOKEN for w in clauses):
            wordings[sentence] = (wording._replace(hold=EXACT) for wording in wordings[sentence])
    return tuple(wordings)


def _yield_to_values(wordings: list[Wording], planned: list[Kind], vocabulary: Vocabulary) -> None:
    """Wording that was learned beside one value may not suit another: "a rating of low"."""
    for place, kind in enumerate(planned[: len(wordings)][:-1]):
        before, after = wordings[place : place + 2]
        meaning = vocabulary.meanings[kind.meaning]
        if before.anchor != NO_TOKEN and vocabulary.tokens[before.anchor].value:
            continue
        following = after.anchor if planned[place + 1].field >= FIRST_SLOT else END
        second_last, last = (END, END, *before.words)[-2:]
        if last in meaning.not_before:  # the words that lead up to the field's phrase can stay
            phrase = {last, *vocabulary.fields[meaning.key].labels}
            kept = tuple(dropwhile(phrase.__contains__, before.words[::-1]))[::-1]
            is_moved = len(before.words) - len(kept) > 1
            before = before._replace(words=kept) if is_moved else before._replace(hold=JOINT)
        elif (*after.words, following)[0] in meaning.not_after or (
            second_last in meaning.not_before_the and vocabulary.tokens[last].text == "the"
        ):
            before = before._replace(hold=JOINT)
        else:
            continue
        wordings[place : place + 2] = before, after._replace(hold=JOINT)


def _wording(step: Step, before: Kind, kind: Kind, vocabulary: Vocabulary) -> Wording:
    permitted = vocabulary.trailing[before.field] | vocabulary.leading[kind.field]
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
        LOOSE if step.intact and len(words) == len(ids) else JOINT,
        step.opens_with_pin,
        step.closes_with_pin,
    )
