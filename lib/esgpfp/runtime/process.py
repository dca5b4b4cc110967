"""Running search programs so that none outlives this process, and each failure is one line."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from esgpfp.runtime.errors import EngineError

Command = Sequence[object]

# Waits for its input to close, as it does even if this process is killed, then kills its process group.
_GUARD = "import os, sys; sys.stdin.read(); os.killpg(0, 9)"


def find_program(name: str, package: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise EngineError(
            f"{name} is not on PATH; install it (apt-get install {package}), "
            "or use a reference built with --engine hmmer, which needs no other program"
        )
    return str(Path(path).absolute())


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="esgpfp-") as folder:
        yield Path(folder).absolute()


def run(
    *commands: Command, folder: Path | None = None, at_once: int = 1, variables: Mapping[str, str] | None = None
) -> str:
    """Run commands, some side by side, and give what they printed. `variables` are added to their environment."""
    with ExitStack() as stack:
        guard = subprocess.Popen([sys.executable, "-IS", "-c", _GUARD], stdin=subprocess.PIPE, process_group=0)
        running: list[tuple[Command, subprocess.Popen[bytes], IO[str]]] = []
        try:
            for command in commands:
                while sum(process.poll() is None for _, process, _ in running) >= at_once:
                    os.waitid(os.P_PGID, guard.pid, os.WEXITED | os.WNOWAIT)
                log = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace"))
                process = subprocess.Popen(
                    [str(word) for word in command],
                    cwd=folder,
                    env={**os.environ, **(variables or {})},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    process_group=guard.pid,
                )
                running.append((command, process, log))
            texts = []
            for command, process, printed in running:
                status = process.wait()
                printed.seek(0)
                texts.append(printed.read())
                if status:
                    raise _failure(command, status, texts[-1])
            return "".join(texts)
        finally:
            os.killpg(guard.pid, signal.SIGKILL)
            guard.communicate()
            for _, process, _ in running:
                process.wait()


def _failure(command: Command, status: int, printed: str) -> EngineError:
    killed = status in (-signal.SIGKILL, 128 + signal.SIGKILL)
    cause = "was killed, perhaps for lack of memory" if killed else f"failed with status {status}"
    last_words = " / ".join([line.strip() for line in printed.splitlines() if line.strip()][-2:])[-300:]
    said = f" ({last_words})" if last_words else ""
    return EngineError(f"{Path(str(command[0])).name} {cause}{said}; check free memory and disk space, and try again")
