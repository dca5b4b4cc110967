"""How a hit is shown to people."""

import pandas as pd

from esgpfp.core.arrays import Array, to_numpy
from esgpfp.core.names import Names
from esgpfp.core.reference import Reference
from esgpfp.organisms.clades import Clades


def hit_labels(proteins: Array, reference: Reference) -> pd.DataFrame:
    """Each protein's `id`, `name` and `organism`. Where its source named no organism, the taxonomy may."""
    names = reference.once(Names)
    organisms = names.column("organism", proteins).to_pylist()
    if names.table is not None and reference.annotations.taxon[proteins].any() and "" in organisms:
        clades = reference.once(Clades)
        leaves = clades.leaves[clades.taxon_of[proteins]]
        organisms = [
            own or (clades.taxonomy.name_of(leaf) if leaf >= 0 else "")
            for own, leaf in zip(organisms, leaves, strict=True)
        ]
    ids = to_numpy(reference.proteins.take(proteins))
    return pd.DataFrame(
        {"id": ids, "name": to_numpy(names.column("name", proteins)), "organism": organisms}, dtype="str"
    )
