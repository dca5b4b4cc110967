"""Why a term got its score: each protein's part in it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from esgpfp.arrays import Array, Matrix, divide
from esgpfp.hits import Hits
from esgpfp.methods.method import Ballot, Method
from esgpfp.methods.predictions import prediction_rows


@dataclass(frozen=True, eq=False)
class Case:
    """One query, scored again so that its votes can be inspected."""

    hits: Hits
    rows: pd.DataFrame  # its predictions
    unfiltered: pd.DataFrame  # the method's scores, before any was left out
    ballot: Ballot

    @classmethod
    def of(cls, hits: Hits, method: Method) -> "Case":
        rows, scored = prediction_rows(hits, method)
        return cls(hits, rows, scored.rows, scored.ballot)

    def contributions(self, term: int) -> pd.DataFrame:
        """Rows of `subject`, `evalue`, `through_fam`, `amount` (of weight) and `share`, the largest first."""
        ballot = self.ballot

        def carried(terms: Matrix) -> Array:
            return terms[:, [term]].toarray()[ballot.rows, 0] * ballot.voters["weight"].to_numpy()

        whole = carried(ballot.terms)
        own = whole if ballot.own_terms is None else carried(ballot.own_terms)
        voters = ballot.voters[["subject", "evalue"]]
        rows = pd.concat(
            [voters.assign(through_fam=False, amount=own), voters.assign(through_fam=True, amount=whole - own)]
        )
        rows = rows[rows["amount"] > 1e-12].sort_values("amount", ascending=False, kind="stable")
        return rows.assign(share=divide(rows["amount"], np.sum(whole))).reset_index(drop=True)
