"""The reference searched against itself, once, in shards that can be resumed and spread over machines."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from esgpfp.core.arrays import Array, Matrix, from_lists, slices, to_numpy
from esgpfp.core.bundle import read_arrow, write_arrow
from esgpfp.core.hits import hit_lists
from esgpfp.core.reference import Reference, neighbor_columns
from esgpfp.formats.fasta import read_fasta
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.outputs import PARTIAL, is_stream, new_file
from esgpfp.runtime.process import scratch_folder
from esgpfp.runtime.progress import count, log, progress
from esgpfp.search.levels import STORED_NEIGHBORS, Searcher
from esgpfp.settings import FilePath


@dataclass(frozen=True, eq=False)
class Shard:
    sequences: Array  # numbers of distinct sequences
    lists: Matrix  # their hits, as in `Graph`

    @classmethod
    def joined(cls, shards: Iterable[Shard]) -> Shard:
        shards = list(shards)
        lists = sparse.vstack([shard.lists for shard in shards], format="csr")
        return cls(np.concatenate([shard.sequences for shard in shards]), lists)

    def write(self, path: Path, reference: Reference) -> None:
        columns = {"sequence": self.sequences.astype(np.int32), **neighbor_columns(self.lists)}
        write_arrow(path, columns, {"origin": _origin(reference), "checksum": self._checksum()})

    @classmethod
    def read(cls, path: FilePath, reference: Reference) -> Shard:
        try:
            table = read_arrow(path)
            table.validate(full=True)
            origin, checksum = (table.schema.metadata[key].decode() for key in (b"origin", b"checksum"))
            lists = from_lists(table["subjects"], len(reference), table["log_evalues"])
            shard = cls(to_numpy(table["sequence"]), lists)
            if checksum != shard._checksum():
                raise ValueError("wrong checksum")
        except (pa.ArrowException, OSError, KeyError, TypeError, ValueError) as error:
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
    """A folder at the output that keeps finished blocks if the work is stopped, and goes if it is not."""
    if is_stream(output):
        with scratch_folder() as folder:
            yield folder
        return
    target = Path(output).resolve()
    # A folder that exists may be a mount point, and so the only place that lasts.
    folder = target / f"{PARTIAL}neighbors" if target.is_dir() else Path(f"{target}.neighbors-partial")
    yield folder
    for block in folder.glob("block-*.arrow"):
        block.unlink()
    with suppress(OSError):
        folder.rmdir()


def sequences_in(part: FilePath, reference: Reference) -> Array:
    records = list(read_fasta(TextFile(part)))
    sequences = reference.find_sequences([record.sequence for record in records])
    if (sequences < 0).any():
        stranger = records[int(np.argmin(sequences))]
        message = f"{examples([stranger.id])} is not in the reference; use the parts from `esgpfp split -r`"
        raise InputError(message, part, stranger.line)
    return np.unique(sequences)


def _is_done(block: Path, reference: Reference) -> bool:
    if not block.exists():
        return False
    try:
        Shard.read(block, reference)
    except InputError:
        log.info(f"{block} is damaged, so its part is searched again")
        return False
    return True


def compute_shard(searcher: Searcher, sequences: Array, checkpoints: Path) -> Shard:
    reference = searcher.reference
    blocks = {}
    for part in slices(len(sequences), searcher.engine.batch_size * 4):
        content = f"{_origin(reference)} {searcher.version} {sequences[part].tolist()}"
        blocks[checkpoints / f"block-{hashlib.sha256(content.encode()).hexdigest()[:24]}.arrow"] = sequences[part]
    remaining = {path: block for path, block in blocks.items() if not _is_done(path, reference)}
    total = sum(map(len, remaining.values()))
    if total < len(sequences):
        log.info(f"Resuming: {len(sequences) - total:,} of {count(len(sequences), 'sequence')} are done")
    with progress("Finding neighbors", total) as advance:
        for path, block in remaining.items():
            rows = searcher.own_hits(block, STORED_NEIGHBORS)
            with new_file(path, []) as staged:
                Shard(block, hit_lists(rows, (len(block), len(reference)))).write(staged, reference)
            advance(len(block))
    return Shard.joined(Shard.read(path, reference) for path in blocks)
