"""The reference searched against itself, once, in shards that can be resumed and spread over machines."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from esgpfp.arrays import Array, Matrix, from_lists, slices, to_numpy
from esgpfp.bundle import read_arrow, write_arrow
from esgpfp.errors import InputError
from esgpfp.hits import hit_lists
from esgpfp.outputs import new_file
from esgpfp.progress import count, log, progress
from esgpfp.reference import Reference, neighbor_columns
from esgpfp.search.levels import STORED_NEIGHBORS, Searcher
from esgpfp.settings import FilePath


@dataclass(frozen=True, eq=False)
class Shard:
    sequences: Array  # numbers of distinct sequences
    lists: Matrix  # their hits, as in `Graph`

    @classmethod
    def joined(cls, shards: Iterable["Shard"]) -> "Shard":
        shards = list(shards)
        lists = sparse.vstack([shard.lists for shard in shards], format="csr")
        return cls(np.concatenate([shard.sequences for shard in shards]), lists)

    def write(self, path: Path, reference: Reference) -> None:
        columns = {"sequence": self.sequences.astype(np.int32), **neighbor_columns(self.lists)}
        write_arrow(path, columns, {"origin": _origin(reference), "checksum": self._checksum()})

    @classmethod
    def read(cls, path: FilePath, reference: Reference) -> "Shard":
        try:
            table = read_arrow(path)
            table.validate(full=True)
            origin, checksum = (table.schema.metadata[key].decode() for key in (b"origin", b"checksum"))
            lists = from_lists(table["subjects"], len(reference), table["log_evalues"])
            shard = cls(to_numpy(table["sequence"]), lists)
            if checksum != shard._checksum():
                raise ValueError("wrong checksum")
        except (pa.ArrowException, KeyError, TypeError, ValueError) as error:
            raise InputError("is not a whole shard of neighbors; make it with `esgpfp neighbors`", path) from error
        if origin != _origin(reference):
            message = f"was made with another reference or engine ({origin}, not {_origin(reference)})"
            raise InputError(f"{message}; make it again with this one", path)
        return shard

    def _checksum(self) -> str:
        digest = hashlib.sha256()
        for numbers in (self.sequences, self.lists.indptr, self.lists.indices):
            digest.update(numbers.astype(np.int32).data)
        digest.update(self.lists.data.data)
        return digest.hexdigest()

    def whole(self, reference: Reference) -> Matrix:
        """The list of every distinct sequence, in order."""
        present, rows = np.unique(self.sequences, return_index=True)
        if missing := len(reference.sequences) - len(present):
            raise InputError(f"the shards lack the neighbors of {count(missing, 'sequence')}; give every shard")
        return self.lists[rows]


def _origin(reference: Reference) -> str:
    return f"{reference.digest} {reference.manifest['engine']['name']}"


@contextmanager
def checkpoints_for(output: FilePath) -> Iterator[Path]:
    """A folder beside the output that keeps finished blocks if the work is stopped, and goes if it is not."""
    target = Path(output).resolve()
    folder = target.with_name(f"{target.name}.neighbors-partial")
    yield folder
    for block in folder.glob("block-*.arrow"):
        block.unlink()
    with suppress(OSError):
        folder.rmdir()


def compute_shard(searcher: Searcher, sequences: Array, checkpoints: Path) -> Shard:
    reference = searcher.reference
    blocks = {}
    for part in slices(len(sequences), searcher.engine.batch_size * 4):
        content = f"{_origin(reference)} {searcher.version} {sequences[part].tolist()}"
        blocks[checkpoints / f"block-{hashlib.sha256(content.encode()).hexdigest()[:24]}.arrow"] = sequences[part]
    remaining = {path: block for path, block in blocks.items() if not path.exists()}
    total = sum(map(len, remaining.values()))
    if total < len(sequences):
        log.info(f"Resuming: {len(sequences) - total:,} of {count(len(sequences), 'sequence')} are done")
    with progress("Finding neighbors", total) as advance:
        for path, block in remaining.items():
            rows = searcher.own_hits(block, STORED_NEIGHBORS)
            owner, subject, evalue = (rows[name].to_numpy() for name in ("query", "subject", "evalue"))
            with new_file(path, []) as staged:
                Shard(block, hit_lists(owner, subject, evalue, (len(block), len(reference)))).write(staged, reference)
            advance(len(block))
    return Shard.joined(Shard.read(path, reference) for path in blocks)
