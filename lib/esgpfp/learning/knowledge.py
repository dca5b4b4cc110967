"""What is known of a query besides its sequence."""

from dataclasses import dataclass

import numpy as np

from esgpfp.core.arrays import Array, Matrix


@dataclass(frozen=True, eq=False)
class Knowledge:
    untested: Matrix  # query x term: its own entry's annotations that rest on no experiment, and another tool's
    tested: Matrix  # its own entry's experimental annotations
    taxon: Array  # the NCBI id of its species, or 0

    @classmethod
    def none(cls, queries: int, terms: int) -> Knowledge:
        nothing = Matrix((queries, terms), dtype=bool)
        return cls(nothing, nothing, np.zeros(queries, int))
