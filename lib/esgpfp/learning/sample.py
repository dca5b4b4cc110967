"""The proteins that training predicts, what counts as true of them, and what they must not see."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from esgpfp.core.arrays import Array, Matrix, column_counts, entry_rows, keep_entries, matrix, slices, values_at
from esgpfp.core.hits import SIGNIFICANT_EVALUE, Hits, whole_identity
from esgpfp.core.reference import Reference
from esgpfp.organisms.organism import Organism
from esgpfp.runtime.progress import progress
from esgpfp.search.levels import Searcher
from esgpfp.settings import BuildSettings, SearchSettings

MIN_LABELLED = 1000
BATCH_SIZE = 500
SEARCH = SearchSettings(levels=1, exclude_self=True)
# The sample's three parts: one for the trees, one for calibration and cut-offs, and one for the report card.
FIT, TUNE, TEST = range(3)
PART_SHARES = (0.7, 0.15, 0.15)
# Curators and pipelines copy annotations between proteins that are at least about this alike.
ORTHOLOG_IDENTITY = 0.4
COPIES = 3  # of a typical experimental annotation


@dataclass(frozen=True, eq=False)
class Example:
    """Some proteins of the sample, with their hits and the organism that they are judged as."""

    proteins: Array
    hits: Hits
    organism: Organism


@dataclass(frozen=True, eq=False)
class Sample:
    kind: str  # "experimental" or "all"
    labels: Matrix  # of every protein in the reference
    examples: list[list[Example]]  # by FIT, TUNE and TEST
    others: Array  # labelled proteins that share no sequence with the sample

    @cached_property
    def parts(self) -> list[Array]:
        return [np.concatenate([own.proteins for own in part]) for part in self.examples]

    @property
    def proteins(self) -> Array:
        return np.concatenate(self.parts)


def draw_labelled(searcher: Searcher, settings: BuildSettings) -> Sample | None:
    """Labelled proteins at random. None if too few distinct sequences have labels."""
    reference, random = searcher.reference, np.random.default_rng(settings.seed)
    for kind in ("experimental", "all") if settings.labels == "auto" else (settings.labels,):
        labels = reference.ontology.informative(
            reference.annotations.experimental if kind == "experimental" else reference.annotations.terms
        )
        labelled, distinct = shuffled(reference, labels, random)
        if size := sample_size(settings.train_size or searcher.engine.train_size, len(distinct)):
            chosen, unknown = distinct[:size], Organism(reference)
            others = labelled[~np.isin(reference.sequence_of[labelled], reference.sequence_of[chosen])]
            hits = search_entries(searcher, chosen)
            parts = np.split(np.arange(size), (np.cumsum(PART_SHARES)[:-1] * size).round().astype(int))
            batches = ([part[own] for own in slices(len(part), BATCH_SIZE)] for part in parts)
            examples = [[Example(chosen[own], hits.take(own), unknown) for own in part] for part in batches]
            return Sample(kind, labels, examples, others)
    return None


def shuffled(reference: Reference, labels: Matrix, random: np.random.Generator) -> tuple[Array, Array]:
    """The labelled proteins, and one of them for each sequence."""
    labelled = random.permutation(np.flatnonzero(np.diff(labels.indptr)))
    return labelled, labelled[np.sort(np.unique(reference.sequence_of[labelled], return_index=True)[1])]


def sample_size(wanted: int, available: int) -> int:
    """0 if too few are available."""
    return max(MIN_LABELLED // 5, min(wanted, available * 2 // 3)) if available >= MIN_LABELLED else 0


def search_entries(searcher: Searcher, proteins: Array) -> Hits:
    """Each without its own entry, and those with its sequence."""
    batches = []
    with progress("Searching the training sample", len(proteins)) as advance:
        for hits in searcher.search_entries(proteins, SEARCH, searcher.engine.batch_size):
            batches.append(hits)
            advance(len(hits))
    return Hits.joined(batches)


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
