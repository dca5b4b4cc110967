"""The hits' votes, under several weights, over all annotations ("any") and over experimental ones ("tested")."""

from collections.abc import Iterable

import numpy as np

from esgpfp.core.arrays import Array, Matrix, at_least, rank_in_run
from esgpfp.core.hits import MAX_EVALUE, PFP_EVALUE, SIGNIFICANT_EVALUE, significance, whole_identity
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence, HitTerms, Votes
from esgpfp.settings import SearchSettings

MIN_VOTE = 0.1  # for a term to be a candidate
# The sum of a high power stands in for a maximum, so that one matrix product gives every vote.
POWER = 16


def hit_weights(batch: Batch) -> dict[str, Array]:
    rows = batch.hits.rows
    log_evalue, bits = np.log10(rows["evalue"].to_numpy()), np.maximum(rows["bitscore"].to_numpy(float), 1)
    significant, identity = rows["evalue"].to_numpy() <= SIGNIFICANT_EVALUE, whole_identity(rows)
    within_n = rank_in_run(rows["query"].to_numpy()) < SearchSettings.hits_per_level
    return {
        "esg": significance(log_evalue, MAX_EVALUE) * within_n,
        "pfp": significance(log_evalue, PFP_EVALUE),
        "bits": bits * significant,
        "identity": bits * identity * significant,
        "sharp": bits**3,
        "count": significant.astype(float),
        "closest": identity**POWER * significant,
        "strongest": bits**POWER,
    }


def _votes(terms: HitTerms, weights: dict[str, Array], candidates: Candidates) -> Votes:
    votes = Votes(terms, weights, candidates)
    for sums in (votes.carries, votes.total):
        sums |= {weight: sums[weight] ** (1 / POWER) for weight in ("closest", "strongest")}
    return votes


class Homology(Evidence):
    explained = {
        "tested_bits_share": "vote of hits with experimental annotations",
        "any_bits_share": "vote of all significant hits",
        "any_esg_share": "one-level ESG, with ancestors",
    }

    def proposals(self, batch: Batch) -> Iterable[Matrix]:
        weights = batch.once(hit_weights)
        for terms in (batch.all, batch.experimental):
            yield at_least(terms.vote((weights["bits"] + weights["esg"]) ** 2, propagated=True), MIN_VOTE)

    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]:
        weights = batch.once(hit_weights)
        every, tested = (_votes(terms, weights, candidates) for terms in (batch.all, batch.experimental))
        return {
            "esg_direct": candidates.values(batch.all.vote(weights["esg"])),
            "any_esg_share": every.share("esg"), "tested_esg_share": tested.share("esg"),
            "any_bits_share": every.share("bits"), "tested_bits_share": tested.share("bits"),
            "any_identity_share": every.share("identity"), "tested_identity_share": tested.share("identity"),
            "any_sharp_share": every.share("sharp"), "tested_sharp_share": tested.share("sharp"),
            "any_count_share": every.share("count"), "tested_count_share": tested.share("count"),
            "any_closest_share": every.share("closest"), "tested_closest_share": tested.share("closest"),
            "any_strongest_share": every.share("strongest"), "tested_strongest_share": tested.share("strongest"),
            "any_pfp": every.carries["pfp"], "tested_pfp": tested.carries["pfp"],
            "any_count": every.carries["count"], "tested_count": tested.carries["count"],
            "any_closest": every.carries["closest"], "tested_closest": tested.carries["closest"],
            "any_strongest": every.carries["strongest"], "tested_strongest": tested.carries["strongest"],
            "any_pfp_total": every.total["pfp"], "tested_pfp_total": tested.total["pfp"],
            "any_count_total": every.total["count"], "tested_count_total": tested.total["count"],
            "any_closest_total": every.total["closest"], "tested_closest_total": tested.total["closest"],
            "any_strongest_total": every.total["strongest"], "tested_strongest_total": tested.total["strongest"],
        }  # fmt: skip
