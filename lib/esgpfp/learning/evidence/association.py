"""The labels that tend to go with the hits' terms: by the FAM, and by P(label | annotation)."""

from collections.abc import Iterable

import numpy as np

from esgpfp.core.arrays import Array, Matrix, at_least, entry_rows, from_lists, keep_entries, to_lists, with_values
from esgpfp.core.fam import association_matrix
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence, HitTerms
from esgpfp.learning.evidence.homology import hit_weights
from esgpfp.learning.store import Model
from esgpfp.learning.training import Lessons
from esgpfp.settings import FamSettings

SHRINKAGE = 5  # a small count is pulled toward 0, as if by this many further proteins
MIN_STORED = 0.03
MIN_CANDIDATE = 0.12


class Association(Evidence):
    explained = {"association": "association with the hits' terms, summed over them"}

    @classmethod
    def fit(cls, lessons: Lessons) -> None:
        own = lessons.background
        given = Matrix(lessons.reference.annotations.terms[own.proteins].T)
        given = with_values(given, own.weight[given.indices])
        together = given @ own.labels
        totals = (given @ own.judged)[entry_rows(together), lessons.ontology.aspect[together.indices]] + SHRINKAGE
        found = with_values(together, (together.data / totals).astype(np.float32))
        found = keep_entries(found, (together.data > 1) & (found.data >= MIN_STORED)).sorted_indices()
        lessons.member.terms |= {"associated": to_lists(found), "association": to_lists(found, found.data)}
        fam = association_matrix(lessons.reference.annotations.terms[np.flatnonzero(~lessons.unseen)], FamSettings())
        lessons.member.terms |= {"fam_terms": to_lists(fam), "fam": to_lists(fam, fam.data)}

    def proposals(self, batch: Batch) -> Iterable[Matrix]:
        yield at_least(batch.once(self._with_esg), MIN_CANDIDATE)

    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]:
        weights = batch.once(hit_weights)
        any_mean, any_best = self._with_nearest(batch.all, weights)
        tested_mean, tested_best = self._with_nearest(batch.experimental, weights)
        return {
            "association": candidates.values(batch.once(self._with_esg)),
            "pfp_fam": candidates.values(batch.all.vote(weights["pfp"]) @ self.reference.fam),
            "any_mean_association": candidates.values(any_mean),
            "any_best_association": candidates.values(any_best) ** (1 / 6),
            "tested_mean_association": candidates.values(tested_mean),
            "tested_best_association": candidates.values(tested_best) ** (1 / 6),
        }

    def _with_esg(self, batch: Batch) -> Matrix:
        return at_least(batch.all.vote(batch.once(hit_weights)["esg"]), 0.02) @ self.model.once(association_table)

    def _with_nearest(self, terms: HitTerms, weights: dict[str, Array]) -> tuple[Matrix, Matrix]:
        """Over the nearest hits' terms: the mean association, and the sixth power of about the best."""
        profile = terms.vote(weights["sharp"] * weights["count"])
        profile = keep_entries(profile, profile.data > 0.05)
        mean = with_values(profile, profile.data / profile.sum(axis=1)[entry_rows(profile)])
        return mean @ self.model.once(association_table), profile.power(3) @ self.model.once(sixth_powers)


def association_table(model: Model) -> Matrix:
    """Annotation x label."""
    return from_lists(model.terms["associated"], len(model.terms["associated"]), model.terms["association"])


def sixth_powers(model: Model) -> Matrix:
    """The sum of these stands for the best of several associations."""
    table = model.once(association_table)
    return with_values(table, table.data.astype(float) ** 6)
