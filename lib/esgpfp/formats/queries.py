"""The user's proteins, from a file or from memory."""

import base64
import hashlib
import json
import os
import re
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Self

from esgpfp.formats.fasta import Record, checked_records, read_fasta, write_fasta
from esgpfp.formats.nucleotides import Nucleotides, is_nucleotide
from esgpfp.formats.parts import LABEL, part_label
from esgpfp.formats.table import summed_digest
from esgpfp.formats.text import TextFile
from esgpfp.organisms.inference import MIN_PROTEINS, SAMPLE_SIZE, even_sample
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.limits import MAX_CONTIG_LENGTH

# A part of a split job ends with a record whose description holds the whole job's sample, so that every part
# infers the organism that the whole would.
_WHOLE = "esgpfp-sample-of-the-whole="
_MAX_SAMPLE_BYTES = 4_000_000
# Its first record has the part's label and the digest of its own proteins, which shows if it was cut short.
_PART = "esgpfp-part="
_PART_MARK = re.compile(rf"{_PART}(?P<label>{LABEL}):(?P<digest>[0-9a-f]{{16}})")


class Queries:
    """All are checked at the start, so that a fault shows before any search. They then wait on disk."""

    def __init__(self, source: Any, genetic_code: int | None = None):
        is_file = isinstance(source, str | os.PathLike)
        self.name, self.gff = source if is_file else "queries", ""
        if not is_file:
            records = checked_records(_in_memory(source), self.name)
        elif is_nucleotide(file := TextFile(source, longest_line=MAX_CONTIG_LENGTH)):
            nucleotides = Nucleotides(file, genetic_code)
            records, self.gff = checked_records(nucleotides.proteins, source), nucleotides.gff
        else:
            records = read_fasta(file)
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._size = 0
        self._samples: set[str] = set()
        self._parts: list[tuple[str, str]] = []
        try:
            self.digest = summed_digest(map(self._keep, records))
            if not self._size:
                raise InputError("there is no sequence; give at least one", self.name)
            self.part = self._part_label()
        except BaseException:
            self._spool.close()
            raise

    def _keep(self, record: Record) -> int:
        description, marked, sample = record.description.partition(_WHOLE)
        self._samples.update([sample] if marked else [])
        if mark := _PART_MARK.search(description):
            self._parts.append((mark["label"], mark["digest"]))
            description = description.replace(mark[0], "")
        self._spool.write(f"{record.id} {record.sequence} {' '.join(description.split())}\n".encode())
        self._size += 1
        return _digest(record)

    def _part_label(self) -> str | None:
        """Parts that were joined again are a job of their own."""
        if len(self._parts) != 1:
            return None
        label, digest = self._parts[0]
        if digest != self.digest:
            remedy = f"copy it again, or if you changed it yourself, remove '{_PART}...' from its first line"
            raise InputError(f"is a part from `split` that was cut short or changed; {remedy}", self.name)
        return label

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Record]:
        self._spool.seek(0)
        for line in self._spool:
            name, sequence, description = line[:-1].decode().split(" ", 2)
            yield Record(name, sequence, None, description)

    @cached_property
    def sample(self) -> list[Record]:
        """The proteins from which the organism is inferred."""
        if len(self._samples) != 1:
            return even_sample(self, lambda query: (query.id, len(query.sequence)))
        try:
            packed = base64.b64decode(next(iter(self._samples)), validate=True)
            text = zlib.decompressobj().decompress(packed, _MAX_SAMPLE_BYTES)
            records = [Record(str(name), str(sequence)) for name, sequence in json.loads(text)[:SAMPLE_SIZE]]
        except (ValueError, TypeError, KeyError, zlib.error) as error:
            raise InputError(
                "its last description, from `split`, is damaged; split the proteins again", self.name
            ) from error
        return list(checked_records(records, self.name))

    def write_parts(self, folder: Path, parts: int, *, marked: bool) -> None:
        """If `marked`, each part has its label in the first description, and the whole's sample in the last."""
        sizes = [stop - start for start, stop in pairwise(round(n * len(self) / parts) for n in range(parts + 1))]
        digests, sample = map(_digest, self), ""
        own_digests = [summed_digest(islice(digests, size)) for size in sizes]
        if marked and len(self.sample) >= MIN_PROTEINS:
            packed = zlib.compress(json.dumps([record[:2] for record in self.sample]).encode())
            sample = f" {_WHOLE}{base64.b64encode(packed).decode()}"
        records = iter(self)
        for number, (size, digest) in enumerate(zip(sizes, own_digests, strict=True), 1):
            label = f" {_PART}{part_label(number, parts, self.digest)}:{digest}" * marked
            titled = (
                (_title(record) + label * (place == 1) + sample * (place == size), record.sequence)
                for place, record in enumerate(islice(records, size), 1)
            )
            write_fasta(folder / f"part_{number:04}.fasta", titled)

    def write_genes(self, folder: Path) -> None:
        (folder / "genes.gff3").write_text(self.gff, encoding="utf-8")
        write_fasta(folder / "proteins.faa", ((_title(record), record.sequence) for record in self))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()


def _digest(record: Record) -> int:
    return int.from_bytes(hashlib.blake2b(f"{record.id} {record.sequence}\n".encode(), digest_size=8).digest())


def _title(record: Record) -> str:
    return f"{record.id} {record.description}".strip()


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
        title = f"{name} {value.description.removeprefix(str(name))}" if isinstance(value, SeqRecord) else str(name)
        name, description, *_ = *title.removesuffix("<unknown description>").split(maxsplit=1), "", ""
        yield Record(name, "".join(str(sequence).split()), None, description)
