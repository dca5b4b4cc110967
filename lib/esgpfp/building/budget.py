"""The memory that reading and storing a reference's content will take, counted as the files are read."""

from esgpfp.runtime.errors import UsageError
from esgpfp.settings import FilePath

# Fitted to the peaks of builds from Swiss-Prot, as FASTA and as a flat file, and rounded up.
BASE_MEGABYTES = 400
BYTES_A_RESIDUE, BYTES_A_PROTEIN, BYTES_AN_ANNOTATION = 3, 300, 65


class Budget:
    """Stops a build that would outgrow --memory before it does, and so before a scheduler kills it."""

    def __init__(self, megabytes: int | None = None):
        self.megabytes, self.needed = megabytes, float(BASE_MEGABYTES)

    def add(self, path: FilePath, *, residues: int = 0, proteins: int = 0, annotations: int = 0) -> None:
        added = BYTES_A_RESIDUE * residues + BYTES_A_PROTEIN * proteins + BYTES_AN_ANNOTATION * annotations
        self.needed += added / 2**20
        if self.megabytes is not None and self.needed > self.megabytes:
            scale = f"{BASE_MEGABYTES} MB, and about 2 GB for each million proteins"
            raise UsageError(f"{path} does not fit in --memory {self.megabytes:,}; raise it: a build takes {scale}")
