"""The tree of life, as far as it is needed to tell a bacterium from a plant."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, strings, to_numpy
from esgpfp.core.reference import TAXONOMY, Reference
from esgpfp.runtime.errors import UsageError
from esgpfp.settings import Taxon

_LONGEST_LINEAGE = 200


def ncbi_id(taxon: Taxon) -> int:
    """The number in 9606, "taxon:9606" and their like, or 0 for a name."""
    match = re.fullmatch(r"(?:ncbi)?(?:taxon:|txid)?(\d+)", str(taxon).strip(), re.IGNORECASE | re.ASCII)
    return int(match[1]) if match else 0


@dataclass(frozen=True, eq=False)
class Taxonomy:
    """Nodes with their parents. A node may stand several times, once for each of its ids and names."""

    taxon: Array  # NCBI id, or 0 for a clade known only by name
    name: pa.Array
    parent: Array  # a node's position, or -1 at the top
    is_kind: Array  # a domain or kingdom: what this package means by a kind of organism

    @classmethod
    def from_lineages(cls, organisms: Mapping[int, Sequence[str]]) -> "Taxonomy":
        """From each organism's names, domain first and its own last. The first two are kinds."""
        number: dict[tuple[object, ...], int] = {(): -1}
        nodes: list[tuple[int, str, int, bool]] = []
        for taxon, names in sorted(organisms.items()):
            for length, name in enumerate(names, 1):
                own = length == len(names)
                path = (*names[:length], taxon) if own else tuple(names[:length])
                if path not in number:
                    number[path] = len(nodes)
                    parent = number[tuple(names[: length - 1])]
                    nodes.append((taxon if own else 0, name, parent, length <= 2 and not own))
        table = pd.DataFrame(nodes, columns=["taxon", "name", "parent", "is_kind"])
        return cls(
            table["taxon"].to_numpy(np.int32),
            strings(list(table["name"])),
            table["parent"].to_numpy(np.int32),
            table["is_kind"].to_numpy(bool),
        )

    @classmethod
    def of(cls, reference: Reference) -> "Taxonomy":
        table = reference.bundle.table(TAXONOMY)
        taxon, parent, is_kind = (to_numpy(table[name]) for name in ("taxon", "parent", "is_kind"))
        return cls(taxon, table["name"], parent, is_kind)

    def columns(self) -> dict[str, Any]:
        return dict(vars(self))

    def find(self, taxon: Taxon) -> Array:
        """The nodes with this NCBI id, or this name in any letter case."""
        if number := ncbi_id(taxon):
            return np.flatnonzero(self.taxon == float(number))
        return np.flatnonzero(to_numpy(pc.equal(pc.utf8_lower(self.name), str(taxon).strip().lower())))

    def node(self, taxon: Taxon) -> int:
        if not len(nodes := self.find(taxon)):
            raise UsageError(f"the taxon {taxon!r} cannot be placed; check the spelling, or give its NCBI id")
        return int(nodes[0])

    def id_of(self, taxon: Taxon) -> int:
        if not (number := int(self.taxon[self.node(taxon)])):
            raise UsageError(f"the taxon {taxon!r} is known here by name alone; give its NCBI id")
        return number

    def nodes_of(self, taxa: Array) -> Array:
        """The first node of each NCBI id, or -1."""
        known, first = np.unique(self.taxon, return_index=True)
        return np.append(first, -1)[np.where(taxa > 0, pd.Index(known).get_indexer(taxa), -1)]

    def kinds_above(self, node: int) -> list[int]:
        """The kinds that a node lies in, the widest first."""
        kinds = []
        for _ in range(_LONGEST_LINEAGE):
            if node < 0:
                break
            if self.is_kind[node]:
                kinds.append(int(node))
            node = self.parent[node]
        return kinds[::-1]
