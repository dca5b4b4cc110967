"""What a reference's proteins are called, as their source gave it."""

from typing import NamedTuple

import pyarrow as pa

from esgpfp.core.arrays import Array
from esgpfp.core.reference import NAMES, Reference


class Naming(NamedTuple):
    name: str = ""
    gene: str = ""
    organism: str = ""
    ec: str = ""  # with commas between


class Names:
    """All are empty if the reference was built without them."""

    def __init__(self, reference: Reference):
        self.table = reference.bundle.table(NAMES) if NAMES in reference.bundle else None

    def column(self, field: str, proteins: Array) -> pa.Array:
        return pa.repeat("", len(proteins)) if self.table is None else self.table[field].take(proteins)
