"""A sample with its hits, ready for the fits. Nothing that is fitted has seen the labels that it is fitted to."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix
from esgpfp.core.fam import association_matrix
from esgpfp.core.hits import Search
from esgpfp.core.reference import Reference
from esgpfp.learning.card import HeldOut
from esgpfp.learning.sample import TEST, TUNE, Example, Sample, novelty_weights
from esgpfp.learning.store import Model
from esgpfp.runtime.parallel import ordered_map
from esgpfp.settings import FamSettings, Resources

MAX_BACKGROUND = 60_000
SPECIES = 12
MIN_SPECIES_PROTEINS = 200


@dataclass(frozen=True, eq=False)
class Background:
    """Labelled proteins outside the sample, on which frequencies and associations are counted."""

    proteins: Array
    labels: Matrix  # with their ancestors
    weight: Array
    judged: Array  # protein x aspect: whether it has a label there
    species: Array  # the NCBI ids of the best labelled
    membership: Array  # protein x species; the last column is for all other organisms


class Training:
    def __init__(self, reference: Reference, sample: Sample, search: Search, seed: int, resources: Resources):
        self.sample, self.search, self.seed, self.resources = sample, search, seed, resources
        self.reference, self.ontology, self.random = reference, reference.ontology, np.random.default_rng(seed)
        if len(sample.others):  # the FAM is counted without the sample, as the background is
            self.reference = copy(reference)
            outside = ~np.isin(reference.sequence_of, reference.sequence_of[sample.proteins])
            self.reference.fam = association_matrix(reference.annotations.terms[np.flatnonzero(outside)], FamSettings())
        self.tune, self.test = (HeldOut(sample.labels[sample.parts[part]], self.ontology) for part in (TUNE, TEST))
        card = {"labels": sample.kind, "sample": len(sample.proteins), "seed": seed, "cutoffs": {}}
        self.model = Model({"engine": search.engine}, card)

    @cached_property
    def background(self) -> Background:
        proteins = np.sort(self.random.permutation(self.sample.others)[:MAX_BACKGROUND])
        labels, taxon = self.sample.labels[proteins], self.reference.annotations.taxon[proteins]
        taxa, sizes = np.unique(taxon[taxon > 0], return_counts=True)
        largest = np.argsort(-sizes, kind="stable")[:SPECIES]
        species = taxa[largest[sizes[largest] >= MIN_SPECIES_PROTEINS]]
        propagated, membership = (
            self.ontology.propagate(labels),
            np.eye(len(species) + 1)[species_columns(taxon, species)],
        )
        return Background(
            proteins, propagated, novelty_weights(labels), self.ontology.aspects_of(labels), species, membership
        )

    def rows(self, part: int, score: Callable[[Example], pd.DataFrame]) -> pd.DataFrame:
        """A part's predictions, with queries numbered across its examples."""
        examples = self.sample.examples[part]
        tables = ordered_map(score, examples, self.resources.workers)
        starts = np.cumsum([0, *(len(own.proteins) for own in examples)])
        return pd.concat(rows.assign(query=rows["query"] + start) for rows, start in zip(tables, starts, strict=False))


def species_columns(taxa: Array, species: Array) -> Array:
    """Each taxon's place among the species; all others share the place after the last."""
    return pd.Index(species).get_indexer(taxa) % (len(species) + 1)
