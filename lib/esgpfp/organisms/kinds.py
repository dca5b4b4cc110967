"""Which terms do not occur in which kind of organism, learned from the reference.

A kind is a domain or a kingdom. Where no lineage is known, the largest species stand as kinds of their own.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from esgpfp.core.annotations import Annotations, proteins_under
from esgpfp.core.arrays import Array, Matrix, from_lists, strings, to_lists, to_numpy
from esgpfp.core.ontology import Ontology
from esgpfp.core.reference import KINDS, Reference
from esgpfp.organisms.taxonomy import Taxonomy

# A term is absent from a kind if chance would give it this many of the kind's proteins...
MIN_EXPECTED = 7
# ...and it has at most this share of them, which allows for stray annotations.
MAX_OBSERVED_SHARE = 0.02
MAX_SPECIES = 12


@dataclass(frozen=True, eq=False)
class Kinds:
    names: list[str]
    nodes: Array  # in the taxonomy, or -1 for a species with no lineage
    members: list[Array]  # the reference's taxa in each kind
    absent: Matrix  # kind x term

    @classmethod
    def learn(cls, taxonomy: Taxonomy, annotations: Annotations, ontology: Ontology) -> "Kinds":
        taxa = np.unique(annotations.taxon[annotations.taxon > 0])
        groups: dict[tuple[int, str], list[int]] = defaultdict(list)
        for taxon, node in zip(taxa.tolist(), taxonomy.nodes_of(taxa), strict=True):
            kinds = [(kind, taxonomy.name[kind].as_py()) for kind in taxonomy.kinds_above(node)]
            for kind in kinds or [(-1, f"taxon {taxon}")]:
                groups[kind].append(taxon)

        placed = annotations.terms[np.flatnonzero(annotations.taxon > 0)]
        overall = proteins_under(placed, ontology)
        # Where a term is more common among proteins of unknown organisms, the known ones do not show its range.
        unplaced = proteins_under(annotations.terms[np.flatnonzero(annotations.taxon == 0)], ontology)
        represented = unplaced * placed.shape[0] <= overall * (len(annotations.taxon) - placed.shape[0])
        sizes = dict(zip(*np.unique(annotations.taxon, return_counts=True), strict=True))
        # A kind with a few proteins can show no absence.
        size = {kind: sum(sizes[taxon] for taxon in own) for kind, own in groups.items()}
        lesser_species = set(
            sorted((kind for kind in groups if kind[0] < 0), key=lambda kind: -size[kind])[MAX_SPECIES:]
        )
        groups = {
            kind: own for kind, own in groups.items() if size[kind] >= 10 * MIN_EXPECTED and kind not in lesser_species
        }
        absent = np.zeros((len(groups), len(ontology)), bool)
        for row, own in enumerate(groups.values()):
            inside = annotations.terms[np.flatnonzero(np.isin(annotations.taxon, own))]
            observed, outside = proteins_under(inside, ontology), placed.shape[0] - inside.shape[0]
            expected = (overall - observed) * inside.shape[0] / max(outside, 1)
            rare = represented & (expected >= MIN_EXPECTED) & (observed <= MAX_OBSERVED_SHARE * expected)
            absent[row] = ontology.ancestors @ rare  # and so is every term below
        nodes = np.array([node for node, _ in groups], np.int32)
        return cls([name for _, name in groups], nodes, [np.array(own) for own in groups.values()], Matrix(absent))

    @classmethod
    def of(cls, reference: Reference) -> "Kinds":
        table, terms = reference.bundle.table(KINDS), len(reference.ontology)
        members = [np.array(own) for own in table["taxa"].to_pylist()]
        return cls(table["name"].to_pylist(), to_numpy(table["node"]), members, from_lists(table["absent"], terms))

    def columns(self) -> dict[str, Any]:
        taxa = pa.array([own.tolist() for own in self.members], pa.list_(pa.int32()))
        return {"name": strings(self.names), "node": self.nodes, "taxa": taxa, "absent": to_lists(self.absent)}
