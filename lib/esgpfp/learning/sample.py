"""The proteins that training predicts, what counts as true of them, and what they must not see."""

from dataclasses import dataclass

import numpy as np

from esgpfp.core.arrays import Array, Matrix, column_counts, entry_rows, keep_entries, matrix, values_at
from esgpfp.core.hits import SIGNIFICANT_EVALUE, Hits, whole_identity
from esgpfp.core.reference import Reference
from esgpfp.settings import BuildSettings

MIN_LABELLED = 1000
# The sample's three parts: one for the trees, one for calibration and cut-offs, and one for the report card.
FIT, TUNE, TEST = range(3)
PART_SHARES = (0.7, 0.15, 0.15)
# Curators and pipelines copy annotations between proteins that are at least about this alike.
ORTHOLOG_IDENTITY = 0.4
COPIES = 3  # of a typical experimental annotation


@dataclass(frozen=True, eq=False)
class Sample:
    kind: str  # "experimental" or "all"
    labels: Matrix  # of every protein in the reference
    parts: list[Array]  # proteins, by FIT, TUNE and TEST
    others: Array  # labelled proteins that share no sequence with the sample

    @property
    def proteins(self) -> Array:
        return np.concatenate(self.parts)


def draw(reference: Reference, settings: BuildSettings, size: int, random: np.random.Generator) -> Sample | None:
    """None if too few distinct sequences have labels."""
    for kind in ("experimental", "all") if settings.labels == "auto" else (settings.labels,):
        labels = reference.ontology.informative(
            reference.annotations.experimental if kind == "experimental" else reference.annotations.terms
        )
        labelled = random.permutation(np.flatnonzero(np.diff(labels.indptr)))
        distinct = labelled[np.sort(np.unique(reference.sequence_of[labelled], return_index=True)[1])]
        if len(distinct) >= MIN_LABELLED:
            chosen = distinct[: max(MIN_LABELLED // 5, min(size, len(distinct) * 2 // 3))]
            others = labelled[~np.isin(reference.sequence_of[labelled], reference.sequence_of[chosen])]
            ends = (np.cumsum(PART_SHARES)[:-1] * len(chosen)).round().astype(int)
            return Sample(kind, labels, np.split(chosen, ends), others)
    return None


def novelty_weights(labels: Matrix) -> Array:
    """A much studied protein has many labels and would dominate a fit, but new proteins are like the little studied."""
    return 4 / np.maximum(np.diff(labels.indptr), 2)


class CopiedAnnotations:
    """Leaving a protein out of the search does not undo what was transferred from it, as nothing is from a new one.

    A likely copy is a close hit's untested annotation, for a term that the query has by experiment and no
    significant hit has. A term with far more untested than tested annotations comes from keywords or domains.
    """

    def __init__(self, reference: Reference):
        self.annotations = reference.annotations
        tested, anyhow = column_counts(self.annotations.experimental), column_counts(self.annotations.terms)
        self.chance = COPIES * tested / np.maximum(anyhow - tested, 1)

    def hide(self, hits: Hits, labels: Matrix, random: np.random.Generator) -> Matrix:
        """Hit x term: the hits' annotations without the likely copies."""
        rows, own = hits.rows, self.annotations.take(hits.rows["subject"].to_numpy())
        query, significant = rows["query"].to_numpy(), np.flatnonzero(rows["evalue"] <= SIGNIFICANT_EVALUE)
        other_sources = matrix(query[significant], significant, True, (len(hits), len(rows))) @ own.experimental
        only_source = keep_entries(labels, ~values_at(other_sources, entry_rows(labels), labels.indices))
        sources = keep_entries(only_source, random.random(only_source.nnz) < self.chance[only_source.indices])
        hit = entry_rows(own.terms)
        copy = (whole_identity(rows) >= ORTHOLOG_IDENTITY)[hit] & values_at(sources, query[hit], own.terms.indices)
        return keep_entries(own.terms, ~copy)
