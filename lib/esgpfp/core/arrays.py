"""Small array idioms that the rest of the package shares."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Array = NDArray[Any]
Matrix: TypeAlias = sparse.csr_array  # noqa: UP040, since a `type` cannot be called


def matrix(rows: ArrayLike, columns: ArrayLike, values: ArrayLike, shape: tuple[int, int]) -> Matrix:
    """A sparse matrix from its entries. Values at one position add up."""
    positions = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return Matrix((np.broadcast_to(values, positions[0].shape).copy(), positions), shape=shape)


def one_hot(columns: Array, width: int) -> Matrix:
    """A row for each of the columns, true there and empty for -1. As a left factor, it picks rows."""
    found = np.flatnonzero(columns >= 0)
    return matrix(found, columns[found], True, (len(columns), width))


def pattern(values: Matrix) -> Matrix:
    """True wherever a value is stored."""
    return with_values(values, np.ones(values.nnz, bool))


def with_values(layout: Matrix, values: Array) -> Matrix:
    """Other values at the same positions."""
    return Matrix((values, layout.indices.copy(), layout.indptr), shape=layout.shape)


def keep_entries(values: Matrix, keep: Array) -> Matrix:
    """Only the stored entries where `keep` is true, in the same order."""
    offsets = np.concatenate([[0], np.cumsum(keep)])[values.indptr].astype(values.indices.dtype)
    return Matrix((values.data[keep], values.indices[keep], offsets), shape=values.shape)


def at_least(values: Matrix, lowest: float) -> Matrix:
    return keep_entries(values, values.data >= lowest)


def entries(scores: Matrix, name: str = "score") -> pd.DataFrame:
    """A query x term matrix as rows."""
    return pd.DataFrame({"query": entry_rows(scores), "term": scores.indices, name: scores.data})


def entry_rows(values: Matrix) -> Array:
    """The row of each stored entry."""
    return np.repeat(np.arange(values.shape[0], dtype=np.int32), np.diff(values.indptr))


def row_columns(values: Matrix, row: int) -> Array:
    """The columns stored in one row."""
    return values.indices[values.indptr[row] : values.indptr[row + 1]]


def column_counts(values: Matrix) -> Array:
    return np.bincount(values.indices, minlength=values.shape[1])


def column_sums(values: Matrix, weights: Array) -> Array:
    """`weights @ values`, which reads only the rows that have a weight."""
    rows = np.flatnonzero(weights)
    return weights[rows].astype(float) @ values[rows]


def values_at(values: Matrix, rows: Array, columns: Array) -> Array:
    """The values at these positions, 0 where none is stored."""
    if not len(rows):
        return np.zeros(0, values.dtype)
    return (values if values.has_sorted_indices else values.sorted_indices())[rows, columns]


def run_starts(keys: Array) -> Array:
    """True where a run of equal keys begins."""
    starts = np.ones(len(keys), bool)
    starts[1:] = keys[1:] != keys[:-1]
    return starts


def rank_in_run(keys: Array) -> Array:
    """0, 1, 2 ... along each run of equal keys."""
    positions = np.arange(len(keys))
    return positions - np.maximum.accumulate(np.where(run_starts(keys), positions, 0))


def first_where(eligible: Array, keys: Array, number: int) -> Array:
    """True for the first eligible places in each run of equal keys."""
    chosen = eligible.copy()
    chosen[eligible] = rank_in_run(keys[eligible]) < number
    return chosen


def divide(top: ArrayLike, bottom: ArrayLike) -> Array:
    """Division in which anything over 0 is 0."""
    tops, bottoms = np.broadcast_arrays(top, bottom)
    return np.divide(tops, bottoms, out=np.zeros(tops.shape), where=bottoms != 0)


def rowwise_product(first: Array, second: Array) -> Array:
    """A product in which each row is summed in one fixed order; BLAS's order depends on the other rows."""
    return Matrix(first) @ second


def slices(length: int, size: int) -> Iterator[slice]:
    for start in range(0, length, size):
        yield slice(start, min(start + size, length))


def strings(values: Any) -> pa.Array:
    """One Arrow array of text, from a list, a pandas column or a chunked array."""
    array = values if isinstance(values, pa.Array | pa.ChunkedArray) else pa.array(values, pa.string())
    array = array.cast(pa.string())
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def to_numpy(values: pa.Array) -> Array:
    return values.to_numpy(zero_copy_only=False)


def positions(keys: Any, among: pa.Array) -> Array:
    """Where each key stands in an array of distinct texts, or -1."""
    coded = strings(keys).dictionary_encode()
    # Hashing the keys and scanning `among` is much quicker than the reverse when `among` is long.
    matches = to_numpy(pc.index_in(among, value_set=coded.dictionary).fill_null(-1))
    found = np.full(len(coded.dictionary), -1, np.int32)
    found[matches[matches >= 0]] = np.flatnonzero(matches >= 0)
    return found[to_numpy(coded.indices)]


def to_lists(values: Matrix, items: Array | pa.Array | None = None) -> pa.ListArray:
    """Each row's columns as an Arrow list, or `items` in their place."""
    flat = values.indices.astype(np.int32) if items is None else items
    return pa.ListArray.from_arrays(values.indptr.astype(np.int32), flat)


def from_lists(columns: pa.ListArray, width: int, values: pa.ListArray | None = None) -> Matrix:
    """The reverse of `to_lists`. Nothing is copied, so a mapped file stays mapped."""
    indices = to_numpy(columns.values)
    data = np.ones(len(indices), bool) if values is None else to_numpy(values.values)
    return Matrix((data, indices, to_numpy(columns.offsets)), shape=(len(columns), width))
