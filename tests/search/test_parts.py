import pytest

from gentool.search.parts import by_sentence, by_window


def words(text):
    return len(text.split())


def test_sentences_keep_their_paragraphs():
    assert by_sentence("One two. Three.\n\nFour.", words, 9) == (
        ["One two.", "Three.", "Four."],
        [" ", "\n\n"],
    )


@pytest.mark.parametrize("text", ["word " * 1000, "字" * 1000, "Short. " + "a, b c " * 300])
def test_a_sentence_with_no_end_is_cut_and_loses_nothing(text):
    for parts in (by_sentence(text, len, 40)[0], by_window(text, len, 40)):
        assert max(map(len, parts)) <= 41
        assert "".join("".join(parts).split()) == "".join(text.split())


def test_the_last_window_is_no_scrap():
    assert [*map(words, by_window("Here it is. " * 11, words, 30))] == [18, 15]
