"""The user's proteins, from a file or from memory."""

import base64
import hashlib
import json
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Self

from esgpfp.formats.fasta import Record, checked_records, read_fasta, write_fasta
from esgpfp.formats.table import summed_digest
from esgpfp.formats.text import TextFile
from esgpfp.organisms.inference import MIN_PROTEINS, SAMPLE_SIZE, even_sample
from esgpfp.runtime.errors import InputError

# A part of a split job ends with a record whose description holds the whole job's sample, so that every part
# infers the organism that the whole would.
_WHOLE = "esgpfp-sample-of-the-whole="
_MAX_SAMPLE_BYTES = 4_000_000


class Queries:
    """All are checked at the start, so that a fault shows before any search. They then wait on disk."""

    def __init__(self, source: Any):
        is_file = isinstance(source, str | os.PathLike)
        self.name = source if is_file else "queries"
        records = read_fasta(TextFile(source)) if is_file else checked_records(_in_memory(source), self.name)
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._size = 0
        self._samples: set[str] = set()
        try:
            self.digest = summed_digest(map(self._keep, records))
            if not self._size:
                raise InputError("there is no sequence; give at least one", self.name)
        except BaseException:
            self._spool.close()
            raise

    def _keep(self, record: Record) -> int:
        line = f"{record.id} {record.sequence}\n".encode()
        self._spool.write(line)
        self._size += 1
        if record.description.startswith(_WHOLE):
            self._samples.add(record.description.removeprefix(_WHOLE))
        return int.from_bytes(hashlib.blake2b(line, digest_size=8).digest())

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[tuple[str, str]]:
        """Ids and sequences, from the start."""
        self._spool.seek(0)
        for line in self._spool:
            name, _, sequence = line[:-1].decode().partition(" ")
            yield name, sequence

    @cached_property
    def sample(self) -> dict[str, str]:
        """The proteins from which the organism is inferred."""
        if len(self._samples) != 1:
            return dict(even_sample(self, lambda query: (query[0], len(query[1]))))
        try:
            packed = base64.b64decode(next(iter(self._samples)), validate=True)
            text = zlib.decompressobj().decompress(packed, _MAX_SAMPLE_BYTES)
            records = [Record(str(name), str(sequence)) for name, sequence in json.loads(text)[:SAMPLE_SIZE]]
        except (ValueError, TypeError, KeyError, zlib.error) as error:
            raise InputError(
                "its last description, from `split`, is damaged; split the proteins again", self.name
            ) from error
        return {record.id: record.sequence for record in checked_records(records, self.name)}

    def write_parts(self, folder: Path, parts: int, *, with_sample: bool) -> None:
        mark = ""
        if with_sample and len(self.sample) >= MIN_PROTEINS:
            mark = (
                f" {_WHOLE}{base64.b64encode(zlib.compress(json.dumps(list(self.sample.items())).encode())).decode()}"
            )
        records = iter(self)
        ends = (round(number * len(self) / parts) for number in range(parts + 1))
        for number, (start, stop) in enumerate(pairwise(ends), 1):
            own = enumerate(islice(records, stop - start), start + 1)
            marked = ((name + mark * (place == stop), sequence) for place, (name, sequence) in own)
            write_fasta(folder / f"part_{number:04}.fasta", marked)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()


def _in_memory(source: Any) -> Iterator[Record]:
    """From a dict of sequences or SeqRecords, from SeqRecords, or from one."""
    from Bio.Seq import MutableSeq, Seq
    from Bio.SeqRecord import SeqRecord

    if hasattr(source, "items"):
        pairs = source.items()
    else:
        records = source if isinstance(source, Iterable) and not isinstance(source, SeqRecord) else [source]
        pairs = ((getattr(record, "id", None), record) for record in records)
    for name, value in pairs:
        sequence = value.seq if isinstance(value, SeqRecord) else value
        if name is None or not isinstance(sequence, str | Seq | MutableSeq):
            raise InputError("give a FASTA file's path, a dict of ids and sequences, or SeqRecords", "queries")
        yield Record("".join(str(name).split()[:1]), "".join(str(sequence).split()))
