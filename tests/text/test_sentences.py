import random

import pytest

from gentool.text.language import guess_language
from gentool.text.sentences import sentence_spans, split_sentences
from gentool.text.terms import count_words, terms, words

# A bar marks each boundary.
CASES = {
    "plain words": "It opened in May.| Ann was ill.| Bo said no.| See no. 5 of them.",
    "abbreviations": "Dr. Smith met J. K. Rowling on Jan. 5. |They left the U.S. |It rained.",
    "decimals": "It cost $3.50, or 2.7 per cent more. |Version 1.2.3 is out.",
    "quotations": 'He said "Go home. |Now." |Then he went. |"Why?" she asked. |It isn\'t. |Yes.',
    "a stray mark": 'It is 5" wide (or so. |It fits. |Ask me. |Nobody knows.',
    "brackets": "He left (at last!) for home. |(She stayed.) |It was late.",
    "wrapped": "The committee met on\nTuesday to discuss the\nbudget. |It was a long\r\nmeeting.",
    "wrapped early": "He spoke with\nJohn Smith about the long-running question of the budget.",
    "wrapped before a date": "The board met on March\n15. |It agreed on very little.",
    "a title": "Annual Report\n|Sales rose in every region but the north. |Costs fell.",
    "markdown": "# Plan\n|We go.\n\n|- Buy milk. |Then eggs\n|- Cook\n\n|1. Eat\n|2. Sleep",
    "tokenised": 'mr. li left the u.s. today . |" it hurt me . " |25 died . |" why ? " he said .',
    "a no-break space": "They chose Plan B\xa0. |It works.",
    "capitals": "IT IS HOT. |MR. LI CAME. |WE LEFT.",
    "german": "Am 3. Oktober kam z. B. Dr. Müller mit dem Zug. |„Das ist ca. 5 km weit.“ |Er ging.",
    "chinese": "今天很好。|我们去公园！|你呢？|“好。”|他说。",
    "hindi": "यह घर है। |वह पेड़ है।",
    "emoji": "I won 🎉 today. |So 👩‍👩‍👧 came. |x ∯ y.",
}


@pytest.mark.parametrize("marked", CASES.values(), ids=CASES)
def test_boundaries(marked):
    assert split_sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("case", ["abbreviations", "quotations", "german", "chinese", "hindi"])
def test_a_very_long_paragraph_splits_as_its_parts_do(case):
    part = CASES[case].replace("|", "")
    assert split_sentences(" ".join([part] * 2000)) == split_sentences(part) * 2000


def test_only_white_space_lies_outside_the_sentences():
    rng = random.Random(0)
    parts = [
        *"aB.?!\"'“”()•#-。好😀\n\r\t\0\ud800\x1c\x85\u2029\xa0",
        " ",
        " ",
        ". ",
        "1. ",
        "\n\n",
    ]
    for _ in range(3000):
        text = "".join(rng.choices(parts, k=rng.randrange(30)))
        end = 0
        for start, stop in sentence_spans(text):
            assert end <= start < stop and not text[end:start].strip(), ascii(text)
            assert text[start:stop] == text[start:stop].strip()
            end = stop
        assert not text[end:].strip(), ascii(text)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Der Zug ist nicht da.", "de"),
        ("Le train est là.", "fr"),
        ("Он не дома.", "ru"),
        ("", "en"),
    ],
)
def test_language(text, language):
    assert guess_language(text) == language


def test_words_and_terms():
    assert words("Müller's ﬁne, 今天 हिन्दी") == ["müller", "s", "fine", "今", "天", "हिन्दी"]
    assert terms("The dogs weren't running.") == ["dog", "run"]
    assert terms("The dogs", stop_words=False) == ["the", "dog"]
    assert terms("Die Hunde", "de") == ["hund"]
    assert (count_words("It isn't so."), count_words("今天很好。")) == (3, 4)
