"""A table's path, with the columns that its user names."""

import os
import re
from collections.abc import Sequence

from esgpfp.runtime.errors import UsageError

Column = str | int


class Columns:
    """Stands for a table's path wherever its columns cannot be told, or others are meant (`--columns`).

    Args:
        path: The table.
        roles: For a role such as `protein`, `term` or `score`: its column's name or number (from 1), a list of them
            for `term`, or None if the table has none. The other roles are found as usual.

    >>> _ = open("mine.tsv", "w").write("Q63RL5\\tGO:0009039\\t7.5\\t0.9\\n")
    >>> mine = api.Columns("mine.tsv", score=4)
    >>> measures = api.evaluate(mine, truth="test-data/truth.tsv", reference="test-data/reference")
    >>> measures.query("aspect == 'MFO' and metric == 'coverage'")["value"].item()
    0.2
    """

    def __init__(self, path: str | os.PathLike[str], /, **roles: Column | Sequence[Column] | None):
        self.path = os.fspath(path)
        self.roles: dict[str, list[Column]] = {
            role: [own] if isinstance(own, str | int) else list(own or ()) for role, own in roles.items()
        }

    @classmethod
    def parse(cls, text: str) -> Columns:
        """From `FILE:ROLE=COLUMN,...`, where a role may come again, and the column `none` says that there is none."""
        if not (match := re.fullmatch(r"(.+):(\w+=.+)", text)):
            raise UsageError(f"--columns must be like FILE:protein=1,term=3,score=none, not {text!r}")
        roles: dict[str, list[Column]] = {}
        for role, _, column in (own.partition("=") for own in re.split(r",\s*(?=\w+=)", match[2])):
            roles.setdefault(role, []).extend([] if column == "none" else [column])
        return cls(match[1], **roles)

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.path
