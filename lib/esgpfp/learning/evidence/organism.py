"""Which well-studied species a query is most like. Each has its own biology and its own habits of annotation."""

from functools import cached_property

import numpy as np

from esgpfp.core.arrays import Array, rowwise_product
from esgpfp.core.hits import SIGNIFICANT_EVALUE, relative_bits, whole_identity
from esgpfp.learning import softmax
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence, Votes
from esgpfp.learning.evidence.frequency import prior_of
from esgpfp.learning.evidence.sequence import Regression
from esgpfp.learning.store import from_rows, to_rows
from esgpfp.learning.training import Lessons, species_columns
from esgpfp.organisms.organism import Organism

SHRINKAGE = 50  # a small count is pulled toward the overall frequency, as if by this many further proteins
MAX_FITTED = 15_000
_IDENTITY_STEPS = np.array([0.1, 0.25, 0.4, 0.6, 0.8, 0.92])
_LIKENESS = (
    *("species_0", "species_1", "species_2", "species_3", "species_4", "species_5", "species_6", "species_7"),
    *("species_8", "species_9", "species_10", "species_11", "species_12"),
)


class Species(Evidence):
    explained = {"by_species": "frequency in the species that it is most like"}

    @classmethod
    def fit(cls, lessons: Lessons) -> None:
        own, model, reference = lessons.background, lessons.member, lessons.reference
        weights = own.membership.T * own.weight
        totals = (weights @ own.judged)[:, lessons.ontology.aspect] + SHRINKAGE
        frequency = (weights @ own.labels + SHRINKAGE * prior_of(model)) / totals
        model.terms["species_prior"] = to_rows(frequency.astype(np.float32).T)
        model.values["species"] = own.species.tolist()
        kind = cls(reference, model)
        inputs = np.vstack([kind._inputs(Batch(own.hits, reference, own.organism)) for own in lessons.examples])
        taxa = reference.annotations.taxon[np.concatenate([own.proteins for own in lessons.examples])]
        some = lessons.random.permutation(len(taxa))[:MAX_FITTED]
        inputs, columns = inputs[some], species_columns(taxa[some], own.species)
        model.values["species_weights"] = softmax.fit_weights(inputs, columns, len(own.species) + 1).tolist()

    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]:
        query, (terms, column) = candidates.query, np.unique(candidates.term, return_inverse=True)
        likeness = self.likeness(batch)
        frequency = rowwise_product(likeness, from_rows(self.model.terms["species_prior"])[terms].T)[query, column]
        return {
            "by_species": frequency,
            "species_lift": frequency / (prior_of(self.model)[candidates.term] + 1e-3),
            **dict(zip(_LIKENESS, likeness[query].T, strict=False)),
            **self._by_kinship(batch, candidates, likeness),
        }

    def likeness(self, batch: Batch) -> Array:
        """Query x species, with any other at the end: the probability of each."""
        possible = self._possible(batch.organism) if batch.organism.given else None
        likeness = softmax.probabilities(self._inputs(batch), np.array(self.model.values["species_weights"]), possible)
        named = species_columns(batch.knowledge.taxon, self._species)
        return np.where((named < len(self._species))[:, None], np.eye(likeness.shape[1])[named], likeness)

    def _by_kinship(self, batch: Batch, candidates: Candidates, likeness: Array) -> dict[str, Array]:
        """Experiments on paralogs, which are hits in the query's own species, and on hits in others."""
        rows = batch.hits.rows
        column = species_columns(self.reference.annotations.taxon[rows["subject"]], self._species)
        same = likeness[rows["query"], column] * (column < len(self._species))
        weight = relative_bits(rows) ** 2 * (rows["evalue"].to_numpy() <= SIGNIFICANT_EVALUE)
        votes = Votes(batch.experimental, {"same": weight * same, "other": weight**2 * (1 - same)}, candidates)
        return {
            "paralog_vote": votes.share("same"),
            "paralog_support": votes.carries["same"],
            "paralog_weight": votes.total["same"],
            "ortholog_vote": votes.share("other"),
            "ortholog_weight": votes.total["other"],
        }

    @cached_property
    def _species(self) -> Array:
        return np.array(self.model.values["species"], np.int32)

    def _possible(self, organism: Organism) -> Array | None:
        """Of the species, and at the end any other, those that are the named organism, or in its kingdom or domain."""
        clades = organism.clades
        kinds = [node for node in organism.lineage[:-1] if clades.taxonomy.is_kind[node]]
        matches = (
            np.isin(self._species, clades.taxa[clades.members(node)]) for node in organism.lineage[-1:] + kinds[::-1]
        )
        return next((np.append(match, False) for match in matches if match.any()), None)

    def _inputs(self, batch: Batch) -> Array:
        """A close hit in mouse suggests human, not mouse, so identities enter in steps with weights of their own."""
        rows = batch.hits.rows[batch.hits.rows["evalue"] <= SIGNIFICANT_EVALUE]
        nearest = np.zeros((len(batch.hits), len(self._species) + 1))
        columns = species_columns(self.reference.annotations.taxon[rows["subject"]], self._species)
        np.maximum.at(nearest, (rows["query"].to_numpy(), columns), whole_identity(rows))
        steps = (nearest[:, :, None] >= _IDENTITY_STEPS).reshape(len(nearest), -1)
        relative = (nearest / (nearest.max(axis=1, keepdims=True) + 1e-6)) ** 3
        by_composition = batch.once(self.model.once(Regression))[1]
        return np.column_stack([np.ones(len(nearest)), steps, relative, 5 * by_composition])
