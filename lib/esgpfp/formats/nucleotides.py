"""Proteins from nucleotide FASTA: by translating coding sequences, or by calling a prokaryote's genes."""

import re
import warnings
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import numpy as np

from esgpfp import __version__
from esgpfp.formats.fasta import NOT_SEQUENCE, Record, check_id, raw_records
from esgpfp.formats.gff import escaped_seqid
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError, UsageError, examples
from esgpfp.runtime.limits import MAX_CONTIG_LENGTH, MAX_NUCLEOTIDES, MAX_SEQUENCE_LENGTH
from esgpfp.runtime.progress import count, log

STANDARD, BACTERIAL, MYCOPLASMA = 1, 11, 4
MIN_OPEN_SHARE = 0.8  # of coding sequences have no inner stop; the rest are pseudogenes
MIN_CONTIG = 10_000  # half of a genome's bases are in contigs this long, and few of a transcriptome's
MIN_TRAINING = 100_000
MAX_TRAINING = 5_000_000
MAX_GENOME = 20_000_000  # a longer input is a metagenome
# Genes cover this much of nearly any prokaryote's genome, and less of nearly any eukaryote's.
MIN_CODING_SHARE = 0.7
# TGA is read as tryptophan if genes then cover this much more, and under 80% before (CheckM's rule).
MYCOPLASMA_GAIN, USUAL_CODING_SHARE = 0.05, 0.8
CALLED = "called by esgpfp at"
EUKARYOTE_REMEDY = "for a eukaryote, predict its genes first (BRAKER, funannotate), and give the proteins"
_NOT_BASES = str.maketrans("U", "T", " \t-.0123456789")


def is_nucleotide(file: TextFile) -> bool:
    letters = "".join(line[:1000] for line in file.head if not line.lstrip().startswith((">", *NOT_SEQUENCE))).upper()
    letters = letters.translate(_NOT_BASES)
    return len(letters) >= 20 and len(re.sub("[ACGTN]", "", letters)) <= 0.02 * len(letters) and len(set(letters)) > 3


class Nucleotides:
    def __init__(self, file: TextFile, code: int | None):
        self.path, self.gff = file.path, ""
        self.records, total = [], 0
        first_lines: dict[str, int | None] = {}
        for record in raw_records(file, MAX_CONTIG_LENGTH):
            check_id(self.path, record, first_lines)
            record = record._replace(sequence=record.sequence.upper().translate(_NOT_BASES))
            total += len(record.sequence)
            if len(record.sequence) > MAX_CONTIG_LENGTH or total > MAX_NUCLEOTIDES:
                raise self._refusal(record, f"is too long for a prokaryote's genome; {EUKARYOTE_REMEDY}")
            if re.search("[^ACGTNRYKMSWBDHV]", record.sequence):
                raise self._refusal(record, "is not nucleotide sequence, as the first records are; give one kind")
            self.records.append(record)
        self.proteins = self._translated(code) or list(self._called(code, total))

    def _refusal(self, record: Record, problem: str) -> InputError:
        return InputError(f"{examples([record.id])} {problem}", self.path, record.line)

    def _translated(self, given: int | None) -> list[Record]:
        """Nothing, unless these are coding sequences."""
        sample = [own.sequence for own in self.records[:: max(1, len(self.records) // 500)] if len(own.sequence) >= 30]
        if max(map(len, sample), default=np.inf) > 200_000:
            return []
        for code in [given] if given else [STANDARD, MYCOPLASMA]:
            if np.mean(["*" not in _translation(own, code) for own in sample]) >= MIN_OPEN_SHARE:
                proteins = [own._replace(sequence=_translation(own.sequence, code)) for own in self.records]
                log.info(f"{self.path}: translated {count(len(proteins), 'coding sequence')} by genetic code {code}")
                if stopped := [own.id for own in proteins if "*" in own.sequence]:
                    log.info(f"  {len(stopped):,} have an inner stop, read as X, such as {examples(stopped)}")
                return proteins
        return []

    def _called(self, code: int | None, total: int) -> Iterator[Record]:
        if 2 * sum(len(own.sequence) for own in self.records if len(own.sequence) >= MIN_CONTIG) < total:
            problem = (
                "looks like nucleotide sequence, but neither coding sequences nor long contigs; translate it first"
            )
            tools = "with TransDecoder for transcripts or Prodigal for short contigs, or check --genetic-code"
            raise self._refusal(self.records[0], f"{problem}, {tools}")
        finder, share = self._finder(code or BACTERIAL, total)
        if code is None and share < USUAL_CODING_SHARE and MIN_TRAINING <= total <= MAX_GENOME:
            other, other_share = self._finder(MYCOPLASMA, total)
            finder, share = (other, other_share) if other_share > share + MYCOPLASMA_GAIN else (finder, share)
        if share < MIN_CODING_SHARE:
            problem = f"looks like nucleotide sequence, but prokaryotic genes would cover only {share:.0%} of it"
            raise InputError(f"{problem}; {EUKARYOTE_REMEDY}", self.path)
        lines, codes = ["##gff-version 3", f"# esgpfp {__version__} gene calls"], set()
        for contig in self.records:
            seqid = escaped_seqid(contig.id)
            lines += [f"##sequence-region {seqid} 1 {len(contig.sequence)}"] * bool(contig.sequence)
            for number, gene in enumerate(finder.find_genes(contig.sequence), 1):
                name, strand = f"{contig.id}_{number}", "+-"[gene.strand < 0]
                lines += _features(seqid, quote(name, safe=".:|"), gene, strand)
                codes.add(gene.translation_table)
                yield Record(
                    name, gene.translate(), contig.line, f"{CALLED} {contig.id}:{gene.begin}-{gene.end}({strand})"
                )
        self.gff = "\n".join([*lines, ""])
        used = " and ".join(map(str, sorted(codes)))
        log.info(
            f"{self.path}: called genes on {count(len(self.records), 'contig')} with pyrodigal, by genetic code {used}"
        )

    def _finder(self, code: int, total: int) -> tuple[Any, float]:
        """A gene finder, and the share of the first bases that its genes cover."""
        import pyrodigal

        if code not in pyrodigal.TRANSLATION_TABLES:
            raise UsageError(f"genes cannot be called by --genetic-code {code}; prokaryotes use 11, 4 or 25")
        starts = np.cumsum([0, *(len(own.sequence) for own in self.records)])
        sample = [
            own.sequence[: MAX_TRAINING - start]
            for own, start in zip(self.records, starts, strict=False)
            if start < MAX_TRAINING
        ]
        one_genome = MIN_TRAINING <= total <= MAX_GENOME or (code != BACTERIAL and total >= pyrodigal.MIN_SINGLE_GENOME)
        finder: Any = pyrodigal.GeneFinder(meta=not one_genome, mask=True)
        if one_genome:
            with warnings.catch_warnings(action="ignore"):  # of a short training sequence
                finder.train(*sample, translation_table=code)
        lengths = (gene.end - gene.begin + 1 for contig in sample for gene in finder.find_genes(contig))
        coding = sum(length for length in lengths if length <= 3 * MAX_SEQUENCE_LENGTH)  # longer is a repeat
        return finder, coding / max(1, sum(len(contig) - contig.count("N") for contig in sample))


def _features(seqid: str, name: str, gene: Any, strand: str) -> list[str]:
    place = f"{gene.begin}\t{gene.end}\t.\t{strand}"
    partial = ";partial=true" * (gene.partial_begin or gene.partial_end)
    return [
        f"{seqid}\tpyrodigal\tgene\t{place}\t.\tID={name}_gene;locus_tag={name}",
        f"{seqid}\tpyrodigal\tCDS\t{place}\t0\tID={name};Parent={name}_gene;transl_table={gene.translation_table}{partial}",
    ]


def _translation(bases: str, code: int) -> str:
    from Bio.Data.CodonTable import ambiguous_dna_by_id
    from Bio.Seq import translate

    if code not in ambiguous_dna_by_id:
        raise UsageError(f"--genetic-code {code} is not one of NCBI's; the standard code is 1")
    with warnings.catch_warnings(action="ignore"):  # of codes whose stops also stand for residues
        protein = translate(bases[: len(bases) // 3 * 3], code)
    # A whole gene starts with methionine, whichever start codon it has.
    starts = {*ambiguous_dna_by_id[code].start_codons, "GTG"}
    return ("M" + protein[1:] if protein.endswith("*") and bases[:3] in starts else protein).rstrip("*")
