"""The organism: the votes of hits in its clades, how many clades agree, and how common the term is in each."""

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, divide
from esgpfp.core.hits import relative_bits
from esgpfp.learning.evidence.agreement import SHARPNESS
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence, Votes
from esgpfp.organisms.organism import Organism

# Ranks differ between taxonomies, so clades go by size: the lowest with this share of the reference's proteins.
WIDE, NARROW = 0.04, 0.005
BRANCH_DEPTH = 3  # below the domain, about a phylum


def _clades(organism: Organism) -> list[Array]:
    """The taxa of its domain, its wide clade and its narrow one; none if it is not placed."""
    members = [organism.clades.members(node) & organism.counted for node in organism.lineage]
    if not members:
        return [np.zeros_like(organism.counted)] * 3
    share = np.array([organism.size_of(own) for own in members]) / len(organism.reference)
    return [members[0], *(members[max((share >= least).sum() - 1, 0)] for least in (WIDE, NARROW))]


def _of_terms(organism: Organism) -> dict[str, Array]:
    clades, everyone, ontology = organism.clades, organism.counted, organism.reference.ontology
    unseen = organism.reference.annotations.take(organism.unseen[everyone[clades.taxon_of[organism.unseen]]])
    overall = clades.annotations_under(everyone) - (unseen.terms.sum(axis=0) @ ontology.ancestors)
    tested = (
        clades.annotations_under(everyone, experimental=True) - unseen.experimental.sum(axis=0) @ ontology.ancestors
    )

    def in_clade(taxa: Array) -> tuple[Array, ...]:
        """Annotations for each protein, their ratio to the whole reference's, and the experimental share."""
        under, size = clades.annotations_under(taxa), organism.size_of(taxa)
        if not size:
            return (np.full(len(overall), np.nan),) * 3
        lift = (under + 1) / (overall * size / organism.size_of(everyone) + 1)
        return under / size, lift, clades.annotations_under(taxa, experimental=True) / (under + 1)

    domain, wide, narrow = map(in_clade, organism.once(_clades))
    taxa_under = clades.taxa_under(everyone)
    return {
        "term_depth": ontology.depth,
        "term_annotations": np.log1p(overall).round(1),
        "term_given_parent": divide(overall, ontology.lowest_parent(overall, overall.max())),
        "term_experimental": divide(tested, overall),
        "term_taxa": np.log1p(taxa_under).round(1),
        "term_taxa_for_each_test": taxa_under / (tested + 1),
        **dict(zip(("domain_frequency", "domain_lift", "domain_experimental"), domain, strict=True)),
        **dict(zip(("wide_frequency", "wide_lift", "wide_experimental"), wide, strict=True)),
        **dict(zip(("narrow_frequency", "narrow_lift", "narrow_experimental"), narrow, strict=True)),
    }


class Lineage(Evidence):
    explained = {
        "wide_vote": "the same vote, among hits in the organism's own kingdom or phylum",
        "genus_vote": "the same vote, with each genus counted once",
    }

    def features(self, batch: Batch, candidates: Candidates) -> dict[str, Array]:
        organism, rows = batch.organism, batch.hits.rows
        clades, sharp = organism.clades, relative_bits(rows) ** SHARPNESS
        taxon = clades.taxon_of[rows["subject"]]
        domain, wide, narrow = (own[taxon] for own in organism.once(_clades))
        branch = clades.lineages[taxon, min(BRANCH_DEPTH, clades.lineages.shape[1] - 1)]

        def shared(group: Array) -> Array:
            """One over the number of the query's hits in the same group."""
            return 1 / pd.Series(sharp).groupby([rows["query"].to_numpy(), group]).transform("size").to_numpy()

        of_genus, of_branch = shared(clades.genus[taxon]), shared(branch)
        weights = {
            "all": sharp,
            "domain": sharp * domain,
            "wide": sharp * wide,
            "narrow": sharp * narrow,
            "genus": sharp * of_genus,
            "genera": of_genus,
            "branch": sharp * of_branch,
            "branches": of_branch,
        }
        votes = Votes(batch.all, weights, candidates)
        return {
            "domain_vote": votes.share("domain", empty=np.nan),
            "wide_vote": votes.share("wide", empty=np.nan),
            "narrow_vote": votes.share("narrow", empty=np.nan),
            "domain_weight": divide(votes.total["domain"], votes.total["all"]),
            "wide_weight": divide(votes.total["wide"], votes.total["all"]),
            "narrow_weight": divide(votes.total["narrow"], votes.total["all"]),
            "genus_vote": votes.share("genus"),
            "genera": votes.carries["genera"],
            "branch_vote": votes.share("branch"),
            "branches": votes.carries["branches"],
            "branches_share": votes.share("branches"),
            **{name: values[candidates.term] for name, values in organism.once(_of_terms).items()},
        }
