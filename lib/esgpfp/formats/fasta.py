"""Protein FASTA, as gene callers, databases and people write it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from esgpfp.core.names import Naming
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.limits import MAX_ID_LENGTH, MAX_LINE_LENGTH, MAX_SEQUENCE_LENGTH
from esgpfp.settings import FilePath

# Layout, alignment gaps, and the position numbers of a sequence pasted from GenPept.
_NOT_RESIDUES = str.maketrans("", "", " \t\N{NO-BREAK SPACE}-.0123456789")
_WANTED = "protein FASTA, whose records begin with '>'"
# Comments, and what BioMart writes for a transcript with no protein.
NOT_SEQUENCE = (";", "#", "Sequence unavailable")
_NUCLEOTIDES = b"ACGTUN"
# Real proteins can be this long and still hold little but Ala, Cys, Gly and Thr, though hardly ever.
_SHORTEST_NUCLEOTIDE = 50


class Record(NamedTuple):
    id: str
    sequence: str
    line: int | None = None
    description: str = ""


def read_fasta(file: TextFile) -> Iterator[Record]:
    return checked_records(raw_records(file, MAX_SEQUENCE_LENGTH), file.path)


def checked_records(records: Iterable[Record], path: FilePath) -> Iterator[Record]:
    """Records with their ids unchanged and their sequences in capitals, without gaps or a final stop."""
    first_lines: dict[str, int | None] = {}
    residues = nucleotides = 0
    for record in records:
        check_id(path, record, first_lines)
        sequence = clean_sequence(record, path)
        like_dna = len(sequence) - len(sequence.encode().translate(None, _NUCLEOTIDES))
        if len(sequence) >= _SHORTEST_NUCLEOTIDE and like_dna == len(sequence) and len(set(sequence)) > 3:
            raise _nucleotide_error(path, record)
        residues, nucleotides = residues + len(sequence), nucleotides + like_dna
        yield record._replace(sequence=sequence)
    if residues >= 20 and nucleotides > 0.95 * residues:
        raise _nucleotide_error(path, record)


def raw_records(file: TextFile, longest: int) -> Iterator[Record]:
    """A record far past the longest allowed is refused without reading all of it."""
    record, size = None, 0
    parts: list[str] = []
    for number, line in file.numbered():
        line = line.strip().removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}")
        if line.startswith(">"):
            if record is not None:
                yield record._replace(sequence="".join(parts))
            name, description, *_ = *line[1:].split(maxsplit=1), "", ""
            record, size, parts = Record(name, "", number, description), 0, []
        elif line and not line.startswith(NOT_SEQUENCE):
            if record is None:
                raise file.wrong_kind(_WANTED)
            parts.append(line)
            size += len(line)
            if size > 2 * longest + 500_000:  # with room for gaps and layout
                raise _length_error(file.path, record._replace(sequence=line))
    if record is None:
        raise file.wrong_kind(_WANTED)
    yield record._replace(sequence="".join(parts))


def check_id(path: FilePath, record: Record, first_lines: dict[str, int | None]) -> None:
    if not record.id:
        problem = "the record has no id; put a name after '>'"
    elif len(record.id) > MAX_ID_LENGTH:
        problem = f"the id is over {MAX_ID_LENGTH:,} characters long; shorten it"
    elif len(record.description) > MAX_LINE_LENGTH:
        problem = f"is over {MAX_LINE_LENGTH:,} characters long; check the line breaks"
    elif "\N{REPLACEMENT CHARACTER}" in record.id or not record.id.isprintable():
        problem = f"the id {examples([record.id])} is not printable UTF-8; save the file as UTF-8, or rename it"
    elif record.id in first_lines:
        first = f", first on line {first_lines[record.id]}" if record.line else ""
        problem = f"duplicate id {examples([record.id])}{first}; make the ids unique (an id ends at the first space)"
    else:
        first_lines[record.id] = record.line
        return
    raise InputError(problem, path, record.line)


def clean_sequence(record: Record, path: FilePath) -> str:
    sequence = record.sequence
    if not (sequence.isascii() and sequence.encode().isalpha()):
        # A stop inside a sequence, as in a pseudogene, keeps its place as an unknown residue.
        sequence = sequence.translate(_NOT_RESIDUES).rstrip("*").replace("*", "X")
        if stranger := re.search("[^A-Za-z]", sequence):
            message = f"the sequence of {examples([record.id])} holds {stranger[0]!r}, which is no amino acid"
            raise InputError(f"{message}; remove it", path, record.line)
    if len(sequence) > MAX_SEQUENCE_LENGTH:
        raise _length_error(path, record)
    return sequence.upper()


def _length_error(path: FilePath, record: Record) -> InputError:
    if not record.sequence[:1000].upper().encode().translate(None, _NUCLEOTIDES):
        message = f"{examples([record.id])} looks like nucleotide sequence, and a long one"
        return InputError(
            f"{message}; predict its genes first (BRAKER, funannotate), and give the proteins", path, record.line
        )
    message = f"{examples([record.id])} is over the limit of {MAX_SEQUENCE_LENGTH:,} residues; split or remove it"
    return InputError(message, path, record.line)


def _nucleotide_error(path: FilePath, record: Record) -> InputError:
    message = f"{examples([record.id])} looks like nucleotide sequence, not protein"
    return InputError(f"{message}; translate it first, with Prodigal or TransDecoder, say", path, record.line)


def write_fasta(path: Path, records: Iterable[tuple[object, str]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f">{name}\n{sequence}\n" for name, sequence in records)


def header_naming(record: Record) -> tuple[Naming, int]:
    """The names and taxon in a UniProt-style header: `Name OS=Organism OX=9606 GN=gene`. Others give none."""
    name, *rest = re.split(r"(?:^| )(OS|OX|GN|EC|PE|SV)=", record.description)
    tags = dict(zip(rest[::2], rest[1::2], strict=True))
    if not tags and not record.id.startswith(("sp|", "tr|")):
        return Naming(), 0
    taxon = int(tags["OX"]) if re.fullmatch("[0-9]{1,9}", tags.get("OX", "")) else 0
    return Naming(name, *(tags.get(tag, "") for tag in ("GN", "OS", "EC"))), taxon


def uniprot_style(naming: Naming) -> str:
    organism = naming.organism or "unidentified" * (bool(naming.name) and not naming.gene)  # a name needs some tag
    tags = zip(("OS", "GN", "EC"), (organism, naming.gene, naming.ec), strict=True)
    return " ".join([naming.name, *(f"{tag}={value}" for tag, value in tags if value)]).strip()
