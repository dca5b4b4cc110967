"""The proteins that training predicts, and what counts as true of them."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from esgpfp.core.arrays import Array, Matrix, slices
from esgpfp.core.hits import HitList, Hits
from esgpfp.core.reference import Reference
from esgpfp.learning.knowledge import Knowledge
from esgpfp.organisms.organism import Organism
from esgpfp.runtime.progress import progress
from esgpfp.search.engine import Hides
from esgpfp.search.levels import Searcher
from esgpfp.settings import SearchSettings

MIN_LABELLED = 1000
SEARCH = SearchSettings(levels=1, exclude_self=True)
# The sample's three parts: the bulk, one for calibration and cut-offs, and one for the report card.
FIT, TUNE, TEST = range(3)


@dataclass(frozen=True, eq=False)
class Example:
    """Some proteins of the sample, as they would look if their labels were yet to be found."""

    proteins: Array
    labels: Matrix
    hits: Hits
    organism: Organism
    fold: int  # the member of the model that has this number never learns from them
    knowledge: Knowledge | None = None
    copies: Matrix | None = None  # protein x term: other entries' annotations that rest on these labels

    def seen_in(self, reference: Reference) -> Reference:
        if self.copies is None:
            return reference
        view, own = copy(reference), reference.annotations
        view.annotations = replace(own, terms=own.terms > self.copies, experimental=own.experimental > self.copies)
        return view


@dataclass(frozen=True, eq=False)
class Sample:
    kind: str  # "experimental" or "all"
    labels: Matrix  # of every protein in the reference
    parts: list[list[Example]]  # by FIT, TUNE and TEST

    @cached_property
    def examples(self) -> list[Example]:
        return [example for part in self.parts for example in part]

    def __len__(self) -> int:
        return sum(len(own.proteins) for own in self.examples)


def shuffled(reference: Reference, labels: Matrix, random: np.random.Generator) -> Array:
    """One labelled protein for each sequence."""
    labelled = random.permutation(np.flatnonzero(np.diff(labels.indptr)))
    return labelled[np.sort(np.unique(reference.sequence_of[labelled], return_index=True)[1])]


def sample_size(wanted: int, available: int) -> int:
    """0 if too few are available."""
    return max(MIN_LABELLED // 5, min(wanted, available)) if available >= MIN_LABELLED else 0


def search_entries(searcher: Searcher, proteins: Array, wanted: HitList, hides: Hides | None = None) -> Hits:
    """Each without its own entry, and those with its sequence."""
    batches = []
    with progress("Searching the training sample", len(proteins)) as advance:
        for part in slices(len(proteins), searcher.engine.batch_size):
            batches.append(searcher.search_entries(proteins[part], SEARCH, wanted, hides))
            advance(len(batches[-1]))
    return Hits.joined(batches)


def novelty_weights(labels: Matrix) -> Array:
    """A much studied protein has many labels and would dominate a fit, but new proteins are like the little studied."""
    return 4 / np.maximum(np.diff(labels.indptr), 2)
