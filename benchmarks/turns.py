"""Timing long jobs against each other on a machine whose speed drifts. Linux only.

The jobs take turns of a few seconds. Each has the whole machine in its turn, and only its own turns are counted.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

TURN_SECONDS = 3
_POLL_SECONDS = 0.01


class Job:
    """Commands that run one after another, and what they have cost so far."""

    def __init__(self, commands: Sequence[Sequence[object]]):
        self._waiting = [[str(word) for word in command] for command in commands]
        self._process: subprocess.Popen[bytes] | None = None
        self.seconds = self.core_seconds = 0.0
        self.megabytes = 0.0  # the peak of the largest process, mapped files included
        self.own_megabytes = 0.0  # the peak of a command, without the programs that it starts

    @property
    def done(self) -> bool:
        return not self._process and not self._waiting

    def take_turn(self, errors: Path) -> None:
        self.signal("CONT")
        started = time.perf_counter()
        while not self.done and time.perf_counter() - started < TURN_SECONDS:
            if not self._process:
                with errors.open("w") as file:
                    self._process = subprocess.Popen(self._waiting.pop(0), stderr=file, start_new_session=True)
            time.sleep(_POLL_SECONDS)
            self._poll(self._process, errors)
        self.signal("STOP")
        self.seconds += time.perf_counter() - started
        self.signal("STOP")  # for a process that was born during the first

    def signal(self, name: str) -> None:
        if self._process:
            subprocess.run(["pkill", "--signal", name, "--session", str(self._process.pid)], check=True)

    def _poll(self, process: subprocess.Popen[bytes], errors: Path) -> None:
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            self.own_megabytes = max(self.own_megabytes, int(peak[1]) / 1024)
        ended, status, usage = os.wait4(process.pid, os.WNOHANG)
        if ended:
            self._process, process.returncode = None, os.waitstatus_to_exitcode(status)
            if status:
                sys.exit(errors.read_text()[-2000:])
            self.core_seconds += usage.ru_utime + usage.ru_stime
            self.megabytes = max(self.megabytes, usage.ru_maxrss / 1024)


def run_in_turns(*jobs: Job) -> None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            while not all(job.done for job in jobs):
                for number, job in enumerate(jobs):
                    job.take_turn(Path(folder, str(number)))
        finally:
            for job in jobs:
                job.signal("KILL")
