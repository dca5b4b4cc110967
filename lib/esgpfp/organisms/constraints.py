"""GO's taxon constraints: terms that occur only in some clades, or never in one."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from esgpfp.core.arrays import Array, strings
from esgpfp.core.reference import CONSTRAINTS, Reference
from esgpfp.organisms.taxonomy import Lineage, Taxonomy


@dataclass(frozen=True)
class Constraint:
    """Each clade comes with its lineage, so that it can be placed in whatever taxonomy a reference has."""

    only: bool  # else never
    clades: list[Lineage]  # several in a union such as Prokaryota
    terms: list[int]

    def __str__(self) -> str:
        names = (name or f"taxon {taxon}" for taxon, name in (lineage[-1] for lineage in self.clades))
        return f"{'only' if self.only else 'never'} in {' or '.join(names)}"


def constraint_columns(constraints: Iterable[Constraint]) -> dict[str, Any]:
    only, clades, terms = zip(*((own.only, json.dumps(own.clades), own.terms) for own in constraints), strict=True)
    return {"only": pa.array(only), "clades": strings(clades), "terms": pa.array(terms, pa.list_(pa.int32()))}


class Constraints:
    """A reference's constraints, placed in its taxonomy."""

    def __init__(self, reference: Reference):
        rows = reference.bundle.table(CONSTRAINTS).to_pylist() if CONSTRAINTS in reference.bundle else []
        self.all = [Constraint(row["only"], json.loads(row["clades"]), row["terms"]) for row in rows]
        self.taxonomy, self.ontology = reference.once(Taxonomy.of), reference.ontology
        places = iter(self.taxonomy.place([lineage for own in self.all for lineage in own.clades]))
        self._places = [[next(places) for _ in own.clades] for own in self.all]

    def broken_by(self, node: int) -> list[Constraint]:
        """Those that no organism of this clade can meet. A clade that the taxonomy lacks lies within a wider one."""
        lineage = self.taxonomy.lineage(node)

        def overlaps(other: int) -> bool:
            return other < 0 or other in lineage or node in self.taxonomy.lineage(other)

        def broken(constraint: Constraint, places: list[tuple[int, bool]]) -> bool:
            if constraint.only:
                return not any(overlaps(other) for other, _ in places)
            return any(exact and other in lineage for other, exact in places)

        return [own for own, places in zip(self.all, self._places, strict=True) if node >= 0 and broken(own, places)]

    def ruled_out(self, node: int) -> Array:
        """For each term, whether it or an ancestor has a constraint that the clade breaks."""
        asserted = np.zeros(len(self.ontology), bool)
        asserted[[term for own in self.broken_by(node) for term in own.terms]] = True
        return self.ontology.ancestors @ asserted
