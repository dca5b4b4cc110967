"""Messages and progress, on stderr: a bar on a terminal, and otherwise a line now and then."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import SupportsIndex

log = logging.getLogger("esgpfp")

SECONDS_BETWEEN_LINES = 20


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Give a function to call with the amount of work just done. The total may be unknown."""
    if not (sys.stderr.isatty() and log.isEnabledFor(logging.INFO)):
        yield _line_reporter(label, total)
        return

    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount: bar.advance(task, amount)


def _line_reporter(label: str, total: int | None) -> Callable[[int], None]:
    started = reported = time.monotonic()
    done = 0

    def advance(amount: int) -> None:
        nonlocal done, reported
        done += amount
        now = time.monotonic()
        if now - reported < SECONDS_BETWEEN_LINES or done in (0, total):
            return
        reported = now
        if total is None:
            log.info(f"{label}: {done:,} done")
        else:
            minutes_left = (now - started) * (total - done) / done / 60
            log.info(f"{label}: {done:,} of {total:,}, about {max(1, round(minutes_left))} min left")

    return advance


def count(number: SupportsIndex, noun: str, plural: str | None = None) -> str:
    """A number with its noun, as in "1 query" and "2,100 queries"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
