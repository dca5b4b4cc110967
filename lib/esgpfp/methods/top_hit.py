"""Top PSI-BLAST (Chitale et al. 2009, section 2.5): the terms of the best annotated hit, each with score 1."""

import numpy as np

from esgpfp.core.arrays import entries
from esgpfp.core.hits import Hits, first
from esgpfp.methods.method import ESG_PAPER, Ballot, Method, Scored

MAX_EVALUE = 0.01


class TopHit(Method):
    citation = f"the terms of the best hit (Top PSI-BLAST; {ESG_PAPER})"
    options = ("max_evalue",)

    @property
    def max_evalue(self) -> float:
        return self.settings.max_evalue or MAX_EVALUE

    def header(self) -> dict[str, object]:
        return {"max-evalue": self.max_evalue}

    def score(self, hits: Hits) -> Scored:
        rows = hits.rows
        annotated = np.diff(self.reference.annotations.terms.indptr)[rows["subject"]] > 0
        best = first(rows[annotated & ~rows["extra"] & (rows["evalue"] < self.max_evalue)], 1)
        ballot = Ballot.cast(len(hits), best.assign(weight=1.0), self.direct_terms)
        return Scored(entries(ballot.tally()), ballot)
