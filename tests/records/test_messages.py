import os
import pty
import subprocess
import sys

SCRIPT = """
import sys
from gentool.records import progress, write_records

with progress("Working [/s]", total=1) as advance:
    write_records([{"output": "[unk]"}])
    advance()
sys.exit(("rich" in sys.modules) != sys.stderr.isatty())
"""


def run(stderr):
    return subprocess.run(
        [sys.executable, "-c", SCRIPT],
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=os.environ | {"TERM": "xterm"},
        check=True,
    )


def test_a_bar_on_a_terminal_leaves_stdout_to_the_records():
    screen, terminal = pty.openpty()
    assert run(terminal).stdout == b'{"output": "[unk]"}\n'
    assert b"Working [/s]" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_no_bar_is_drawn_in_a_pipe():
    assert run(subprocess.PIPE).stderr == b""
