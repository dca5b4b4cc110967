"""How well the best hits agree on a term, and how like the query those that have it are."""

from collections.abc import Iterable

import numpy as np

from esgpfp.core.arrays import Array, Matrix, at_least, divide, rank_in_run
from esgpfp.core.hits import relative_bits, whole_identity
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence, Votes

SHARPNESS = 4
MIN_VOTE = 0.05  # for a term to be a candidate


class Agreement(Evidence):
    explained = {
        "sharp_vote": "vote of the best hits, by bit score to the fourth power",
        "experimental_vote": "the same vote, among hits with experimental annotations",
        "closest_carrier": "identical residues of the closest hit with the term, over the longer length",
    }

    def proposals(self, batch: Batch) -> Iterable[Matrix]:
        relative = relative_bits(batch.hits.rows)
        for power in (1, 3 * SHARPNESS):
            yield at_least(batch.all.vote(relative**power, propagated=True), MIN_VOTE)

    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]:
        rows, query = batch.hits.rows, candidates.query
        owner, relative, identity = rows["query"].to_numpy(), relative_bits(rows), whole_identity(rows)
        of_query, of_hit = (
            np.minimum(divide(rows["alignment_length"], rows[length]), 1)
            for length in ("query_length", "subject_length")
        )
        sharp, rank = relative**SHARPNESS, rank_in_run(owner)
        terms = np.diff(batch.all.direct.indptr)
        weights = {
            "count": np.ones(len(rows)),
            "bits": relative,
            "sharp": sharp,
            "sharpest": relative ** (3 * SHARPNESS),
            "whole": sharp * (of_query * of_hit) ** 2,
            "rank": 1 / (rank + 1) ** 1.5,
            "sparing": sharp / np.maximum(terms, 1),
            "rich": sharp * terms,
        }
        every = Votes(batch.all, weights, candidates)
        tested = Votes(batch.experimental, {"sharp": sharp, "count": weights["count"]}, candidates)
        untested = Votes(batch.untested, {"sharp": sharp, "count": weights["count"]}, candidates)
        best = np.flatnonzero(rank == 0)[np.searchsorted(owner[rank == 0], query)]
        first = every.first_carrier()
        return {
            "count_vote": every.share("count"),
            "bits_vote": every.share("bits"),
            "sharp_vote": every.share("sharp"),
            "sharpest_vote": every.share("sharpest"),
            "whole_length_vote": every.share("whole"),
            "rank_vote": every.share("rank"),
            "sparing_vote": every.share("sparing"),
            "rich_vote": every.share("rich"),
            "carriers": every.carries["count"],
            "voters": every.total["count"],
            "voting_weight": every.total["sharp"],
            "experimental_vote": tested.share("sharp"),
            "experimental_part": divide(tested.carries["sharp"], every.total["sharp"]),
            "experimental_carriers": tested.carries["count"],
            "untested_part": divide(untested.carries["sharp"], every.total["sharp"]),
            "untested_carriers": untested.carries["count"],
            "closest_carrier": every.highest(identity),
            "carrier_bits": relative[first],
            "carrier_rank": rank[first],
            "carrier_query_coverage": of_query[first],
            "carrier_coverage": every.highest(of_hit),
            "carrier_terms": terms[first],
            "best_bits": rows["bitscore"].to_numpy()[best],
            "best_identity": identity[best],
            "best_query_coverage": of_query[best],
            "best_coverage": of_hit[best],
        }
