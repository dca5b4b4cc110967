"""What the package needs of a search program."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa

from esgpfp.core.arrays import Array, first_where, rank_in_run, slices
from esgpfp.core.hits import HitList
from esgpfp.core.reference import Reference
from esgpfp.runtime.errors import UsageError
from esgpfp.settings import Resources

# The sensitivity of searches from one reference protein to the others. Only their scores are used, so an
# engine may leave the rest of these alignments unknown (NaN).
NEIGHBORS = "neighbors"
# Memory for this process and the engine's threads, beside the index.
WORKING_MEGABYTES = 600
# A prefilter's order is only roughly that of the E-values, so a few more are aligned than are kept.
SPARE_TARGETS = 10
# The short list keeps places for hits with experimental annotations, and has few entries of any one sequence.
SHORT_TESTED, SHORT_COPIES = 4, 3

# Given the queries' sequences, which pairs of query and target do not count.
Hides = Callable[[Sequence[str], Array, Array], Array]


@dataclass(frozen=True, eq=False)
class Request:
    targets: int  # wanted for each query
    sensitivity: str  # a preset's name, or NEIGHBORS
    favored: Array | None = None  # marks sequences of which the best `favored_targets` are wanted too
    favored_targets: int = 0
    entries: Array | None = None  # of each sequence; if given, `targets` counts entries and not sequences
    lists: HitList | None = None  # all the above are for the long one
    hides: Hides | None = None  # from the short and medium lists

    def within(self, candidates: pd.DataFrame, number: int, *, free: int = 0, copies: int | None = None) -> Array:
        """Of each query's candidates, given best first, those that give this many entries, besides the first `free`."""
        rank = rank_in_run(candidates["query"].to_numpy())
        if self.entries is None:
            return rank < number
        sizes = np.where(rank < free, 0, self.entries[candidates["target"].to_numpy()].clip(max=copies))
        before = sizes.cumsum() - sizes
        return before - before[np.arange(len(rank)) - rank] < number

    def first_favored(self, candidates: pd.DataFrame, number: int) -> Array:
        if self.favored is None:
            return np.zeros(len(candidates), bool)
        return first_where(self.favored[candidates["target"].to_numpy()], candidates["query"].to_numpy(), number)

    def shortlist(self, candidates: pd.DataFrame) -> pd.DataFrame:
        """The wanted rows of each query's candidates, given best first. `extra` marks those kept as favored."""
        # The first two may be the query's own entries, which can be left out later.
        extra = ~self.within(candidates, self.targets, free=2)
        wanted = ~extra | self.first_favored(candidates, self.favored_targets)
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

    @classmethod
    def keeps_lists(cls, reference: Reference, sensitivity: str) -> bool:
        """Whether it has a quicker search for the short and medium HitList."""
        return False

    def index_bytes(self, residues: int) -> int:
        """About how much of its index must be in memory at once, to make it or to search it."""
        return 0

    def require_memory(self, reference: Reference) -> None:
        needed = WORKING_MEGABYTES + self.index_bytes(reference.manifest["counts"]["residues"]) // 2**20
        if self.resources.memory is not None and self.resources.memory < needed:
            raise UsageError(f"this reference needs {needed:,} MB; raise --memory from {self.resources.memory:,}")

    @abstractmethod
    def search(self, queries: Sequence[str], reference: Reference, request: Request) -> pd.DataFrame:
        """One row a query and target, with the columns `query`, `target`, `extra` and ALIGNMENT_COLUMNS; and
        `lists`, if the request has them.

        A query's rows must not depend on the other queries, nor on the number of threads.
        """


def each_sequence(sequences: pa.Array) -> Iterator[str]:
    for part in slices(len(sequences), 10_000):
        yield from sequences[part].to_pylist()


def best_alignments(rows: pd.DataFrame) -> pd.DataFrame:
    """The best row of each query and target, and each query's best targets first."""
    rows = rows.sort_values(["query", "evalue", "bitscore", "target"], ascending=[True, True, False, True])
    return rows.drop_duplicates(["query", "target"])
