import pytest

from gentool.records import (
    GentoolError,
    OnError,
    RecordError,
    attempt,
    map_batches,
    map_each,
    map_records,
    write_records,
)

KEEP = OnError(keep=True)


def halve(record):
    if record["n"] % 2:
        raise RecordError("odd; give an even number")
    return record | {"half": record["n"] // 2}


def numbers(*values):
    return [{"n": n} for n in values]


@pytest.fixture(params=[1, 2, 3000, "each"])
def run(request):
    def process(batch):
        return [attempt(halve, record) for record in batch]

    if request.param == "each":
        return lambda records, **policy: map_each(records, halve, **policy)
    return lambda records, **policy: map_batches(records, process, size=request.param, **policy)


def test_a_bad_record_stops_the_run_after_the_earlier_ones(run):
    seen = []
    with pytest.raises(RecordError, match=r"^record 3: odd; give an even number$"):
        seen.extend(run(numbers(2, 4, 5, 6)))
    assert [record["half"] for record in seen] == [1, 2]


def test_kept_errors_stay_in_their_place_and_are_named(run, caplog):
    error = "record 2: odd; give an even number"
    assert list(run(numbers(2, 3, 4), on_error=KEEP)) == [
        {"n": 2, "half": 1},
        {"n": 3, "error": error},
        {"n": 4, "half": 2},
    ]
    assert caplog.messages == [error, "1 of 3 records failed"]


def test_max_errors_is_the_most_that_is_allowed(run):
    policy = OnError(keep=True, max_errors=2)
    assert len(list(run(numbers(1, 2, 3), on_error=policy))) == 3
    with pytest.raises(GentoolError, match="more than 2 records failed"):
        list(run(numbers(1, 2, 3, 5), on_error=policy))


def test_a_run_with_no_success_fails_once_its_records_are_out(run):
    seen = []
    with pytest.raises(GentoolError, match="no record succeeded"):
        seen.extend(run(numbers(1, 3), on_error=KEEP))
    assert len(seen) == 2


def test_an_earlier_stages_errors_pass_untouched(run, caplog):
    records = [{"n": 3, "error": "upstream"}, {"n": 2, "error": None}]
    assert list(run(records)) == [records[0], {"n": 2, "error": None, "half": 1}]
    assert caplog.messages == ["1 of 2 records had failed earlier"]


def test_a_list_is_several_records():
    results = map_batches(numbers(2, 0, 1), lambda batch: [[r] * r["n"] for r in batch], size=9)
    assert list(results) == numbers(2, 2, 1)


@pytest.mark.parametrize("records", [[], [{"error": "upstream"}]])
def test_no_model_is_loaded_without_a_sound_record(records):
    assert list(map_batches(records, pytest.fail, size=9)) == records


def test_a_consumer_leaves_out_failed_records_or_replaces_them():
    def half(record):
        return halve(record)["half"]

    records = [*numbers(2, 3), {"error": "upstream"}]
    assert list(map_records(records, half, on_error=KEEP)) == [1]
    assert list(map_records(records, half, on_error=KEEP, if_failed=lambda _: 0)) == [1, 0, 0]


def test_text_is_exactly_one_line_for_each_record(capsys):
    records = [{"output": "a\nb\r\nc\u2028d"}, {"output": ""}, {"output": "old", "error": "x"}]
    write_records(records, "text")
    assert capsys.readouterr().out == "a b c d\n\n\n"
