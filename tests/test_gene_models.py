"""Gene models as callers write them get our attributes, and lose nothing."""

import subprocess
from pathlib import Path

import pytest

from esgpfp import api
from helpers import fasta_text, go, sequence, table, write


def gff(features):
    """From lines of a type and its attributes."""
    rows = (line.strip().split(" ", 1) for line in features.strip().splitlines())
    return "".join(f"chr\tcaller\t{kind}\t1\t243\t.\t+\t{0 if kind == 'CDS' else '.'}\t{text}\n" for kind, text in rows)


# caller: the protein's id, its gene, the line that gets the attributes, and the features
MODELS = {
    "augustus": ("g1.t1", "g1", 1, "gene ID=g1 \n transcript ID=g1.t1;Parent=g1 \n CDS ID=g1.t1.cds;Parent=g1.t1"),
    "funannotate": (
        *("F_1-T1", "F_1", 1),
        "gene ID=F_1; \n mRNA ID=F_1-T1;Parent=F_1;product=hypothetical protein; \n CDS ID=F_1-T1.cds;Parent=F_1-T1;",
    ),
    "ensembl": (
        *("AAC1", "MG_1", 1),
        "gene ID=gene:MG_1 \n mRNA ID=transcript:T;Parent=gene:MG_1 \n CDS Parent=transcript:T;protein_id=AAC1",
    ),
    "refseq": ("WP_1.1", "gene-X_1", 1, "gene ID=gene-X_1 \n CDS ID=cds-WP_1.1;Parent=gene-X_1;protein_id=WP_1.1"),
    "prokka": ("P_00001", "P_00001", 0, "CDS ID=P_00001;locus_tag=P_00001"),
    "prodigal": ("chr_1", "1_1", 0, "CDS ID=1_1;partial=00;"),
    "braker gtf": ("g1.t1", "g1", 1, 'gene g1 \n transcript g1.t1 \n CDS transcript_id "g1.t1"; gene_id "g1";'),
    "ensembl gtf": ("ENSP01.2", "ENSG1", 0, 'CDS gene_id "ENSG1"; transcript_id "ENST1"; protein_id "ENSP01";'),
}


def validate(path):
    subprocess.run(["gt", "gff3validator", path], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("caller", "end"), [*((own, "\n") for own in MODELS), ("braker gtf", " \n"), ("augustus", " \n")]
)
def test_each_callers_models(cli, named, caller, end):
    protein, gene, line, rows = MODELS[caller]
    is_gtf = caller.endswith("gtf")
    before = "##gff-version 3\n" * (not is_gtf) + "# a comment\n" + gff(rows).replace("\n", end)
    cli("predict", write("q", fasta_text({protein: sequence("E"), "lost": sequence("C")})), "-r", named, "-o", "out")
    export = "export", "out", "-r", named, "-o", "new", "--format"
    assert "no feature for 1 protein: 'lost'" in cli(*export, "gff3", "--gff", write("models", before)).err
    old, new = (text.splitlines()[-1 - rows.count("\n") :] for text in (before, Path("new").read_text()))
    added = {"product": "guanylate kinase", "gene": "gmk", "ec_number": "2.7.4.8", "Ontology_term": go(5)}
    assert all((f'{tag} "{value}";' if is_gtf else f"{tag}={value}") in new[line] for tag, value in added.items())
    assert new[line].count("product") == 1
    assert [own.split("\t")[:8] for own in new] == [own.split("\t")[:8] for own in old]
    assert new[line + 1 :] == old[line + 1 :]
    if not is_gtf and end == "\n":  # the validator takes a space for part of an id
        validate("new")
    cli(*export, "topgo", "--genes", "models")
    assert Path("new").read_text() == f"{gene}\t{go(5)}\nlost\t{go(4)}\n"


def test_the_users_own_values_stay(cli, named):
    own = f"ID=p%3B1;product=my%2C name;gene=mine;Ontology_term={go(99)}"
    tail = "##FASTA\n>chr\n" + "A" * 243 + "\n"
    cli("predict", write("q", fasta_text({"p;1": sequence("E")})), "-r", named, "-o", "out")
    export = "export", "out", "-r", named, "-o", "new", "--format", "gff3"
    cli(*export, "--gff", write("models", "##gff-version 3\n" + gff(f"CDS {own}") + tail))
    assert Path("new").read_text() == "##gff-version 3\n" + gff(f"CDS {own},{go(5)};ec_number=2.7.4.8") + tail
    assert "names none of the proteins" in cli.fails(*export, "--gff", write("other", gff("CDS ID=x")))
    assert "give --gff" in cli.fails(*export, status=2)
    cli(*export, "--protein-features")
    assert "\tpolypeptide\t1\t80\t" in Path("new").read_text()
    validate("new")


def test_genes_from_ensembl_and_trinity_headers(cli, toy):
    titles = "ENSP1.1 pep gene:ENSG1.4 transcript:T1", "ENSP2.1 pep gene:ENSG1.4", "TRINITY_DN7_c0_g1_i2.p1", "plain"
    cli(
        "predict", write("q", fasta_text(dict(zip(titles, map(sequence, "CECC"), strict=True)))), "-r", toy, "-o", "out"
    )
    api.export("out", reference=toy, output="pairs", settings=api.ExportSettings(format="clusterprofiler"), genes="q")
    rows = table("pairs")
    assert list(rows) == ["term", "gene"]
    assert rows.query(f"term == '{go(4)}'")["gene"].tolist() == ["ENSG1.4", "TRINITY_DN7_c0_g1", "plain"]
