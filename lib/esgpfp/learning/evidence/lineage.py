"""The organism: the votes of hits in its clades, how many clades agree, and how common the term is in each."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, Matrix, divide, entry_rows, matrix, values_at
from esgpfp.core.hits import relative_bits
from esgpfp.learning.evidence.agreement import SHARPNESS
from esgpfp.learning.evidence.evidence import Batch, Candidates, Evidence, Votes
from esgpfp.organisms.organism import Organism

# Ranks differ between taxonomies, so clades go by size: the lowest with this share of the reference's proteins.
WIDE, NARROW = 0.04, 0.005
BRANCH_DEPTH = 3  # below the domain, about a phylum


def _clades(organism: Organism) -> list[Array]:
    """The taxa of its domain, its wide clade and its narrow one, hidden or not; none if it is not placed."""
    members = [organism.clades.members(node) for node in organism.lineage]
    if not members:
        return [np.zeros_like(organism.counted)] * 3
    share = np.array([organism.size_of(own) for own in members]) / len(organism.reference)
    return [members[0], *(members[max(int((share >= least).sum()) - 1, 0)] for least in (WIDE, NARROW))]


class _Counts(NamedTuple):
    """For each term, the annotations to it or to a descendant in some taxa."""

    taxa: Array
    proteins: int
    annotations: Array
    experimental: Array


def _counts(organism: Organism) -> list[_Counts]:
    """In the whole reference, and in each of the organism's three clades."""
    under, groups = organism.annotations_under, (np.ones_like(organism.counted), *organism.once(_clades))
    return [
        _Counts(own & organism.counted, organism.size_of(own), under(own), under(own, "experimental")) for own in groups
    ]


def _spread(organism: Organism) -> tuple[Array, Array]:
    """For each term, the taxa that have it, and its rarest parent."""
    overall, parents = organism.once(_counts)[0].annotations, organism.reference.ontology.parents
    rarest, order = np.arange(len(overall)), np.argsort(-overall[parents.indices], kind="stable")
    rarest[entry_rows(parents)[order]] = parents.indices[order]  # the last one written stays
    return organism.annotations_under(np.ones_like(organism.counted), "taxa"), rarest


def _of_terms(batch: Batch, candidates: Candidates) -> dict[str, Array]:
    """No count includes the entries that the query has excluded, such as its own."""
    organism, excluded, term = batch.organism, batch.hits.excluded, candidates.term
    ontology, taxon = organism.reference.ontology, organism.clades.taxon_of[excluded.indices]
    own = organism.reference.annotations.take(excluded.indices)

    def of_own(terms: Matrix, taxa: Array, under: Array = term) -> Array | int:
        if not excluded.nnz:
            return 0
        owners = matrix(entry_rows(excluded), np.arange(len(taxon)), taxa[taxon] * 1.0, (len(batch.hits), len(taxon)))
        return values_at(owners @ terms @ ontology.ancestors, candidates.query, under)

    def counted(counts: _Counts) -> tuple[Array, Array]:
        return (
            counts.annotations[term] - of_own(own.terms, counts.taxa),
            counts.experimental[term] - of_own(own.experimental, counts.taxa),
        )

    everyone, *in_clades = organism.once(_counts)
    overall, tested = counted(everyone)

    def in_clade(counts: _Counts) -> tuple[Array, ...]:
        """Annotations for each protein, their ratio to the whole reference's, and the experimental share."""
        if not counts.proteins:
            return (np.full(len(term), np.nan),) * 3
        under, experimental = counted(counts)
        lift = (under + 1) / (overall * counts.proteins / everyone.proteins + 1)
        return under / counts.proteins, lift, experimental / (under + 1)

    domain, wide, narrow = map(in_clade, in_clades)
    taxa_under, parent = (values[term] for values in organism.once(_spread))
    taxa_under = taxa_under - of_own(organism.clades.alone_in_taxon(own.terms, taxon), everyone.taxa)
    return {
        "term_depth": ontology.depth[term],
        "term_annotations": np.log1p(overall).round(1),
        "term_given_parent": divide(overall, everyone.annotations[parent] - of_own(own.terms, everyone.taxa, parent)),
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
            **_of_terms(batch, candidates),
        }
