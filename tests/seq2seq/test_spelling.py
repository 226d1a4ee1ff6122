import random

import pytest

from gentool.seq2seq.codecs.spelling import Spelling
from gentool.text.pieces import Pieces, tidy

TEXTS = [
    "the cat sat",
    "Zoë's (cat) paid £1,234.50 in the U.S.—twice!",
    "漢字 and ½, 😀 <s> <sep> नमस्ते",
    "two\nlines",
    "",
]


@pytest.fixture(scope="module")
def pieces():
    return Pieces.learn(["the cat sat, and the dog paid."] * 5, 400)


def random_texts():
    chance = random.Random(0)
    parts = ["the", "cat", "Zoë", " ", " ", "-", "'", "(", "\n", "1", ".", "字", "_", "×"]
    return ["".join(chance.choices(parts, k=8)) for _ in range(300)]


def test_pieces_give_back_any_text(pieces):
    for text in TEXTS + random_texts():
        assert pieces.decode(pieces.encode(text)) == tidy(text)


def test_accents_and_spaces_have_one_form(pieces):
    assert pieces.encode(" Zoe\u0308 \u00a0sat\r\n") == pieces.encode("Zoë sat")


def test_any_target_comes_back_whatever_its_source(pieces):
    spelling, texts = Spelling(pieces), TEXTS + random_texts()
    for source, target in zip(texts, texts[:5] + texts[:4:-1], strict=True):
        positions, own = [], {}
        spelling.read(source, positions, own, hidden={"cat"})
        spelling.read_whole("the-cat Zoë", positions, own)
        words = {position: word for word, position in own.items()}
        for text in (target, f"{source}the-cat Zoë ({target})"):
            assert spelling.decode(spelling.encode(text, words), words) == tidy(text)


def test_an_unknown_word_is_one_token_wherever_it_recurs(pieces):
    spelling, positions, own = Spelling(pieces), [], {}
    spelling.read("Zoë sat Ümit Zoë", positions, own, hidden=())
    (sat,), size = pieces.encode("sat"), len(pieces)
    assert [token for token, *_ in positions] == [size, sat, size + 2, size]
    assert spelling.encode("Ümit sat", {0: "Zoë", 2: "Ümit"}) == [size + 2, sat]
