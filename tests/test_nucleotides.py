"""Coding sequences and contigs give their proteins' results. Other nucleotide input says what to run first."""

import random
import subprocess
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from esgpfp import api
from helpers import DATA, coding_sequence, contig, fasta_text, sample_proteins, sequence, table, write

PROTEINS = {name: "M" + sequence(name)[1:] for name in "ABCDE"}


def bases(length, seed=1):
    return "".join(random.Random(seed).choices("ACGT", k=length))


@pytest.mark.parametrize(("code", "given"), [(1, None), (4, None), (4, 4), (6, 6)])
def test_coding_sequences(toy, code, given):
    genes = {name: "GTG" + coding_sequence(protein, code)[3:].lower() for name, protein in PROTEINS.items()}
    searching = api.SearchSettings(genetic_code=given, levels=1)
    translated = api.predict(write("cds", fasta_text(genes)), reference=toy, searching=searching)
    assert_frame_equal(translated.hits, api.predict(PROTEINS, reference=toy).hits)


@pytest.mark.parametrize("code", [11, 4])
def test_a_prokaryotes_contigs(cli, toy, code):
    proteins = [*(own.replace("A", "W", 3) for own in sample_proteins(500)), PROTEINS["C"]]
    messages = cli("predict", write("genome", f">my;contig\n{contig(proteins, code)}\n"), "-r", toy, "-o", "out").err
    assert f"by genetic code {code}" in messages
    called = Path("out/proteins.faa").read_text().splitlines()[1::2]
    assert len({own[-30:] for own in called} & {own[-30:] for own in proteins}) > 0.9 * len(
        {own[-30:] for own in proteins}
    )
    cli("export", "out", "-r", toy, "--format", "gff3", "-o", "annotated.gff3")
    subprocess.run(["gt", "gff3validator", "annotated.gff3"], check=True, capture_output=True)
    (line,) = (line for line in Path("annotated.gff3").read_text().splitlines() if "Ontology_term" in line)
    assert f"ID=my%3Bcontig_{len(called)};" in line
    cli("predict", toy.parent / "seqs.fasta", "-r", toy, "-o", "out")
    assert not Path("out/genes.gff3").exists()


def test_a_users_proteins_are_never_replaced(cli, trained):
    Path("out").mkdir()
    mine = write("out/proteins.faa", fasta_text(PROTEINS))
    cli("predict", mine, "-r", trained, "-o", "out")
    assert "in the way" in cli.fails("predict", DATA / "contigs.fasta", "-r", trained, "-o", "out", status=2)
    assert Path(mine).read_text() == fasta_text(PROTEINS)
    assert table("out/summary.tsv")["protein"].tolist() == list(PROTEINS)


def test_transcripts_and_a_eukaryotes_genome_are_refused(cli, toy):
    genes = [coding_sequence(protein, 1) for protein in sample_proteins(200)]
    transcripts = {f"t{number}": bases(100 + number, number) + gene + bases(200) for number, gene in enumerate(genes)}
    chromosome = {"chr1": "".join(gene + bases(1500, number) for number, gene in enumerate(genes))}
    mixed = {"gene": genes[0] * 30, "protein": "MKVLEEQ"}
    for records, remedy in ((transcripts, "TransDecoder"), (chromosome, "BRAKER"), (mixed, "give one kind")):
        assert remedy in cli.fails("predict", write("q", fasta_text(records)), "-r", toy, "-o", "out")
    assert "not one of NCBI's" in cli.fails(
        "predict", write("q", f">g\n{genes[0]}\n"), "-r", toy, "-o", "out", "--genetic-code", 7, status=2
    )
