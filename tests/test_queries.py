"""FASTA files as people have them."""

from pathlib import Path

import pytest

from esgpfp import api
from esgpfp.formats.fasta import read_fasta
from esgpfp.formats.text import TextFile
from esgpfp.runtime import limits
from helpers import fasta_text, scores, sequence, table, write

A = sequence("A")


@pytest.mark.parametrize(
    "saved",
    [
        f"\ufeff>x a title\r\n{A[:50]}\r\n{A[50:]}\r\n".encode(),
        f"\n\n> x\tprot\xe9ine\n\n{A.lower()}*\n\n".encode(),
        f">x # 204 # 629 # -1 # ID=1_1\r{A[:9]} {A[9:20]}--{A[20:]}.".encode(),
        f";a comment\n>x\n  1 {A[:60]}\n 61 {A[60:]}\n".encode(),
    ],
)
def test_layout_changes_nothing(saved):
    Path("q").write_bytes(saved)
    assert [record[:2] for record in read_fasta(TextFile("q"))] == [("x", A)]


def test_ids_come_back_unchanged_and_odd_records_stop_nothing(cli, toy):
    ids = ["sp|P12345|NAME_HUMAN", "gnl|Prokka|X_00001", "lcl|NC_1.3_prot_1", "ENSP0001.4", "NA", "007", "#1", "é,;<b>"]
    odd = {"empty": "", "peptide": "MKV", "unknown": "X" * 60, "rare": "UOBZJX" + A, "stop": A[:40] + "*" + A[40:]}
    messages = cli("predict", write("q", fasta_text(dict.fromkeys(ids, A) | odd)), "-r", toy, "-o", "out").err
    assert "not searching 3 records" in messages
    summary = table("out/summary.tsv")
    assert summary["protein"].tolist() == [*ids, *odd]
    assert summary["status"].tolist()[len(ids) - 1 :] == [
        "annotated",
        "empty sequence",
        *["too short to search"] * 2,
        *["annotated"] * 2,
    ]
    assert table("out/predictions.tsv")["protein"].unique().tolist() == [*ids, "rare", "stop"]


def test_a_formula_is_guarded_in_tables_and_read_back_as_it_was(cli, toy):
    cli("predict", write("q", fasta_text({"=1+1": A, "'quoted": A, '"x"': A})), "-r", toy, "-o", "out")
    assert table("out/summary.tsv")["protein"].tolist() == ["'=1+1", "'quoted", '\'"x"']
    cli("export", "out/predictions.tsv", "-r", toy, "-o", "topgo", "--format", "topgo")
    assert [line.split("\t")[0] for line in Path("topgo").read_text().splitlines()] == ["=1+1", "'quoted", '"x"']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f">x\n{A}\n>x again\n{A}\n", "line 3: duplicate id 'x', first on line 1; make the ids unique"),
        (f">p\n{A}\n>gene\n{'ATGGCTTAA' * 20}\n", "line 3: 'gene' looks like nucleotide sequence"),
        (">primer\nATGGCTTAACGATCGATCGGATCGA\n", "translate it first"),
        (f">chromosome\n{'ACGT' * 500_000}\n", "nucleotide"),
        (f">x\n{A * 800}\n", "over the limit of 60,000 residues"),
        (f">{'x' * 1001}\n{A}\n", "over 1,000 characters"),
        (f">x {'y' * 3 * limits.MAX_LINE_LENGTH}", "line 1: is over 4,000,000 characters"),
        (f">\n{A}\n", "has no id"),
        (f">x\n{A}?\n", "holds '?'"),
        (f"{A}\n", "records begin with '>'"),
        ("\n \n", "the file is empty"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(cli, toy, text, message):
    assert message in cli.fails("predict", write("q", text), "-r", toy, "-o", "out")
    assert [path.name for path in Path().iterdir()] == ["q"]


def test_a_protein_as_long_as_titin(toy):
    giant = sequence(1, 20_000) + sequence("C") + sequence(2, 15_200)
    api.predict(write("q", fasta_text({"Q": giant})), reference=toy, output="out")
    assert scores("out/predictions.tsv")[4] > 0.9
    assert table("out/hits.tsv").loc[0, ["subject", "query_start"]].tolist() == ["C", pytest.approx(20_001, abs=3)]
