"""Faults that a user can mend. Each message is one line: where, the cause and the remedy."""

from collections.abc import Iterable
from itertools import islice
from os import PathLike


class EsgpfpError(Exception):
    """Base of every expected fault."""


class InputError(EsgpfpError):
    """A file holds bad data."""

    def __init__(self, message: str, path: str | PathLike[str] | None = None, line: int | None = None):
        place = "" if path is None else f"{path}: " if line is None else f"{path}, line {line}: "
        super().__init__(place + message)
        self.line = line


class EngineError(EsgpfpError):
    """A search program is missing or failed."""


class UsageError(EsgpfpError):
    """Options are out of range or do not go together."""


def examples(values: Iterable[object], most: int = 3) -> str:
    """Quote the first few values for a message, shortened and with control characters escaped."""
    texts = (str(value) for value in islice(values, most))
    return ", ".join(repr(text if len(text) <= 60 else text[:57] + "...") for text in texts)
