"""The tree of life, as far as it is needed to tell a bacterium from a plant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.arrays import Array, strings, to_numpy

_LONGEST_LINEAGE = 200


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
    def from_table(cls, table: pa.RecordBatch) -> "Taxonomy":
        taxon, parent, is_kind = (to_numpy(table[name]) for name in ("taxon", "parent", "is_kind"))
        return cls(taxon, table["name"], parent, is_kind)

    def columns(self) -> dict[str, Any]:
        return dict(vars(self))

    def find(self, text: str) -> Array:
        """The nodes with this NCBI id, or this name in any letter case."""
        text = text.strip().lower()
        digits = text.removeprefix("ncbi").removeprefix("taxon:").removeprefix("txid")
        if digits.isascii() and digits.isdecimal():
            return np.flatnonzero((self.taxon > 0) & (self.taxon == float(digits)))
        return np.flatnonzero(to_numpy(pc.equal(pc.utf8_lower(self.name), text)))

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
