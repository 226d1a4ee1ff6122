import random

import pytest

from gentool.retrieval.passages import split_document


def prose(seed):
    rng = random.Random(seed)
    parts = ["Word", "and", "😀", "it ends.", "\n", "\n\n", "\r\n\r\n", "x" * 70, "   "]
    return " ".join(rng.choices(parts, [9, 9, 1, 3, 1, 0.3, 0.3, 0.2, 1], k=600))


@pytest.mark.parametrize("size", [50, 300])
@pytest.mark.parametrize(
    "text", [*map(prose, range(4)), "长" * 999, " " * 999, "a" + " " * 999 + "b"], ids=range(7)
)
def test_passages_are_short_exact_and_leave_nothing_out(text, size):
    passages = split_document(text, "doc", size)
    covered = set()
    for passage, source, start in passages:
        assert source == "doc"
        assert passage.strip() and len(passage) <= size
        assert text.startswith(passage, start)
        covered.update(range(start, start + len(passage)))
    assert all(text[place].isspace() for place in set(range(len(text))) - covered)


def test_a_heading_stays_with_its_paragraph():
    first, second = "Cats\n\n" + "Cats purr. " * 6 + "End.", "Dogs\n\n" + "Dogs bark. " * 6 + "End."
    passages = split_document(f"{first}\n\n{second}\n", None, 100)
    assert [passage.text for passage in passages] == [first, second]


def test_neighbouring_sentences_always_share_a_passage():
    sentences = [f"This is sentence number {number}." for number in range(40)]
    passages = split_document(" ".join(sentences), None, 200)
    for number in range(39):
        assert any(" ".join(sentences[number : number + 2]) in each.text for each in passages)
