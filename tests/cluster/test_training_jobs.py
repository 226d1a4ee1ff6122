"""Signals, locks, full disks, reruns and lost ranks, shown on the quickest kind."""

import json
import os
import signal

import pytest

ENDLESS = "train facts hotels.jsonl --out m --steps 10000000"
SHORT = "train facts hotels.jsonl --out m --steps 100"

pytestmark = pytest.mark.usefixtures("hotel_file")


@pytest.fixture
def steps_logged(tmp_path):
    log = tmp_path / "m.partial/metrics.jsonl"
    return lambda: log.exists() and log.stat().st_size > 0


@pytest.fixture
def checkpoint(tmp_path):
    return tmp_path / "m.partial/stage-1.safetensors"


@pytest.fixture
def unfinished(start, checkpoint):
    """An endless run that was stopped."""
    child = start(f"{ENDLESS} --checkpoint-seconds 0").wait_until(checkpoint.exists)
    return child.send(signal.SIGTERM).ends_with(143)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1, signal.SIGINT])
def test_a_signal_saves_the_step_that_it_came_in(start, steps_logged, checkpoint, number):
    line = "train facts hotels.jsonl --out m --steps 10000"
    stopped = start(line).wait_until(steps_logged).send(number).ends_with(128 + number)
    step = stopped.stderr.split("stopped at step ")[1].split(";")[0]
    again = start(line)
    again.wait_until(lambda: again.streams[2].exists() and "resuming" in again.stderr)
    assert f"resuming at step {step} of 10,000" in again.stderr


def test_a_signal_while_reading_leaves_nothing(start, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    child = start("train facts pipe --out m").wait_until((tmp_path / "m.partial").exists)
    with (tmp_path / "pipe").open("w"):
        child.send(signal.SIGUSR1)
    child.ends_with(138)  # Python acts on a signal that just precedes a read once the read ends
    assert not (tmp_path / "m.partial").exists()


def test_an_unfinished_run_is_refused_to_other_settings_or_data_until_restart(
    start, unfinished, checkpoint, hotel_file, tmp_path
):
    saved = checkpoint.read_bytes()
    refusal = start(f"{SHORT} --seed 3").ends_with(1).stderr
    assert "seed (then 0, now 3), steps (then 10000000, now 100)" in refusal
    assert "--restart" in refusal
    hotel_file.write_text(hotel_file.read_text().replace("Oslo", "Bath"))
    assert "differs in its records;" in start(ENDLESS).ends_with(1).stderr
    assert "has not finished" in start("info --model m").ends_with(1).stderr
    assert checkpoint.read_bytes() == saved
    start(f"{SHORT} --restart").ends_with(0)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["hotels.jsonl", "m"]


def test_a_checkpoint_of_an_earlier_version_is_resumed(start, unfinished, tmp_path):
    run = tmp_path / "m.partial/run.json"
    run.write_text(json.dumps(json.loads(run.read_text()) | {"gentool": "0.1.9"}))
    again = start(ENDLESS)
    again.wait_until(lambda: again.streams[2].exists() and "resuming" in again.stderr)


def test_a_finished_run_is_not_repeated_but_still_tees(start, hotel_file, tmp_path):
    hotel_file.write_text(hotel_file.read_text() + '{"id": "odd", "price": 12.50}\n')
    line = "train facts --out m --steps 100 --tee --on-error keep"
    first = start(line, stdin=hotel_file).ends_with(0)
    weights = (tmp_path / "m/weights.safetensors").stat()
    os.utime(tmp_path / "m", (0, 0))
    second = start(line, stdin=hotel_file).ends_with(0)
    assert "already trained" in second.stderr
    assert (tmp_path / "m/weights.safetensors").stat().st_mtime_ns == weights.st_mtime_ns
    assert (tmp_path / "m").stat().st_mtime >= weights.st_mtime  # as Make needs
    assert second.stdout == first.stdout
    assert '12.50, "error": "<stdin>:25: the record has no \'target\'' in first.stdout
    assert "learned" in start(f"{line} --seed 1", stdin=hotel_file).ends_with(0).stderr


def test_the_log_has_a_falling_loss(start, tmp_path):
    start(SHORT).ends_with(0)
    *steps, last = map(json.loads, (tmp_path / "m/metrics.jsonl").read_text().splitlines())
    assert [line["step"] for line in steps] == [*range(10, 101, 10)]
    assert steps[-1]["loss"] < steps[0]["loss"] / 2
    assert last["valid_loss"] < steps[0]["loss"]


def test_two_jobs_cannot_write_one_folder(start, checkpoint):
    first = start(f"{ENDLESS} --checkpoint-seconds 0").wait_until(checkpoint.exists)
    assert "another job is writing" in start(f"{SHORT} --restart").ends_with(1).stderr
    first.send(signal.SIGTERM).ends_with(143)


def test_a_save_that_runs_out_of_room_leaves_the_last_checkpoint(start, unfinished, checkpoint):
    saved = checkpoint.read_bytes()
    failed = start(f"{ENDLESS} --checkpoint-seconds 0", file_limit=len(saved) // 2).ends_with(1)
    assert "could not save" in failed.stderr and "previous checkpoint is whole" in failed.stderr
    assert checkpoint.read_bytes() == saved
    assert not [*checkpoint.parent.glob("*.new")]


def test_a_damaged_checkpoint_is_named(start, unfinished, checkpoint):
    checkpoint.write_bytes(checkpoint.read_bytes()[:-9])
    assert "checkpoint is damaged; give --restart" in start(ENDLESS).ends_with(1).stderr


@pytest.mark.parametrize("victim", [0, 1])
def test_when_one_rank_dies_the_other_stops(start_ranks, checkpoint, victim):
    ranks = start_ranks(*[f"{ENDLESS} --checkpoint-seconds 0"] * 2)
    ranks[0].wait_until(checkpoint.exists)
    ranks[victim].send(signal.SIGKILL)
    assert "lost another rank" in ranks[1 - victim].ends_with(1).stderr
    assert checkpoint.exists()


def test_a_signal_to_one_rank_stops_both_and_one_process_can_go_on(
    start, start_ranks, steps_logged, tmp_path
):
    line = "train facts hotels.jsonl --steps 200 --precision fp32 --accumulate 2 --out"
    ranks = start_ranks(*[f"{line} m"] * 2)
    ranks[1].wait_until(steps_logged).send(signal.SIGUSR1)
    assert [rank.ends_with(138).stderr.count("stopped at") for rank in ranks] == [1, 0]
    resumed, _ = (child.ends_with(0) for child in [start(f"{line} m"), start(f"{line} whole")])
    assert "resuming" in resumed.stderr
    weights = [(tmp_path / name / "weights.safetensors").read_bytes() for name in ("m", "whole")]
    assert weights[0] == weights[1]


def test_ranks_refuse_stdin_and_unequal_lines(start_ranks):
    for rank in start_ranks(*["train facts --out m"] * 2):
        assert "name a file" in rank.ends_with(1).stderr
    first, second = start_ranks(SHORT, f"{SHORT} --seed 1")
    assert "other data or settings" in second.ends_with(1).stderr
    first.ends_with(1)
