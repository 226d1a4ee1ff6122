from gentool.records import parse_table
from gentool.seq2seq.codecs.table import TableCodec
from gentool.seq2seq.settings import Settings

PLAIN = parse_table({"name": "Aromi"})
DOGS = parse_table({"name": "Aromi", "dogs": "yes"})


def codec(said, unsaid):
    texts = ["Aromi welcomes pets."] * said + ["Aromi is open."] * unsaid
    return TableCodec.learn([(DOGS, texts), (PLAIN, ["Aromi is open."] * 20)], Settings())


def test_a_reference_is_learned_without_the_cells_that_it_leaves_out():
    lessons = codec(18, 2).lessons(DOGS, ["Pets: welcome at Aromi.", "Aromi is open."])
    assert list(lessons) == [(DOGS, ["Pets: welcome at Aromi."]), (PLAIN, ["Aromi is open."])]


def test_a_field_that_writers_often_pass_over_stays_for_the_model_to_choose():
    assert list(codec(10, 10).lessons(DOGS, ["Aromi is open."])) == [(DOGS, ["Aromi is open."])]


def test_a_table_with_no_reference_is_still_there_to_be_counted():
    assert list(codec(18, 2).lessons(DOGS, [])) == [(DOGS, [])]
