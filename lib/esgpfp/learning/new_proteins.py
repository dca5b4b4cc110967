"""A training sample that looks like CAFA's targets: labelled proteins as they were before their experiments."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from esgpfp.core.arrays import Array, Matrix, column_counts, entry_rows, keep_entries, matrix, slices, values_at
from esgpfp.core.hits import SIGNIFICANT_EVALUE, HitList, Hits, relative_bits, whole_identity
from esgpfp.core.reference import Reference
from esgpfp.learning.evidence.evidence import HitTerms
from esgpfp.learning.knowledge import Knowledge
from esgpfp.learning.sample import FIT, TEST, TUNE, Example, Sample, sample_size, search_entries, shuffled
from esgpfp.organisms.clades import Clades
from esgpfp.organisms.inference import place_each
from esgpfp.organisms.organism import Organism
from esgpfp.search.levels import Searcher
from esgpfp.settings import BuildSettings

FOLDS = 3
SAMPLE_SHARE = 10  # times the engine's size of sample, which with MMseqs2 is every labelled protein of Swiss-Prot
HELD_OUT_SHARE, MAX_HELD_OUT = 0.15, 3000  # for TUNE, and for TEST
BATCH_SIZE = 400
# Curators and pipelines copy annotations between proteins that are at least about this alike.
ORTHOLOG_IDENTITY = 0.4
COPIES = 3  # of a typical experimental annotation
RIVAL_SOURCE = 0.3  # the chance that copies stem from another hit that has the term by experiment, if one does
SAME_STUDY = 0.35  # the chance that an ortholog's experiment for the same term is from the same paper
# The shares of the proteins that have an entry of their own, and of those, that have some experimental term.
LISTED, STUDIED = 0.45, 0.4
NAMED_SPECIES = 0.5  # of the others
EARLIER = 0.05, 0.9  # the bounds of the chance that a label was an electronic term first


def draw_labelled(searcher: Searcher, settings: BuildSettings) -> Sample | None:
    """Labelled proteins at random. None if too few distinct sequences have labels."""
    reference, random = searcher.reference, np.random.default_rng(settings.seed)
    for kind in ("experimental", "all") if settings.labels == "auto" else (settings.labels,):
        annotations = reference.annotations.experimental if kind == "experimental" else reference.annotations.terms
        labels = reference.ontology.informative(annotations)
        distinct = shuffled(reference, labels, random)
        if size := sample_size(settings.train_size or SAMPLE_SHARE * searcher.engine.train_size, len(distinct)):
            proteins = distinct[:size]
            drawing = _Drawing(reference, labels, kind == "experimental", random)
            return Sample(kind, labels, drawing.parts(proteins, search_entries(searcher, proteins, HitList.LONG)))
    return None


class _Drawing:
    def __init__(self, reference: Reference, labels: Matrix, experimental: bool, random: np.random.Generator):
        self.reference, self.labels, self.experimental, self.random = reference, labels, experimental, random
        self.ontology, self.organism = reference.ontology, cache(partial(Organism, reference))
        # A term with far more untested than tested annotations comes from keywords or domains, not from copying.
        tested, anyhow = (
            column_counts(own) for own in (reference.annotations.experimental, reference.annotations.terms)
        )
        self.copied = np.minimum(COPIES * tested / np.maximum(anyhow - tested, 1), 1)

    def parts(self, proteins: Array, hits: Hits) -> list[list[Example]]:
        """TUNE and TEST are from the half with the fewest labels, as a protein's first experiments give few."""
        counts, part = np.diff(self.labels.indptr)[proteins], np.full(len(proteins), FIT)
        held_out = min(MAX_HELD_OUT, round(HELD_OUT_SHARE * len(proteins)))
        little_studied = np.flatnonzero(counts <= np.median(counts))
        part[little_studied[:held_out]], part[little_studied[held_out : 2 * held_out]] = TUNE, TEST
        nodes = place_each(hits, self.reference.once(Clades), ())
        return [list(self._examples(proteins, hits, nodes, part == own, own == FIT)) for own in (FIT, TUNE, TEST)]

    def _examples(self, proteins: Array, hits: Hits, nodes: Array, chosen: Array, varied: bool) -> Iterator[Example]:
        """Unless `varied`, nothing is known of them but the sequence."""
        folds = np.arange(len(proteins)) % FOLDS
        for fold, node in np.unique(np.column_stack([folds, nodes])[chosen], axis=0).tolist():
            group = np.flatnonzero(chosen & (folds == fold) & (nodes == node))
            for own in (group[part] for part in slices(len(group), BATCH_SIZE)):
                labels, found, knowledge, copies = self.labels[proteins[own]], hits.take(own), None, None
                if varied:
                    knowledge = self._knowledge(proteins[own], labels, found)
                    labels = labels > self.ontology.propagate(knowledge.tested)
                if self.experimental:
                    copies = self._copies(labels, found)
                yield Example(proteins[own], labels, found, self.organism(node), fold, knowledge, copies)

    def _copies(self, labels: Matrix, hits: Hits) -> Matrix:
        """Leaving a protein out of the search does not undo what its experiments gave to its orthologs."""
        rows = hits.rows[hits.rows["evalue"] <= SIGNIFICANT_EVALUE]
        query, subject = rows["query"].to_numpy(), rows["subject"].to_numpy()
        theirs, shape = self.reference.annotations.take(subject), (len(hits), len(rows))
        of_hits = matrix(query, np.arange(len(rows)), True, shape) @ theirs.experimental
        has_rival = values_at(of_hits, entry_rows(labels), labels.indices)
        sources = self._some(labels, self.copied[labels.indices] * np.where(has_rival, 1 - RIVAL_SOURCE, 1))
        shared_studies = self._some(labels, SAME_STUDY)
        sources += self._some(shared_studies, self.copied[shared_studies.indices])

        hit, term = entry_rows(theirs.terms), theirs.terms.indices
        is_tested = values_at(theirs.experimental, hit, term)
        is_copy = np.where(is_tested, *(values_at(own, query[hit], term) for own in (shared_studies, sources)))
        is_copy &= (whole_identity(rows) >= ORTHOLOG_IDENTITY)[hit]
        return matrix(subject[hit[is_copy]], term[is_copy], True, self.labels.shape)

    def _knowledge(self, proteins: Array, labels: Matrix, hits: Hits) -> Knowledge:
        """For some, their own entry with no experiment, with those of other aspects, or with some of any aspect."""
        annotations, size = self.reference.annotations.take(proteins), len(proteins)
        listed = self.random.random(size) < LISTED
        studied = listed & (self.random.random(size) < STUDIED) & self.experimental
        protein, by_aspect = entry_rows(labels), self.random.random(size) < 0.5
        known_aspects = self.random.random((size, 3)) < 0.5
        chance = np.where(by_aspect[protein], known_aspects[protein, self.ontology.aspect[labels.indices]], 0.5)
        tested = self._some(labels, chance * studied[protein])
        untested = self._untested_before(annotations.terms > labels, labels, hits) > tested
        named = listed | (self.random.random(size) < NAMED_SPECIES)
        return Knowledge(keep_entries(untested, listed[entry_rows(untested)]), tested, annotations.taxon * named)

    def _untested_before(self, today: Matrix, labels: Matrix, hits: Hits) -> Matrix:
        """An experiment replaces the same electronic term, and curators add more general ones from its paper.

        So a label, or a term above one, was there before about as often as the hits have it with no experiment.
        """
        theirs = self.reference.annotations.take(hits.rows["subject"].to_numpy())
        weight = relative_bits(hits.rows) ** 2 * (hits.rows["evalue"].to_numpy() <= SIGNIFICANT_EVALUE)
        usual = HitTerms(hits, theirs.terms > theirs.experimental, self.ontology).vote(weight)
        in_doubt = labels + today.multiply(self.ontology.propagate(labels))
        chance = values_at(usual, entry_rows(in_doubt), in_doubt.indices)
        return (today > in_doubt) + self._some(in_doubt, np.clip(chance, *EARLIER))

    def _some(self, terms: Matrix, chance: Array | float) -> Matrix:
        return keep_entries(terms, self.random.random(terms.nnz) < chance)
