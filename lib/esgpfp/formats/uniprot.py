"""UniProt flat files (.dat or .txt), read by Biopython: sequences, GO terms, lineages and names."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow.compute as pc

from esgpfp.core.names import Naming
from esgpfp.formats.fasta import Record, clean_sequence
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError

# Comments, references and features are most of the file; Biopython is spared them.
_NEEDED = r"^((ID|AC|DE|GN|OS|OC|OX|SQ|  )   |DR   GO;|//)"


class Entry(NamedTuple):
    record: Record
    terms: list[tuple[str, str]]  # term and evidence code
    taxon: int
    lineage: list[str]  # from the domain down to the organism
    naming: Naming


def is_uniprot(file: TextFile) -> bool:
    return file.first_line.startswith("ID   ")


def read_uniprot(file: TextFile) -> Iterator[Entry]:
    entry: list[str] = []
    start = 0
    for lines in file:
        needed = lines.where(pc.match_substring_regex(lines.text, _NEEDED))
        for number, line in zip(needed.numbers.tolist(), needed.text.to_pylist(), strict=True):
            start = start if entry else number
            entry.append(line)
            if line.startswith("//"):
                yield _parse(file, entry, start)
                entry = []
    if entry:
        raise InputError("the last entry has no closing '//'; download the file again", file.path, start)


def _parse(file: TextFile, lines: list[str], start: int) -> Entry:
    from Bio import SwissProt

    try:
        entry = SwissProt.read(io.StringIO("\n".join(lines) + "\n"))
        record = Record(entry.accessions[0], entry.sequence, start)
        terms = [(link[1], link[3].partition(":")[0] if len(link) > 3 else "") for link in entry.cross_references]
        taxon = int(entry.taxonomy_id[0]) if entry.taxonomy_id else 0
    except (ValueError, IndexError, AssertionError, AttributeError, TypeError) as error:
        message = "this is not a valid UniProt entry; download the file again"
        raise InputError(message, file.path, start) from error
    organism = entry.organism.rstrip(".")
    record = record._replace(sequence=clean_sequence(record, file.path))
    name = re.search(r"(?:Rec|Sub)Name: Full=(.*?)(?: \{[^}]*\})?;(?: |$)", entry.description)
    genes = (re.sub(r" ?\{.*", "", own["Name"]) for own in entry.gene_name if "Name" in own)
    numbers = ",".join(dict.fromkeys(re.findall(r"EC=(\d[\d.n-]+)", entry.description)))
    naming = Naming(name[1] if name else "", next(genes, ""), organism.partition(" (")[0], numbers)
    return Entry(record, terms, taxon if 0 <= taxon < 2**31 else 0, [*entry.organism_classification, organism], naming)
