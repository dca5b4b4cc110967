"""A sample with its hits, ready for the fits. A protein is judged only by a member that never saw its labels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from esgpfp.core.arrays import Array, Matrix
from esgpfp.core.hits import Search
from esgpfp.core.reference import Reference
from esgpfp.learning.card import HeldOut
from esgpfp.learning.sample import TEST, TUNE, Example, Sample, novelty_weights
from esgpfp.learning.store import Model
from esgpfp.runtime.parallel import ordered_map
from esgpfp.settings import Resources

MAX_BACKGROUND = 60_000
SPECIES = 12
MIN_SPECIES_PROTEINS = 200


@dataclass(frozen=True, eq=False)
class Background:
    """Labelled proteins outside a fold, on which frequencies and associations are counted."""

    proteins: Array
    labels: Matrix  # with their ancestors
    weight: Array
    judged: Array  # protein x aspect: whether it has a label there
    species: Array  # the NCBI ids of the best labelled
    membership: Array  # protein x species; the last column is for all other organisms


class Lessons:
    """All that one member of a model may learn from: everything but its fold."""

    def __init__(self, reference: Reference, sample: Sample, fold: int, seed: int):
        self.reference, self.ontology, self.labels = reference, reference.ontology, sample.labels
        self.random = np.random.default_rng([seed, fold])
        self.examples = [own for own in sample.examples if own.fold != fold]
        proteins = np.concatenate([own.proteins for own in sample.examples if own.fold == fold] or [np.zeros(0, int)])
        self.member = Model({"unseen": np.sort(reference.sequence_of[proteins]).tolist()})

    @cached_property
    def unseen(self) -> Array:
        """For each protein of the reference, whether it has a sequence of the fold."""
        return np.isin(self.reference.sequence_of, self.member.values["unseen"])

    @cached_property
    def background(self) -> Background:
        labelled = np.flatnonzero((np.diff(self.labels.indptr) > 0) & ~self.unseen)
        proteins = np.sort(self.random.permutation(labelled)[:MAX_BACKGROUND])
        labels, taxon = self.labels[proteins], self.reference.annotations.taxon[proteins]
        taxa, sizes = np.unique(taxon[taxon > 0], return_counts=True)
        largest = np.argsort(-sizes, kind="stable")[:SPECIES]
        species = taxa[largest[sizes[largest] >= MIN_SPECIES_PROTEINS]]
        membership = np.eye(len(species) + 1)[species_columns(taxon, species)]
        propagated, judged = self.ontology.propagate(labels), self.ontology.aspects_of(labels)
        return Background(proteins, propagated, novelty_weights(labels), judged, species, membership)


class Training:
    def __init__(self, reference: Reference, sample: Sample, search: Search, seed: int, resources: Resources):
        self.sample, self.search, self.seed, self.resources = sample, search, seed, resources
        self.reference, self.ontology = reference, reference.ontology
        folds = range(1 + max(own.fold for own in sample.examples))
        self.lessons = [Lessons(reference, sample, fold, seed) for fold in folds]
        labels = (sparse.vstack([own.labels for own in sample.parts[part]], format="csr") for part in (TUNE, TEST))
        self.tune, self.test = (HeldOut(own, self.ontology) for own in labels)
        card = {"labels": sample.kind, "sample": len(sample), "seed": seed, "cutoffs": {}}
        self.model = Model({"engine": search.engine}, card, folds=[own.member for own in self.lessons])

    def seen_by(self, example: Example) -> Reference:
        """The reference as it would be without these proteins' experiments."""
        return example.seen_in(self.model.members[example.fold].seen_in(self.reference))

    def rows(self, examples: list[Example], score: Callable[[Example], pd.DataFrame]) -> pd.DataFrame:
        """Their predictions, with queries numbered across the examples."""
        tables = ordered_map(score, examples, self.resources.workers)
        starts = np.cumsum([0, *(len(own.proteins) for own in examples)])
        return pd.concat(rows.assign(query=rows["query"] + start) for rows, start in zip(tables, starts, strict=False))


def species_columns(taxa: Array, species: Array) -> Array:
    """Each taxon's place among the species; all others share the place after the last."""
    return pd.Index(species).get_indexer(taxa) % (len(species) + 1)
