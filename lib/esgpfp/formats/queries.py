"""The user's proteins, from a file or from memory."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any, Self

from esgpfp.formats.fasta import Record, checked_records, read_fasta
from esgpfp.formats.table import summed_digest
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError


class Queries:
    """All are checked at the start, so that a fault shows before any search. They then wait on disk."""

    def __init__(self, source: Any):
        is_file = isinstance(source, str | os.PathLike)
        self.name = source if is_file else "queries"
        records = read_fasta(TextFile(source)) if is_file else checked_records(_in_memory(source), self.name)
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._size = 0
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
        return int.from_bytes(hashlib.blake2b(line, digest_size=8).digest())

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[tuple[str, str]]:
        """Ids and sequences, from the start."""
        self._spool.seek(0)
        for line in self._spool:
            name, _, sequence = line[:-1].decode().partition(" ")
            yield name, sequence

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
