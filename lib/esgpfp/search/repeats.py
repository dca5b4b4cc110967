"""Searching a sequence once, however often a query file has it."""

import hashlib
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array

# About 150 MB. Sequences that do not fit are searched again, so memory does not grow with the file.
MAX_HELD_ROWS = 2_000_000


class Repeats:
    """Numbers a file's distinct sequences, and holds the alignments that later batches need."""

    def __init__(self, sequences: Iterable[str]):
        digests = b"".join(hashlib.blake2b(sequence.encode(), digest_size=16).digest() for sequence in sequences)
        _, self._number, self._to_come = np.unique(
            np.frombuffer(digests, "V16"), return_inverse=True, return_counts=True
        )
        self._done = self._held_rows = 0
        self._held: dict[int, Array] = {}

    def __len__(self) -> int:
        return len(self._number)

    def alignments(self, batch: Sequence[str], align: Callable[[list[str]], pd.DataFrame]) -> pd.DataFrame:
        """For the file's next batch, what `align` would give for all of it."""
        numbers = self._number[self._done : self._done + len(batch)].tolist()
        self._done += len(batch)
        np.subtract.at(self._to_come, numbers, 1)

        found = {number: self._held.pop(number) for number in dict.fromkeys(numbers) if number in self._held}
        self._held_rows -= sum(map(len, found.values()))
        new = {number: sequence for number, sequence in zip(numbers, batch, strict=True) if number not in found}
        rows = align(list(new.values())).sort_values("query", kind="stable").to_records(index=False)
        found |= zip(new, np.split(np.asarray(rows), np.searchsorted(rows["query"], range(1, len(new)))), strict=False)

        for number, own in found.items():
            if self._to_come[number] and self._held_rows + len(own) <= MAX_HELD_ROWS:
                self._held[number] = own.copy()
                self._held_rows += len(own)
        lists = [found[number] for number in numbers]
        return pd.DataFrame(np.concatenate(lists)).assign(query=np.repeat(range(len(batch)), list(map(len, lists))))
