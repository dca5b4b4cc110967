"""The tree of life: ids, names and lineages."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, strings, to_numpy
from esgpfp.core.reference import TAXONOMY, Reference
from esgpfp.runtime.errors import UsageError
from esgpfp.settings import Taxon

# The lineages of about 70 well-studied organisms, from NCBI's taxonomy (public domain).
COMMON_TAXA = Path(__file__).with_name("common_taxa.tsv")
_LONGEST_LINEAGE = 200
Lineage = Sequence[tuple[int, str]]  # ids and names from the top down, as another taxonomy has them


def ncbi_id(taxon: Taxon) -> int:
    """The number in 9606, "taxon:9606" and their like, or 0 for a name."""
    match = re.fullmatch(r"(?:ncbi)?(?:taxon:|txid)?(\d{1,15})", str(taxon).strip(), re.IGNORECASE | re.ASCII)
    return int(match[1]) if match else 0


@dataclass(frozen=True, eq=False)
class Taxonomy:
    """Nodes with their parents. Another name, or a retired id, is a leaf below the node that it stands for."""

    taxon: Array  # NCBI id; 0 for another name, and for a clade known only by name
    name: pa.Array  # empty for a retired id
    parent: Array  # a node's position, or -1 at the top
    is_kind: Array  # a domain or kingdom

    @classmethod
    def from_lineages(cls, organisms: Mapping[int, Sequence[str]]) -> Taxonomy:
        """From each organism's names as UniProt gives them: the domain first, and last "Homo sapiens (Human)"."""
        number: dict[tuple[str, ...], int] = {(): -1}
        nodes: list[tuple[int, str, int, bool]] = []
        for taxon, (*clades, own) in sorted(organisms.items()):
            for length, name in enumerate(clades, 1):
                if tuple(clades[:length]) not in number:
                    number[tuple(clades[:length])] = len(nodes)
                    nodes.append((0, name, number[tuple(clades[: length - 1])], length <= 2))
            leaf, others = len(nodes), re.findall(r" \(([A-Z][^()]*)\)", own)
            nodes.append((taxon, own.partition(" (")[0], number[tuple(clades)], False))
            nodes += [(0, name, leaf, False) for name in others]
        return cls.from_frame(pd.DataFrame(nodes, columns=["taxon", "name", "parent", "is_kind"]))

    @classmethod
    def from_frame(cls, rows: pd.DataFrame) -> Taxonomy:
        taxon, parent = (rows[name].to_numpy(np.int32) for name in ("taxon", "parent"))
        return cls(taxon, strings(list(rows["name"])), parent, rows["is_kind"].to_numpy(bool))

    @classmethod
    def of(cls, reference: Reference) -> Taxonomy:
        """The reference's own, or if it has none, that of well-studied organisms."""
        table = reference.bundle.table(TAXONOMY)
        taxon, parent, is_kind = (to_numpy(table[name]) for name in ("taxon", "parent", "is_kind"))
        return cls(taxon, table["name"], parent, is_kind).or_common()

    def or_common(self) -> Taxonomy:
        return self if len(self.taxon) else common_taxa()

    def columns(self) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in fields(self)}

    def name_of(self, node: int) -> str:
        return self.name[node].as_py()

    def lineage(self, node: int) -> list[int]:
        """From the top down to the node."""
        upward: list[int] = []
        while node >= 0 and len(upward) < _LONGEST_LINEAGE:
            upward.append(int(node))
            node = self.parent[node]
        return upward[::-1]

    def lineages(self, nodes: Array) -> Array:
        """Node x depth: its ancestors from the top, then itself, then -1."""
        upward = [nodes]
        while (upward[-1] >= 0).any() and len(upward) < _LONGEST_LINEAGE:
            upward.append(np.where(upward[-1] >= 0, self.parent[upward[-1]], -1))
        table = np.column_stack(upward)
        places = (table >= 0).sum(axis=1, keepdims=True) - 1 - np.arange(table.shape[1])
        return np.where(places >= 0, np.take_along_axis(table, np.maximum(places, 0), axis=1), -1)

    def described_lineage(self, node: int) -> Lineage:
        return [(int(self.taxon[own]), self.name_of(own)) for own in self.lineage(node)]

    def nodes_of(self, taxa: Array) -> Array:
        """The node of each NCBI id, or -1. A retired id gives the node that it was merged into."""
        present = np.flatnonzero(np.isin(self.taxon, taxa[taxa > 0]))
        known, first = np.unique(self.taxon[present], return_index=True)
        return np.append(self._current(present[first]), [-1])[pd.Index(known).get_indexer(taxa)]

    def find(self, taxon: Taxon) -> Array:
        """The nodes with this NCBI id, or this name in any letter case. A scientific name beats the others."""
        if number := ncbi_id(taxon):
            return self._current(np.flatnonzero(self.taxon == number))
        nodes = np.flatnonzero(to_numpy(pc.equal(self._lower_names, " ".join(str(taxon).lower().split()) or "?")))
        current = self._current(nodes)
        return np.unique(nodes[nodes == current] if (nodes == current).any() else current)

    def place(self, lineages: Sequence[Lineage]) -> list[tuple[int, bool]]:
        """For each of another taxonomy's lineages: its lowest node that this one has or -1, and whether it is the last.

        Clades that have no id here are matched by name.
        """
        taxa = np.array(sorted({taxon for lineage in lineages for taxon, _ in lineage}), np.int64)
        by_id = dict(zip(taxa.tolist(), self.nodes_of(taxa).tolist(), strict=True))
        by_name = defaultdict(list)
        for node in np.flatnonzero((self.taxon == 0) & self._has_children).tolist():
            by_name[self.name_of(node)].append(node)
        places = []
        for lineage in lineages:
            node, exact = -1, False
            for taxon, name in lineage:
                inside = (own for own in by_name[name] if node < 0 or node in self.lineage(own))
                found = by_id[taxon] if by_id[taxon] >= 0 else next(inside, -1)
                node, exact = (found, True) if found >= 0 else (node, False)
            places.append((node, exact))
        return places

    def resolve(self, taxon: Taxon, taxa: Array) -> list[int]:
        """What a user means by an id or name, the likeliest node first. `taxa` are those of the proteins at hand.

        Bacteria and Bacillus are also stick insects, so a meaning wins if it has nearly all of those proteins.
        """
        nodes = self.find(taxon).tolist()
        if not nodes and len(known := common_taxa().find(taxon)):
            ((node, exact),) = self.place([common_taxa().described_lineage(known[0])])
            nodes = [node] * exact
        if not nodes:
            remedy = "check the spelling, or give an NCBI id or a wider clade such as Bacteria"
            if self is common_taxa():
                remedy = "with no lineages, only model organisms and their clades are known, such as Bacteria or Fungi"
                remedy += "; for others, give NCBI's taxdump.tar.gz as --taxonomy (to `build --from` for a reference)"
            raise UsageError(f"the taxon {taxon!r} cannot be placed; {remedy}")
        if len(nodes) == 1:
            return nodes
        distinct, sizes = np.unique(taxa, return_counts=True)
        lineages = self.lineages(self.nodes_of(distinct))
        size = {node: sizes[(lineages == node).any(axis=1)].sum() for node in nodes}
        kinds = {node: [own for own in self.lineage(node) if self.is_kind[own]] for node in nodes}
        best, *others = sorted(nodes, key=lambda node: (-size[node], not self.is_kind[node], len(self.lineage(node))))
        rivals = [node for node in others if kinds[node] != kinds[best]]
        if not self.is_kind[best] and any(10 * size[node] >= size[best] for node in rivals):
            meanings = " or ".join(sorted({self.name_of(own[-1]) for own in kinds.values() if own}))
            raise UsageError(f"the taxon {taxon!r} could be in {meanings}; give its NCBI id")
        return [best, *(node for node in others if node not in rivals)]

    def id_of(self, taxon: Taxon, taxa: Array) -> int:
        """The NCBI id, or 0 for a clade that is known by name alone."""
        if number := ncbi_id(taxon) or int(self.taxon[self.resolve(taxon, taxa)[0]]):
            return number
        return int(common_taxa().taxon[common_taxa().find(taxon)].max(initial=0))

    def _current(self, nodes: Array) -> Array:
        unnamed = to_numpy(pc.equal(self.name.take(nodes), ""))
        stands_in = (unnamed | (self.taxon[nodes] == 0)) & ~self._has_children[nodes]
        return np.where(stands_in & (self.parent[nodes] >= 0), self.parent[nodes], nodes)

    @cached_property
    def _has_children(self) -> Array:
        return np.bincount(self.parent + 1, minlength=len(self.parent) + 1)[1:] > 0

    @cached_property
    def _lower_names(self) -> pa.Array:
        return pc.utf8_lower(self.name)


@cache
def common_taxa() -> Taxonomy:
    return Taxonomy.from_frame(pd.read_csv(COMMON_TAXA, sep="\t"))
