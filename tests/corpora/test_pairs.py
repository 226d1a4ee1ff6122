"""The formats that hold pairs of texts: parallel and tsv."""

import gzip
import json

import pytest

from gentool.commands.preprocess import preprocess
from gentool.records import GentoolError, OnError


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        content = text.encode()
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return tmp_path / name

    return write


def test_lines_pair_up_and_only_a_line_feed_ends_one(write):
    source = write("de.gz", "\ufeffEin Hund\r\n\r\nzwei\u2028drei\rvier\r\n")
    assert list(preprocess("parallel", [source, write("en", "A dog\nlost\ntwo")])) == [
        {"text": "Ein Hund", "target": "A dog"},
        {"text": "", "target": "lost"},
        {"text": "zwei\u2028drei\rvier", "target": "two"},
    ]


def test_further_files_are_further_references(write):
    files = [write("de", "Hund\n"), write("en0", "dog\n"), write("en1", "hound\n")]
    assert list(preprocess("parallel", files)) == [{"text": "Hund", "target": ["dog", "hound"]}]


def test_unequal_files_are_refused_before_the_first_record(write):
    records = preprocess("parallel", [write("de", "a\nb\nc\n"), write("en", "a\nb\n")])
    with pytest.raises(GentoolError, match=r"de has 3 lines and .*en has 2;"):
        next(records)


@pytest.mark.parametrize("lines", [1, 5])
def test_a_pipe_of_another_length_fails_with_both_counts(gentool, write, lines):
    target = write("en", "a\nb\nc\n")
    result = gentool("preprocess", "--from", "parallel", "-", target, stdin="x\n" * lines, status=1)
    assert f"<stdin> has {lines} line" in result.stderr
    assert "en has 3;" in result.stderr


def test_a_pair_from_a_pipe_does_not_wait_for_the_next(start_gentool, write):
    process = start_gentool("preprocess", "--from", "parallel", "-", write("en", "a\nb\n"))
    print("x", file=process.stdin, flush=True)
    assert json.loads(process.stdout.readline()) == {"text": "x", "target": "a"}


def test_one_file_is_not_parallel(write):
    with pytest.raises(GentoolError, match="two files"):
        list(preprocess("parallel", [write("de", "a\n")]))


def test_tsv_has_no_quoting_and_may_have_a_header(write):
    path = write("pairs.tsv", 'Source\tTarget\r\n"Ja\tyes"\r\n\r\n\tlost\t\r\n')
    assert list(preprocess("tsv", [path])) == [
        {"text": '"Ja', "target": 'yes"'},
        {"text": "", "target": "lost"},
    ]


def test_a_line_without_exactly_one_tab_is_an_error(write):
    path = write("pairs.tsv", "a\tb\na b\na\tb\tc\n")
    _, none, two = preprocess("tsv", [path], on_error=OnError(keep=True))
    assert "pairs.tsv:2: the line has 0 tabs" in none["error"]
    assert "pairs.tsv:3: the line has 2 tabs" in two["error"]


def test_an_option_of_another_format_is_refused(gentool):
    result = gentool("preprocess", "--from", "tsv", "--split", "test", status=2)
    assert "--split: it needs --from reuters or webnlg" in result.stderr
    with pytest.raises(GentoolError, match="tsv takes no option 'split'"):
        preprocess("tsv", split="test")
