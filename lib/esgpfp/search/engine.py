"""What the package needs of a search program."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa

from esgpfp.core.arrays import Array, rank_in_run, slices
from esgpfp.core.reference import Reference
from esgpfp.runtime.errors import UsageError
from esgpfp.settings import Resources

# The sensitivity of searches from one reference protein to the others. Only their scores are used, so an
# engine may leave the rest of these alignments unknown (NaN).
NEIGHBORS = "neighbors"
# Memory for this process and the engine's threads, beside the index.
WORKING_MEGABYTES = 600


@dataclass(frozen=True, eq=False)
class Request:
    targets: int  # wanted for each query
    sensitivity: str  # a preset's name, or NEIGHBORS
    favored: Array | None = None  # marks sequences of which the best `favored_targets` are wanted too
    favored_targets: int = 0
    entries: Array | None = None  # of each sequence; if given, `targets` counts entries and not sequences

    def shortlist(self, candidates: pd.DataFrame) -> pd.DataFrame:
        """The wanted rows of each query's candidates, given best first. `extra` marks those kept as favored."""
        query = candidates["query"].to_numpy()
        ahead = rank = rank_in_run(query)
        if self.entries is not None:
            # The first two may be the query's own entries, which can be left out later, so they count for nothing.
            sizes = np.where(rank < 2, 0, self.entries[candidates["target"].to_numpy()])
            before = sizes.cumsum() - sizes
            ahead = before - before[np.arange(len(rank)) - rank]
        extra = ahead >= self.targets
        wanted = ~extra
        if self.favored is not None:
            favored = np.flatnonzero(self.favored[candidates["target"].to_numpy()])
            wanted[favored[rank_in_run(query[favored]) < self.favored_targets]] = True
        return candidates[wanted].assign(extra=extra[wanted])


class Engine(ABC):
    """Engines see numbers in place of ids, since each rewrites ids in its own way."""

    batch_size: ClassVar[int]  # queries in one call to `search`
    train_size: ClassVar[int]  # proteins that training searches by default

    def __init__(self, resources: Resources):
        self.resources = resources

    @abstractmethod
    def version(self) -> str:
        """Raises EngineError if the program is missing."""

    @abstractmethod
    def build_index(self, sequences: pa.Array, folder: Path) -> None: ...

    def index_bytes(self, residues: int) -> int:
        """About how much of its index must be in memory at once, to make it or to search it."""
        return 0

    def require_memory(self, reference: Reference) -> None:
        needed = WORKING_MEGABYTES + self.index_bytes(reference.manifest["counts"]["residues"]) // 2**20
        if self.resources.memory is not None and self.resources.memory < needed:
            raise UsageError(f"this reference needs {needed:,} MB; raise --memory from {self.resources.memory:,}")

    @abstractmethod
    def search(self, queries: Sequence[str], reference: Reference, request: Request) -> pd.DataFrame:
        """One row a query and target, with the columns `query`, `target`, `extra` and ALIGNMENT_COLUMNS.

        A query's rows must not depend on the other queries, nor on the number of threads.
        """


def each_sequence(sequences: pa.Array) -> Iterator[str]:
    for part in slices(len(sequences), 10_000):
        yield from sequences[part].to_pylist()


def best_alignments(rows: pd.DataFrame) -> pd.DataFrame:
    """The best row of each query and target, and each query's best targets first."""
    rows = rows.sort_values(["query", "evalue", "bitscore", "target"], ascending=[True, True, False, True])
    return rows.drop_duplicates(["query", "target"])
