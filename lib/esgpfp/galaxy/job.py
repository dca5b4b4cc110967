"""`esgpfp-galaxy`: one esgpfp command, with its messages reworded and its error where the history shows it."""

import argparse
import io
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NoReturn

from esgpfp import cli
from esgpfp.galaxy.wording import Wording, for_the_panel

ERROR = "esgpfp: error: "


class _EachLine(io.TextIOBase):
    def __init__(self, take: Callable[[str], None]):
        self.take, self.unfinished = take, ""

    def write(self, text: str) -> int:
        *lines, self.unfinished = (self.unfinished + text).split("\n")
        for line in lines:
            self.take(line)
        return len(text)


def run() -> NoReturn:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrapper", type=Path, help="the tool's XML file")
    parser.add_argument("inputs", type=Path, help="the filled form, as Galaxy writes it in JSON")
    parser.add_argument("--to", type=Path, help="the dataset for what the command prints, or for why it failed")
    parser.add_argument("command", nargs=argparse.PARSER, help="the words that would follow `esgpfp`")
    given = parser.parse_args()
    wording = Wording(given.wrapper, json.loads(given.inputs.read_bytes()), given.command)
    stdout, stderr = sys.stdout, sys.stderr
    printed: list[str] = []
    messages: list[str] = []

    def say(line: str) -> None:
        if (message := wording(line)) is None:
            return
        if message.startswith(ERROR):
            message = f"Error: {message.removeprefix(ERROR)}"
            printed[:] = [*messages, message]
            # The history panel shows the start of the standard output, and then that of the standard error.
            if messages or for_the_panel(message) != message:
                print(for_the_panel(message), file=stdout, flush=True)
        messages.append(message)
        print(message, file=stderr, flush=True)

    sys.argv[1:] = given.command
    try:
        with (
            redirect_stderr(_EachLine(say)),
            redirect_stdout(_EachLine(lambda line: printed.append(wording(line) or ""))),
        ):
            cli.run()
    finally:
        if given.to:
            with given.to.open("a", encoding="utf-8") as dataset:
                dataset.writelines(f"{line}\n" for line in printed)
