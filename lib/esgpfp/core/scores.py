"""Anyone's predictions, held compactly: a protein x term matrix of scores in whole units."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from esgpfp.core.annotations import Ledger
from esgpfp.core.arrays import Array, Matrix, entry_rows, matrix, positions, rank_in_run, run_starts, strings, to_numpy
from esgpfp.core.identifiers import accessions
from esgpfp.core.implied import restored
from esgpfp.core.ontology import Ontology
from esgpfp.core.propagation import UNIT, to_units
from esgpfp.core.vocabulary import CONFIDENCES, CONFIDENT
from esgpfp.runtime.errors import InputError, examples

OTHER_PROTEIN = "for proteins outside the truth"


@dataclass(frozen=True, eq=False)
class Scores:
    proteins: pa.Array
    units: Matrix  # a cell may be stored more than once; `best_entries` settles it
    confidence: Array  # for each stored entry, its place in CONFIDENCES, or -1 if the file gives none
    own: Matrix  # the cells that rest on the protein's own entry in the reference, where the file tells

    @classmethod
    def collect(
        cls, blocks: Iterable[pd.DataFrame], ontology: Ontology, ledger: Ledger, truth: pa.Array | None = None
    ) -> Scores:
        """From rows of protein, term, score, confidence and perhaps own: for the truth's proteins, or for all.

        Rows with the column `implies` stand for their ancestors too.
        """
        numbers: dict[str, int] = {}
        parts: list[list[Array]] = [[], [], [], []]
        own_cells, implies = [np.zeros((0, 2), int)], False
        for rows in blocks:
            ledger.rows += len(rows)
            implies = "implies" in rows
            if truth is None:
                names = strings(rows["protein"]).dictionary_encode()
                found = [numbers.setdefault(own, len(numbers)) if own else -1 for own in names.dictionary.to_pylist()]
                rows = ledger.drop_blanks(rows.assign(number=np.array(found, np.int32)[to_numpy(names.indices)]))
            else:
                rows = ledger.drop_blanks(rows.assign(number=positions(accessions(rows["protein"]), truth)))
                rows = ledger.drop(rows, rows["number"].to_numpy() < 0, OTHER_PROTEIN, "protein")
            rows = ledger.drop_denials(rows) if "negated" in rows else rows
            rows = ledger.resolve_terms(ledger.drop(rows, rows["score"].to_numpy() == 0, "with score 0"), ontology)
            units = np.maximum(to_units(rows["score"].to_numpy()), 1)
            for part, column in zip(parts, (rows["number"], rows["term"], units, rows["confidence"]), strict=True):
                part.append(np.array(column))
            if "own" in rows:
                own_cells.append(rows.loc[rows["own"], ["number", "term"]].to_numpy())

        if truth is not None and ledger.left_out.get(OTHER_PROTEIN) == ledger.rows - ledger.blanks:
            raise InputError(
                f"no protein is in the truth: predictions are named like {examples(ledger.samples[OTHER_PROTEIN])}, "
                f"the truth like {examples(to_numpy(truth[:3]))}; use the same ids in both",
                ledger.path,
            )
        ledger.require_known_terms(sum(map(len, parts[0])), ontology)
        proteins = strings(list(numbers)) if truth is None else truth
        protein = _joined(parts[0], np.int32)
        order = np.argsort(protein, kind="stable")
        offsets = np.append(0, np.bincount(protein, minlength=len(proteins)).cumsum()).astype(np.int32)
        term, units, confidence = (
            _joined(part, kind)[order] for part, kind in zip(parts[1:], (np.int32, np.int32, np.int8), strict=True)
        )
        shape, own = (len(proteins), len(ontology)), np.concatenate(own_cells)
        cells = Matrix((units, term, offsets), shape=shape)
        cells, confidence = restored(cells, confidence, ontology) if implies else (cells, confidence)
        return cls(proteins, cells, confidence, matrix(own[:, 0], own[:, 1], True, shape))

    def graded(self, confidences: Iterable[str] | None) -> Matrix:
        """True for the cells with one of these confidences, or for all."""
        return self._cells(self._has(confidences or ()) | (confidences is None))

    def confident(self, cutoff: float) -> Matrix:
        """True for the confident cells; where the file gives no confidence, for those from this score up."""
        return self._cells(
            self._has(CONFIDENT) | ((self.confidence < 0) & (self.units.data >= to_units(np.array(cutoff))))
        )

    def _has(self, confidences: Iterable[str]) -> Array:
        return np.isin(self.confidence, [CONFIDENCES.index(word) for word in confidences])

    def _cells(self, keep: Array) -> Matrix:
        cells = Matrix((keep, self.units.indices.copy(), self.units.indptr.copy()), shape=self.units.shape)
        cells.eliminate_zeros()
        cells.sum_duplicates()
        return cells


def _joined(parts: list[Array], kind: type) -> Array:
    """Frees the parts, which together may be large."""
    whole: Array = np.concatenate([np.zeros(0, kind), *parts], dtype=kind)
    parts.clear()
    return whole


def chunks(units: Matrix, most_proteins: int, most_entries: int = 400_000) -> Iterator[slice]:
    """Runs of proteins that are small enough to work on at once."""
    start = 0
    while start < units.shape[0]:
        fits = np.searchsorted(units.indptr, int(units.indptr[start]) + most_entries, "right") - 1
        stop = max(start + 1, min(start + most_proteins, int(fits)))
        yield slice(start, stop)
        start = stop


def best_entries(units: Matrix) -> Matrix:
    """Each cell once, with its highest score."""
    cells = entry_rows(units).astype(np.int64) * units.shape[1] + units.indices
    cells, values = np.divmod(np.sort(cells * (UNIT + 1) + (UNIT - units.data)), UNIT + 1)
    first = run_starts(cells)
    rows, terms = np.divmod(cells[first], units.shape[1])
    offsets = np.searchsorted(rows, np.arange(units.shape[0] + 1)).astype(np.int32)
    return Matrix(((UNIT - values[first]).astype(np.int32), terms.astype(np.int32), offsets), shape=units.shape)


def rank_in_aspect(units: Matrix, ontology: Ontology) -> Array:
    """Each entry's rank, from 0, among its protein's terms of that aspect. Ties go by term id."""
    group = entry_rows(units).astype(np.int64) * 3 + ontology.aspect[units.indices]
    order = np.argsort(group * (UNIT + 1) + (UNIT - units.data), kind="stable")
    ranks = np.empty(units.nnz, int)
    ranks[order] = rank_in_run(group[order])
    return ranks
