"""Search results: the first level for a batch of queries, and the graph that deeper levels walk."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntFlag
from math import ceil

import numpy as np
import pandas as pd
from scipy import sparse

from esgpfp.core.arrays import Array, Matrix, entry_rows, keep_entries, matrix, rank_in_run, slices, with_values
from esgpfp.runtime.limits import MAX_LEVELS, MIN_SEQUENCE_LENGTH
from esgpfp.settings import SearchSettings

MIN_EVALUE = 1e-180  # so that an E-value of 0 has a finite weight
MAX_EVALUE = 1000.0
PFP_EVALUE = 100.0
SIGNIFICANT_EVALUE = 1e-3
QUERIES_SCORED_AT_ONCE = 300
SHORT_HITS, MEDIUM_HITS = 24, SearchSettings().hits_per_level

ALIGNMENT_COLUMNS = ("evalue", "bitscore", "identity", "alignment_length", "query_start", "query_end")


class HitList(IntFlag):
    """Aligning is most of the cost, so a search keeps a list of hits for each need, and `predict` only its method's."""

    SHORT = 1  # the best significant hits
    MEDIUM = 2  # the best of any E-value, as many as ESG weighs
    LONG = 4  # from a more sensitive search, with remote hits that have experimental annotations


EVERY_LIST = ~HitList(0)


@dataclass(frozen=True)
class InferredOrganism:
    """What the hits say of the whole input. With no proteins, too few had hits to tell."""

    clade: str = ""  # the lowest that all share
    mixed: bool = False
    proteins: int = 0

    def __str__(self) -> str:
        return f"mixed within {self.clade}".removesuffix(" within ") if self.mixed else self.clade or "unknown"


@dataclass(frozen=True)
class Search:
    """How a set of hits was found."""

    settings: SearchSettings
    engine: str  # its name, or "imported"
    engine_version: str = ""
    stored_neighbors: bool = False  # whether the deeper levels are in the reference, and not with the hits
    queries: str | None = None  # a digest of what was searched
    part: str | None = None  # which part of a split job that was
    has_sequences: bool = True
    organism: InferredOrganism | None = None
    lists: HitList | None = None  # those that were searched for; None if one list serves all methods

    @property
    def levels_available(self) -> int:
        return MAX_LEVELS if self.stored_neighbors else self.settings.levels


def searchable(sequence: str) -> bool:
    return len(sequence) - sequence.count("X") >= MIN_SEQUENCE_LENGTH


def ranked(rows: pd.DataFrame) -> pd.DataFrame:
    """Each query's hits by E-value, then bit score, then id. Proteins are numbered in id order."""
    rows = rows.assign(evalue=np.maximum(rows["evalue"].to_numpy(), MIN_EVALUE))
    keys = rows["subject"], -rows["bitscore"], rows["evalue"], rows["query"]
    return rows.iloc[np.lexsort([key.to_numpy() for key in keys])].reset_index(drop=True)


def significance(log_evalue: Array, max_evalue: float) -> Array:
    """b - log E, where b is the logarithm of the largest E-value in use (ESG Eq. 1 and 10)."""
    return np.maximum(np.log10(max_evalue) - log_evalue, 0)


def whole_identity(rows: pd.DataFrame) -> Array:
    """Identical residues over the longer protein's length."""
    longer = np.maximum(rows["query_length"].to_numpy(), rows["subject_length"].to_numpy())
    return rows["identity"].to_numpy() * rows["alignment_length"].to_numpy() / np.maximum(longer, 1)


def relative_bits(rows: pd.DataFrame) -> Array:
    """Each hit's bit score over the best of its query."""
    bits, query = np.maximum(rows["bitscore"].to_numpy(float), 1), rows["query"].to_numpy()
    best = np.zeros(query.max(initial=0) + 1)
    np.maximum.at(best, query, bits)
    return bits / best[query]


def first(rows: pd.DataFrame, number: int) -> pd.DataFrame:
    """The first rows of each query."""
    return rows[rank_in_run(rows["query"].to_numpy()) < number]


@dataclass(frozen=True, eq=False)
class Hits:
    """Level 1 for a batch of queries.

    `rows` are in rank order. Their columns are `query` and `subject` (positions in the batch and in the
    reference), ALIGNMENT_COLUMNS, `query_length`, `subject_length`, and `extra`, which marks hits kept
    beyond the usual number because they have experimental annotations. If the search kept several lists,
    `lists` has each row's HitList flags.
    """

    queries: list[str]
    sequences: list[str | None]  # None where imported hits came without their queries
    rows: pd.DataFrame
    identical: Matrix  # query x protein: the entries with the query's sequence, unless excluded
    excluded: Matrix  # query x protein: the entries that must not count at any level
    descriptions: Mapping[str, str] = field(default_factory=dict)  # by query, from its FASTA header

    def __len__(self) -> int:
        return len(self.queries)

    def on(self, wanted: HitList) -> Hits:
        """As if only this list had been searched for."""
        if "lists" not in self.rows:
            return self
        rows = self.rows[self.rows["lists"].to_numpy() & wanted > 0].drop(columns="lists")
        return replace(self, rows=rows if wanted == HitList.LONG else rows.assign(extra=False))

    def best(self, number: int, max_evalue: float) -> pd.DataFrame:
        """The rows that the papers' methods use."""
        return first(self.rows[~self.rows["extra"] & (self.rows["evalue"] <= max_evalue)], number)

    @classmethod
    def joined(cls, batches: list[Hits]) -> Hits:
        starts = np.cumsum([0, *map(len, batches)])
        rows = (own.rows.assign(query=own.rows["query"] + start) for own, start in zip(batches, starts, strict=False))
        return cls(
            [query for own in batches for query in own.queries],
            [sequence for own in batches for sequence in own.sequences],
            pd.concat(rows, ignore_index=True),
            sparse.vstack([own.identical for own in batches], format="csr"),
            sparse.vstack([own.excluded for own in batches], format="csr"),
        )

    def without(self, unwanted: Array) -> Hits:
        """These hits leave level 1, and may not come back deeper."""
        gone = matrix(self.rows["query"][unwanted], self.rows["subject"][unwanted], True, self.excluded.shape)
        return replace(self, rows=self.rows[~unwanted], excluded=self.excluded + gone)

    def take(self, queries: Array) -> Hits:
        """Some of the queries, given in order."""
        start, stop = np.searchsorted(self.rows["query"].to_numpy(), [queries[0], queries[-1] + 1])
        rows = self.rows.iloc[start:stop]
        rows = rows[np.isin(rows["query"].to_numpy(), queries)]
        return Hits(
            [self.queries[query] for query in queries],
            [self.sequences[query] for query in queries],
            rows.assign(query=np.searchsorted(queries, rows["query"])),
            self.identical[queries],
            self.excluded[queries],
            self.descriptions,
        )


def in_scoring_batches(batches: Iterable[Hits]) -> Iterator[Hits]:
    for hits in batches:
        size = ceil(len(hits) / ceil(len(hits) / QUERIES_SCORED_AT_ONCE))
        yield from (hits.take(np.arange(part.start, part.stop)) for part in slices(len(hits), size))


@dataclass(frozen=True, eq=False)
class Graph:
    """Reference proteins' own hits. Proteins with one sequence may share a list."""

    lists: Matrix  # list x subject: log10 of the E-value, stored in rank order
    list_of: Array  # each protein's list

    @classmethod
    def from_rows(cls, rows: pd.DataFrame, proteins: int) -> Graph:
        return cls(hit_lists(rows, (proteins, proteins)), np.arange(proteins))

    def best(self, proteins: Array, number: int, max_evalue: float) -> Matrix:
        """These proteins x subject: log10 of the E-value of their best hits."""
        lists = self.lists[self.list_of[proteins]]
        keep = (rank_in_run(entry_rows(lists)) < number) & (lists.data <= np.float32(np.log10(max_evalue)))
        lists = keep_entries(lists, keep)
        return with_values(lists, lists.data.astype(float))


@dataclass(frozen=True)
class HitSource:
    """Hits for one pass, from a search that is running or from a table."""

    search: Search
    batches: Iterator[Hits]
    graph: Callable[[], Graph | None]


def hit_lists(rows: pd.DataFrame, shape: tuple[int, int]) -> Matrix:
    """From rows of `query`, `subject` and `evalue`, in rank order for each query."""
    owner, subject, evalue = (rows[name].to_numpy() for name in ("query", "subject", "evalue"))
    order = np.argsort(owner, kind="stable")
    offsets = np.searchsorted(owner[order], np.arange(shape[0] + 1)).astype(np.int32)
    log_evalue = np.log10(np.maximum(evalue[order], MIN_EVALUE)).astype(np.float32)
    return Matrix((log_evalue, subject[order].astype(np.int32), offsets), shape=shape)
