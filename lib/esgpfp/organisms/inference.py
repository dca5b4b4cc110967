"""The organism behind a set of queries, from the lineages of their hits."""

import hashlib
import heapq
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from esgpfp.core.arrays import Array
from esgpfp.core.hits import SIGNIFICANT_EVALUE, HitList, Hits, InferredOrganism, relative_bits, whole_identity
from esgpfp.organisms.clades import Clades

SAMPLE_SIZE = 400
MAX_SAMPLED_LENGTH = 2000
MIN_PROTEINS = 20
# The organism is in a clade if that has the best hit of this share of the proteins...
MIN_BEST_SHARE = 0.6
# ...and beats each sister clade for this share of the proteins that hit both, since a clade may only be better known.
MIN_WINS = 0.8
MIN_WINS_OF_A_KIND = 0.65  # a domain or kingdom, or a clade above one
MIN_CONTESTS = 8
# A clade of fewer genera is more likely to be the organism's nearest relatives than its own.
MIN_GENERA = 8
# A protein is plainly of a clade if its hit there is this close, and this much better than any other.
PLAIN_IDENTITY = 0.7
PLAIN_MARGIN = 1.25
# The share of such proteins that one organism may have in another domain or kingdom, and in another clade below.
MAX_DISSENT_OF_KINDS, MAX_DISSENT = 0.02, 0.08
# Alone, a protein is placed by hits this close: a more distant best hit often comes from another domain.
ALONE_IDENTITY = 0.6
ALONE_SHARE = 0.8
ALONE_SHARPNESS = 8


def even_sample[Query](queries: Iterable[Query], describe: Callable[[Query], tuple[str, int]]) -> list[Query]:
    """The queries that stand for the whole input. They are chosen by id and length, so their order plays no part."""
    short = (query for query in queries if describe(query)[1] <= MAX_SAMPLED_LENGTH)
    return heapq.nsmallest(SAMPLE_SIZE, short, key=lambda query: hashlib.blake2b(describe(query)[0].encode()).digest())


def infer_from_hits(batches: Sequence[Hits], clades: Clades) -> InferredOrganism:
    """From all of an input's hits, or from those of its sample, with the same result."""
    queries = [(hits, number) for hits in batches for number in range(len(hits))]
    sample = even_sample(queries, lambda own: (own[0].queries[own[1]], len(own[0].sequences[own[1]] or "")))
    parts = []
    for start, hits in enumerate(batches):
        rows = _placed_hits(hits.on(HitList.SHORT), clades)
        rows = rows[rows["query"].isin([number for own, number in sample if own is hits])]
        parts.append(rows.assign(query=rows["query"] * len(batches) + start))
    rows = pd.concat(parts) if parts else pd.DataFrame({"query": []})
    if (proteins := rows["query"].nunique()) < MIN_PROTEINS:
        return InferredOrganism()
    node, mixed = _descend(rows, clades)
    if node < 0 and not mixed:
        return InferredOrganism()
    return InferredOrganism(clades.taxonomy.name_of(node) if node >= 0 else "", mixed, proteins)


def _descend(rows: pd.DataFrame, clades: Clades) -> tuple[int, bool]:
    """The lowest clade that the hits support, and whether the proteins come from several clades below it."""
    found, is_kind = -1, clades.taxonomy.is_kind
    for depth in range(clades.lineages.shape[1]):
        rows = rows.assign(clade=clades.lineages[rows["taxon"], depth])
        rows = rows[rows["clade"] >= 0]
        if rows["query"].nunique() < MIN_PROTEINS:
            break
        best = rows.sort_values("bitscore", ascending=False, kind="stable").drop_duplicates(["query", "clade"])
        bits = best.pivot(index="query", columns="clade", values="bitscore").fillna(0)
        winners = best.drop_duplicates("query").set_index("query").loc[bits.index]
        leader = int(winners["clade"].mode()[0])
        below = clades.lineages[winners["taxon"].unique(), depth:]
        among_kinds = bool(is_kind[below[below >= 0]].any())
        if _dissent(winners, bits, MAX_DISSENT_OF_KINDS if among_kinds else MAX_DISSENT):
            # Lower down, one genome does this too, where the reference has a gene from only one of the clades.
            return found, among_kinds or depth == 1
        rivals = bits.drop(columns=leader)
        contests = (rivals > 0).mul(bits[leader] > 0, axis=0)
        wins, contested = (rivals.lt(bits[leader], axis=0) & contests).sum(), contests.sum()
        # With a margin of about one standard error, so that a small input says less.
        needed = (MIN_WINS_OF_A_KIND if among_kinds else MIN_WINS) * contested + 0.4 * np.sqrt(contested)
        beaten = (wins >= needed) | (contested < MIN_CONTESTS)
        if (winners["clade"] == leader).mean() < MIN_BEST_SHARE or not beaten.all():
            break
        wide = among_kinds or len(np.unique(clades.genus[clades.members(leader)])) >= MIN_GENERA
        if depth == 0 or (wide and contested.sum() >= MIN_CONTESTS):
            found = leader
        rows = rows[rows["clade"] == leader]
    return found, False


def _dissent(winners: pd.DataFrame, bits: pd.DataFrame, allowed: float) -> bool:
    """Whether too many proteins are plainly of other clades than most are."""
    runner_up = np.sort(np.pad(bits.to_numpy(), [(0, 0), (1, 0)]), axis=1)[:, -2]
    plain = winners["clade"][
        (winners["identity"] >= PLAIN_IDENTITY) & (winners["bitscore"] >= PLAIN_MARGIN * runner_up)
    ]
    return bool(len(plain) - plain.value_counts().max() > max(3, allowed * len(plain)))


def place_each(hits: Hits, clades: Clades, floor: Sequence[int]) -> Array:
    """For each query alone, its domain or kingdom if close hits agree on one; else the clade that all share, or -1."""
    rows, nodes = _placed_hits(hits, clades), np.full(len(hits), floor[-1] if floor else -1)
    weight = relative_bits(rows) ** ALONE_SHARPNESS
    rows = rows.assign(share=weight / np.bincount(rows["query"], weight)[rows["query"]])
    rows = rows[rows["identity"] >= ALONE_IDENTITY]
    lineages = clades.lineages[rows["taxon"]]
    kinds = clades.taxonomy.is_kind[lineages] & (lineages >= 0)
    if floor:
        kinds &= (lineages == floor[-1]).any(axis=1, keepdims=True) & (np.arange(kinds.shape[1]) >= len(floor))
    hit, depth = np.nonzero(kinds)
    shares = (
        rows.iloc[hit].assign(depth=depth, clade=lineages[hit, depth]).groupby(["query", "depth", "clade"])["share"]
    )
    agreed = shares.sum().reset_index().query(f"share >= {ALONE_SHARE}").drop_duplicates("query", keep="last")
    nodes[agreed["query"]] = agreed["clade"]
    return nodes


def _placed_hits(hits: Hits, clades: Clades) -> pd.DataFrame:
    rows = hits.rows[(hits.rows["evalue"] <= SIGNIFICANT_EVALUE) & ~hits.rows["extra"]]
    taxon = clades.taxon_of[rows["subject"]]
    return rows[["query", "bitscore"]].assign(taxon=taxon, identity=whole_identity(rows))[clades.placed[taxon]]
