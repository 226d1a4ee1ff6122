"""The HSMM against enumeration, with random weights and a vocabulary of eight tokens."""

import itertools
import math

import pytest
import torch

from gentool.search.beam import Beam, beam_search
from gentool.templates.decoding.permissions import WORD_BONUS, Permissions
from gentool.templates.decoding.word_search import ChainStepper, WordStepper
from gentool.templates.examples import Example
from gentool.templates.networks.hsmm import Hsmm, Size
from gentool.templates.networks.lattice import best_path, log_likelihood
from gentool.templates.networks.planner import Planner
from gentool.templates.networks.tensors import Batch
from gentool.templates.segmenting import best_paths
from gentool.templates.template import Chain
from gentool.templates.vocabulary import (
    BREAK,
    END,
    STOPS,
    Field,
    Kind,
    Meaning,
    Spelling,
    Token,
    Vocabulary,
)

CPU = torch.device("cpu")
UNKNOWN, COMMA, IS, BIG, NAME, SIZE = range(2, 8)
WORDS = ["<end>", "<break>", "<unknown>", ",", "is", "big"]
TOKENS = [*map(Token, WORDS), Token("whole", "name"), Token("whole", "size")]
VOCABULARY = Vocabulary(
    TOKENS,
    [Spelling(token.text) for token in TOKENS],
    [COMMA, IS, BIG],
    [
        Meaning("", "", "", False, [END], []),
        Meaning("", "", "", False, [BREAK], []),
        Meaning("name", "", "", True, [NAME], []),
        Meaning("size", "", "", True, [SIZE], []),
    ],
    {key: Field(key, [], [], [], False, False) for key in ("name", "size")},
    capitalises=True,
    english=True,
)
KINDS = (*STOPS, Kind(2, 2), Kind(3, 3, shape=5))
LONG = Example(
    KINDS, (2, BREAK, 3, END), (NAME, IS, BIG, IS, BIG, BREAK, IS, COMMA, SIZE, UNKNOWN, END)
)
MEDIUM = Example(KINDS, (3, END), (IS, BIG, BIG, SIZE, END))
SHORT = Example(KINDS, (END,), (END,))  # shorter than the longest segment


def random_hsmm(seed, states=2):
    torch.manual_seed(seed)
    hsmm = Hsmm(VOCABULARY, Size(states=states, hidden=8, offsets=3)).eval().requires_grad_(False)
    for parameter in hsmm.parameters():
        parameter.normal_()
    return hsmm


def every_path(hsmm, example):
    """(probability, [(offset, state)]) of each segmentation and labelling, as a plain product."""
    lattice = hsmm(Batch.of([example], CPU))
    ends, gate, norm = (factor[0].tolist() for factor in lattice.junction)
    emission, transition = lattice.emission[0].tolist(), lattice.transition.tolist()

    def extend(probability, path, offset, state):
        word = len(path)
        if word == len(example.tokens):
            yield probability, path
            return
        ending = ends[word][offset][state]
        moves = [
            (ending * transition[state][k] * gate[word][k] / norm[word][state], (0, k))
            for k in range(hsmm.size.states)
        ]
        if offset + 1 < hsmm.size.offsets:
            moves.append((1 - ending, (offset + 1, state)))
        for chance, place in moves:
            if chance := chance * emission[word][place[0]][place[1]]:
                yield from extend(probability * chance, [*path, place], *place)

    return list(extend(1.0, [], 0, 0))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("examples", [[LONG, MEDIUM, SHORT], [LONG], [MEDIUM], [SHORT]])
def test_likelihood_and_best_path_equal_enumeration(seed, examples):
    hsmm = random_hsmm(seed)
    lattice = hsmm(Batch.of(examples, CPU))
    likelihoods, (offsets, states) = log_likelihood(lattice).sum(1), best_path(lattice)
    for row, example in enumerate(examples):
        paths = every_path(hsmm, example)
        assert likelihoods[row].item() == pytest.approx(
            math.log(sum(p for p, _ in paths)), abs=1e-3
        )
        found = list(zip(offsets[row].tolist(), states[row].tolist(), strict=True))
        assert found[: len(example.tokens)] == max(paths)[1]


def test_anchors_and_commas_are_segments_by_themselves():
    for _, path in every_path(random_hsmm(0), LONG):
        opens = [offset == 0 for offset, _ in path] + [True]
        for place, token in enumerate(LONG.tokens):
            assert token in (IS, BIG, UNKNOWN) or (opens[place] and opens[place + 1])


@pytest.mark.parametrize("history", [True, False])
def test_the_probabilities_of_all_texts_sum_to_one(history):
    """Over every string of four tokens; one that ends early counts once, padded with END."""
    hsmm = random_hsmm(1, states=3)
    texts = {
        text[: text.index(END) + 1] if END in text else text
        for text in itertools.product(range(len(TOKENS)), repeat=4)
    }
    batch = Batch.of([Example(KINDS, (2, 3, END), text) for text in texts], CPU)
    lattice = hsmm(batch, history)._replace(lengths=torch.tensor([len(text) for text in texts]))
    total = log_likelihood(lattice).sum(1).exp().sum().item()
    assert total == pytest.approx(1, abs=1e-4)


def test_the_probabilities_of_all_plans_sum_to_one():
    torch.manual_seed(0)
    planner = Planner(len(VOCABULARY.meanings), 8, 0.0).eval().requires_grad_(False)
    planner.point.bias.copy_(12 * planner.kind(torch.tensor(STOPS[END])).repeat(2))  # end soon
    bodies = (p for n in range(7) for p in itertools.product((BREAK, 2, 3), repeat=n))
    batch = Batch.of([Example(KINDS, (*body, END), (END,)) for body in bodies], CPU)
    assert planner(batch).exp().sum().item() == pytest.approx(1, abs=1e-3)


def search(stepper, longest):
    beam = Beam(width=500, max_tokens=longest, n_best=5)
    return beam_search(stepper, stepper.first_state(), torch.zeros(1, 1), beam)[0]


def texts_of_one_slot(most_words):
    for count in range(most_words + 1):
        for words in itertools.product((COMMA, IS, BIG), repeat=count):
            for place in range(count + 1):
                yield Example(KINDS, (2, END), (*words[:place], NAME, *words[place:], END))


def test_decoding_words_sums_over_paths_as_training_does():
    hsmm, examples = random_hsmm(2), list(texts_of_one_slot(3))
    likelihoods = log_likelihood(hsmm(Batch.of(examples, CPU))).sum(1).tolist()
    scores = {
        example.tokens: likelihood + WORD_BONUS * (len(example.tokens) - 2)
        for example, likelihood in zip(examples, likelihoods, strict=True)
    }
    stepper = WordStepper(hsmm, Permissions(VOCABULARY, CPU), [[KINDS[2], KINDS[END]]], [()])
    found = search(stepper, 5)
    assert tuple(found[0].tokens) == max(scores, key=scores.get)
    assert [h.score for h in found] == pytest.approx(
        [scores[(*h.tokens,)] for h in found], abs=1e-3
    )


def test_following_states_sums_over_the_paths_with_those_states():
    hsmm, chain = random_hsmm(3), Chain(states=(1, 0, 0, 1), anchors=(1, 3))

    def paths_along(example):
        for probability, path in every_path(hsmm, example):
            opening = [(k, w) for (at, k), w in zip(path, example.tokens, strict=True) if at == 0]
            anchors = tuple(i for i, (_, word) in enumerate(opening) if word in (NAME, END))
            if (tuple(state for state, _ in opening), anchors) == chain:
                yield probability, path

    stepper = ChainStepper(hsmm, Permissions(VOCABULARY, CPU), [[KINDS[2], KINDS[END]]], [chain])
    found = search(stepper, 8)
    assert len(found) == 5
    for tokens, score, _ in found:
        example = Example(KINDS, (2, END), tuple(tokens))
        paths = list(paths_along(example))
        expected = math.log(sum(p for p, _ in paths)) + WORD_BONUS * (len(tokens) - 2)
        assert score == pytest.approx(expected, abs=1e-3)
        assert best_paths(hsmm, [example], [chain])[0] == max(paths)[1]
