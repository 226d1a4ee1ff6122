import math
import random
from collections import Counter
from itertools import pairwise

import bm25s
import pytest

from gentool.commands.preprocess import preprocess
from gentool.commands.retrieve import retrieve
from gentool.retrieval import closeness, weights


def search(questions, texts, **options):
    documents = [{"id": number, "text": text} for number, text in enumerate(texts)]
    records = retrieve([{"question": text} for text in questions], documents, **options)
    return [{found["source"]: found["score"] for found in each["passages"]} for each in records]


def random_texts(count, longest, seed):
    rng = random.Random(seed)
    words = [f"w{number}" for number in range(30)]
    return [" ".join(rng.choices(words, k=rng.randint(1, longest))) for _ in range(count)]


TEXTS, QUESTIONS = random_texts(10, 60, seed=0), random_texts(40, 8, seed=1)


def idf(word):
    count = sum(word in text.split() for text in TEXTS)
    return math.log(1 + (len(TEXTS) - count + 0.5) / (count + 0.5))


def test_bow_is_the_normalised_dot_product():
    (found,) = search(["the cat"], ["the cat the dog", "a cat", "birds"], method="bow")
    assert found == pytest.approx({0: 3 / math.sqrt(2 * 6), 1: 1 / 2}, abs=1e-4)


def test_tfidf_is_the_cosine_of_sublinear_vectors():
    def vector(text):
        raw = {w: (1 + math.log(n)) * idf(w) for w, n in Counter(text.split()).items()}
        return {word: weight / math.hypot(*raw.values()) for word, weight in raw.items()}

    for question, found in zip(QUESTIONS, search(QUESTIONS, TEXTS, method="tfidf"), strict=True):
        asked = vector(question)
        cosines = [sum(asked.get(w, 0) * x for w, x in vector(text).items()) for text in TEXTS]
        expected = [cosine for cosine in sorted(cosines, reverse=True)[:5] if cosine]
        assert list(found.values()) == pytest.approx(expected, abs=1e-4)


def test_bm25_without_reranking_is_that_of_bm25s():
    peer = bm25s.BM25(k1=weights.K1, b=weights.B)
    peer.index([text.split() for text in TEXTS], show_progress=False)
    results = search(QUESTIONS, TEXTS, rerank=False, top=99)
    for question, found in zip(QUESTIONS, results, strict=True):
        scores = peer.get_scores(list(set(question.split())))
        assert found == pytest.approx({n: s for n, s in enumerate(scores) if s}, abs=1e-4)


def test_the_bonus_for_closeness_equals_its_definition():
    def bonus(question, text):
        def pull(place):
            return sum(
                idf(word) * math.exp(-min(distances) / closeness.REACH)
                for word in set(question)
                if (distances := [abs(place - n) for n, each in enumerate(text) if each == word])
            )

        nearness = max(pull(place) for place, word in enumerate(text) if word in question)
        pairs = len(set(pairwise(question)) & set(pairwise(text)))
        return closeness.NEARNESS_WEIGHT * nearness + closeness.PAIR_WEIGHT * pairs

    plain, reranked = (search(QUESTIONS, TEXTS, rerank=on, top=10) for on in (False, True))
    for question, before, after in zip(QUESTIONS, plain, reranked, strict=True):
        expected = {n: s + bonus(question.split(), TEXTS[n].split()) for n, s in before.items()}
        assert after == pytest.approx(expected, abs=3e-4)
        assert list(after.values()) == sorted(after.values(), reverse=True)


@pytest.mark.parametrize("method", ["bm25", "tfidf", "bow"])
def test_neither_the_batch_nor_top_changes_a_ranking(method):
    texts = random_texts(30, 20, seed=2) * 2  # every score is tied
    together = search(QUESTIONS[:8], texts, method=method, top=40)
    for question, found in zip(QUESTIONS, together, strict=False):
        (alone,) = search([question], texts, method=method, top=3)
        assert list(alone.items()) == list(found.items())[:3]


@pytest.mark.parametrize("method", ["bm25", "tfidf", "bow"])
def test_a_question_that_shares_no_word_gets_no_passages(method, caplog):
    found = search(["zebra?", "", "...", "cat"], ["a cat", "a dog"], method=method)
    assert [list(each) for each in found] == [[], [], [], [0]]
    assert "3 questions shared no keyword" in caplog.text


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Apollo 8", "Apollo 8 flew."),
        ("who is BEYONCE", "Beyoncé sings."),
        ("Who are The Who?", "The Who played."),
        ("signing", "She signed."),
        ("长城在哪里", "长城位于北方。"),
        ("Где Москва?", "Москва стоит на реке."),
        ("broken \ud83d emoji", "A broken \ud83d one."),
    ],
)
def test_words_match_across_spellings_and_alphabets(question, text):
    (found,) = search([question], ["Apollo 9 flew.", "Nothing.", text])
    assert next(iter(found)) == 2


def test_squad_paragraphs_are_found(data):
    path = data / "squad/dev-v1.1.json.gz"
    results = list(
        retrieve(preprocess("squad", [path]), preprocess("squad", [path], paragraphs=True))
    )
    for top, least in ((1, 0.80), (5, 0.92)):
        hits = [r["paragraph"] in [p["source"] for p in r["passages"][:top]] for r in results]
        assert sum(hits) / len(hits) > least
