"""A training sample that looks like new genomes: each genus is searched, and counted, as if it were not there."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array, slices
from esgpfp.core.hits import HitList, Hits, whole_identity
from esgpfp.core.reference import Reference
from esgpfp.learning.sample import FIT, Example, Sample, sample_size, search_entries, shuffled
from esgpfp.organisms.clades import Clades
from esgpfp.organisms.inference import place_each
from esgpfp.organisms.organism import Organism
from esgpfp.search.engine import Hides
from esgpfp.search.levels import Searcher

PART_SHARES = (0.8, 0.1, 0.1)  # by FIT, TUNE and TEST
GENOME_SIZE = 50  # the most proteins that are judged together, as one organism
MAX_GENERA = 150
MAX_GENUS_SHARE = 0.08
STUDIED_WEIGHT = 20
ALONE_SHARE = 0.15  # of the genomes, whose proteins are judged one by one, as in mixed input
# Where the genus is unknown, each protein loses its hits above an identity drawn from this range.
CEILINGS = 0.35, 1.0


def draw_genomes(searcher: Searcher, size: int, random: np.random.Generator) -> Sample | None:
    """None if too few distinct sequences have labels."""
    reference = searcher.reference
    labels = reference.ontology.informative(reference.annotations.terms)
    distinct = shuffled(reference, labels, random)
    if not (size := sample_size(size, len(distinct))):
        return None
    genomes = _genomes(reference, distinct, size, random)
    sample = np.concatenate(genomes)
    found = search_entries(searcher, sample, HitList.SHORT, _hiding_genera(reference, sample))
    starts = np.cumsum([0, *map(len, genomes)])
    part_of = np.searchsorted(np.cumsum(PART_SHARES)[:-1] * starts[-1], starts[:-1], "right")
    parts: list[list[Example]] = [[] for _ in PART_SHARES]
    for proteins, start, part in zip(genomes, starts, part_of, strict=False):
        hits = found.take(start + np.arange(len(proteins)))
        # The first member learns from FIT, and does nearly all the work. The second stands in for it on FIT's proteins.
        for own, own_hits, organism in _as_new(reference, proteins, hits, random):
            parts[part].append(Example(own, labels[own], own_hits, organism, fold=int(part == FIT)))
    return Sample("all", labels, parts)


def _genomes(reference: Reference, proteins: Array, size: int, random: np.random.Generator) -> list[Array]:
    """Each genus's proteins, in parts.

    A genus has a share by its number of distinct sets of terms, so that many strains of few families count once. Within
    a domain, those that were studied by experiment have more: the others' labels are mostly rules, and lack much.
    """
    clades, annotations = reference.once(Clades), reference.annotations
    taxon = clades.taxon_of[proteins]
    rows = pd.DataFrame(
        {
            "protein": proteins,
            "genus": np.where(clades.taxa[taxon] > 0, clades.genus[taxon], -1),
            "domain": clades.lineages[taxon, 0],
            "terms": (annotations.terms @ random.random(len(reference.ontology)))[proteins],
            "studied": np.diff(annotations.experimental.indptr)[proteins] > 0,
        }
    )
    about = {"variety": ("terms", "nunique"), "studied": ("studied", "mean"), "domain": ("domain", "first")}
    largest = rows.groupby("genus").agg(**about).nlargest(MAX_GENERA, "variety")
    largest["weight"] = largest["variety"] * (1 + STUDIED_WEIGHT * largest["studied"])
    of_domain = largest.groupby("domain")[["variety", "weight"]].transform("sum")
    share = largest["weight"] / of_domain["weight"] * of_domain["variety"] / largest["variety"].sum()
    share = share.clip(upper=np.where(largest.index < 0, 1, MAX_GENUS_SHARE))
    rows = rows[rows.groupby("genus").cumcount() < rows["genus"].map(size * share / share.sum()).fillna(0).round()]
    at_most = min(GENOME_SIZE, max(1, len(rows) // 20))
    genera = (own.to_numpy() for _, own in rows.groupby("genus")["protein"])
    genomes = [own[part] for own in genera for part in slices(len(own), at_most)]
    return [genomes[number] for number in random.permutation(len(genomes))]


def _spared_genera(reference: Reference) -> Array:
    """Each taxon's genus, or -1 if it cannot be hidden: it is unknown, or most of the reference."""
    clades = reference.once(Clades)
    can_hide = (clades.taxa > 0) & (np.bincount(clades.genus, clades.sizes)[clades.genus] <= len(reference) / 2)
    return np.where(can_hide, clades.genus, -1)


def _hiding_genera(reference: Reference, sample: Array) -> Hides:
    """A short list must not be filled by the query itself, nor by sequences that only its genus has."""
    genus = reference.once(_spared_genera)[reference.once(Clades).taxon_of]
    bounds = pd.Series(genus).groupby(reference.sequence_of).agg(["min", "max"])
    only_in = np.where((bounds["min"] == bounds["max"]) & (bounds["min"] >= 0), bounds["min"], -2)
    of_query = np.zeros(len(only_in), int)
    of_query[reference.sequence_of[sample]] = genus[sample]

    def hides(sequences: Sequence[str], query: Array, target: Array) -> Array:
        own = reference.find_sequences(sequences)[query]
        return (own == target) | (of_query[own] == only_in[target])

    return hides


def _as_new(
    reference: Reference, proteins: Array, hits: Hits, random: np.random.Generator
) -> Iterator[tuple[Array, Hits, Organism]]:
    clades = reference.once(Clades)
    taxon, hit_taxon = clades.taxon_of[proteins[0]], clades.taxon_of[hits.rows["subject"]]
    genera = reference.once(_spared_genera)
    hidden = (genera == genera[taxon]) & (genera >= 0)
    lineage = clades.lineages[taxon][clades.lineages[taxon] >= 0]
    too_close = np.zeros(len(hit_taxon), bool)
    if not (clades.placed[taxon] and hidden.any()):  # with no lineage, the rest of the genus cannot be told
        too_close = whole_identity(hits.rows) > random.uniform(*CEILINGS, len(hits))[hits.rows["query"]]
    hits = replace(hits, rows=hits.rows[~hidden[hit_taxon] & ~too_close])

    if len(lineage) and random.random() >= ALONE_SHARE:
        nodes = np.full(len(hits), random.choice(lineage))  # the user or the hits may tell any rank
    else:
        nodes = place_each(hits, clades, ())
    for node in np.unique(nodes).tolist():
        own = np.flatnonzero(nodes == node)
        yield proteins[own], hits.take(own), Organism(reference, node, hidden=hidden)
