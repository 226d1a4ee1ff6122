import json
import os
import signal


def test_a_job_that_is_suspended_in_mid_write_loses_nothing(start_gentool, monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    text = "a" * 2**21  # more than a pipe holds
    (tmp_path / "long.txt").write_text(text)
    process = start_gentool("preprocess", "--from", "documents", tmp_path / "long.txt")
    first = process.stdout.read(1)
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)
    process.send_signal(signal.SIGCONT)
    assert len(json.loads(first + process.stdout.read())["text"]) == len(text)
