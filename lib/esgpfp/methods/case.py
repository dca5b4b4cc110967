"""Why a term got its score: each protein's part in it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, divide
from esgpfp.core.hits import Hits
from esgpfp.methods.method import Ballot, Method
from esgpfp.methods.predictions import prediction_rows
from esgpfp.methods.scoring import Scorer
from esgpfp.naming.votes import Voters


@dataclass(frozen=True, eq=False)
class Case:
    """One query, scored again so that its votes can be inspected."""

    hits: Hits
    method: Method  # as it stands for the query
    rows: pd.DataFrame  # its predictions
    unfiltered: pd.DataFrame  # the method's scores, before any was left out
    ballot: Ballot

    @classmethod
    def of(cls, hits: Hits, scorer: Scorer) -> Case:
        ((method, _),) = scorer.groups(hits)
        rows, scored = prediction_rows(hits, method)
        return cls(hits, method, rows, scored.rows, scored.ballot)

    @property
    def product(self) -> str:
        """With its gene symbol, if it has one."""
        voters = Voters(self.hits, self.method.reference)
        (symbol,) = voters.symbols(np.array([self.method.organism.kind]))
        (product,) = voters.products([symbol])
        return f"{product} ({symbol})" if symbol else product

    def contributions(self, term: int) -> pd.DataFrame:
        """Rows of `subject`, `evalue`, `identity`, `through_fam`, `amount` (of weight) and `share`, largest first."""
        ballot = self.ballot

        def carried(terms: Matrix) -> Array:
            return terms[:, [term]].toarray()[ballot.rows, 0] * ballot.voters["weight"].to_numpy()

        whole = carried(ballot.terms)
        own = whole if ballot.own_terms is None else carried(ballot.own_terms)
        identity = ballot.voters["subject"].map(self.hits.rows.set_index("subject")["identity"])
        voters = ballot.voters[["subject", "evalue"]].assign(identity=identity.where(ballot.voters["evalue"].notna()))
        rows = pd.concat(
            [voters.assign(through_fam=False, amount=own), voters.assign(through_fam=True, amount=whole - own)]
        )
        rows = rows[rows["amount"] > 1e-12].sort_values("amount", ascending=False, kind="stable")
        return rows.assign(share=divide(rows["amount"], np.sum(whole))).reset_index(drop=True)
