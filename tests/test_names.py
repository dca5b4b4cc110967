"""Products, gene symbols and EC numbers: read from each kind of source, voted on, and cleaned."""

from pathlib import Path

import pytest

from esgpfp import api
from esgpfp.naming.products import family_name, product_of
from helpers import QUICK, gaf_row, hits_text, ontology_with_xrefs, pairs_text, sequence, table, write


def summary_for(reference, *hits):
    write("hits.tsv", hits_text({"Q": [(subject, 1e-30, bits, identity) for subject, bits, identity in hits]}))
    return api.score("hits.tsv", reference=reference).summary.iloc[0]


@pytest.mark.parametrize(
    ("hits", "product", "gene", "ec"),
    [
        ([("A", 200, 0.8), ("B", 100, 0.5)], "adenylate kinase 2", "adk2", "2.7.1.-,2.7.4.3"),
        ([("A", 200, 0.6), ("B", 199, 0.6)], "adenylate kinase", "", "2.7.1.-,2.7.4.3"),
        ([("A", 80, 0.25)], "adenylate kinase family protein", "", "2.7.1.-"),
        ([("E", 200, 0.6), ("A", 199, 0.6)], "guanylate kinase family protein", "", "2.7.4.-"),
        ([("C", 200, 0.9)], "putative hydrolase", "", "3.1.1.1"),
        ([("D", 200, 0.9)], "hypothetical protein", "", ""),
        ([("D", 400, 0.9), ("E", 100, 0.3)], "hypothetical protein", "", ""),
        ([], "hypothetical protein", "", ""),
    ],
)
def test_a_name_is_no_more_specific_than_the_hits_support(named, hits, product, gene, ec):
    assert summary_for(named, *hits)[["product", "gene", "ec"]].tolist() == [product, gene, ec]


@pytest.mark.parametrize(
    ("name", "product"),
    [
        ("Actin, cytoplasmic 1", "actin"),
        ("ATP synthase subunit beta, mitochondrial", "ATP synthase subunit beta"),
        ("Methionine--tRNA ligase, chloroplastic/mitochondrial", "methionine--tRNA ligase"),
        ("Probable serine/threonine-protein kinase At1g01540", "putative serine/threonine-protein kinase"),
        ("Uncharacterized transporter C1002.16c", "putative transporter"),
        ("Cell division cycle protein 48 homolog", "cell division cycle protein 48"),
        ("Glycogen phosphorylase, liver form", "glycogen phosphorylase"),
        ("DNA repair protein RecN (Fragment)", "DNA repair protein RecN"),
        ("Holliday junction resolvase RuvX", "Holliday junction resolvase RuvX"),
        ("Histone H3.2", "histone H3.2"),
        ("Cytochrome P450 3A4", "cytochrome P450 3A4"),
        ("50S ribosomal protein L7/L12", "50S ribosomal protein L7/L12"),
        ("UPF0246 protein YaaA", None),
        ("Protein MJ0226", None),
        ("Uncharacterized membrane protein YuaF", None),
    ],
)
def test_cleaning(name, product):
    found = product_of(name)
    assert (found and found.name) == product


def test_a_general_name_drops_the_whole_mark_of_a_paralog():
    assert product_of("S-adenosylmethionine synthase isoform type-2").general == "S-adenosylmethionine synthase"


def test_what_tells_subunits_apart_stays_in_a_family_name():
    names = "Histone H3", "30S ribosomal protein S4", "Sorting nexin-4", "Protein RecA"
    assert [family_name(product_of(name).general) for name in names] == [
        *("histone H3 family protein", "30S ribosomal protein S4 family protein"),
        *("sorting nexin family protein", "RecA family protein"),
    ]


@pytest.mark.parametrize("source", ["fasta", "gaf"])
def test_names_come_from_fasta_headers_and_gaf(source):
    title = " Guanylate kinase OS=Homo sapiens OX=9606 GN=GUK1 PE=1 SV=2" if source == "fasta" else " some text"
    rows = gaf_row("E", 5).replace("SYM", "GUK1").replace("\tname\t", "\tGuanylate kinase\t")
    files = {"sequences": write("s", f">E{title}\n{sequence('E')}\n"), "ontology": write("o", ontology_with_xrefs())}
    api.build(
        **files,
        annotations=write("a", rows if source == "gaf" else pairs_text({"E": [5]})),
        output="ref",
        settings=QUICK,
    )
    shown = summary_for("ref", ("E", 200, 0.9))[["product", "gene", "best_hit_name", "best_hit_organism"]]
    assert shown.tolist() == ["guanylate kinase", "GUK1", "Guanylate kinase", "Homo sapiens"]


def test_hits_and_queries_are_shown_with_their_names(cli, named):
    cli("predict", write("q", f">Q =my\tfavourite\n{sequence('E')}\n"), "-r", named, "-o", "out")
    assert Path("out/summary.tsv").read_text().startswith("protein\tstatus\tconfidence\tproduct\tgene\tec\t")
    assert table("out/summary.tsv")["description"].tolist() == ["'=my favourite"]
    text = cli("explain", "out", "Q", "binding", "-r", named).out
    assert "Product: guanylate kinase (gmk)" in text
    assert text.splitlines()[-1].endswith("Guanylate kinase  Escherichia coli")


def test_a_reference_with_no_names_says_how_to_get_them(cli, trained):
    messages = cli("predict", write("q", f">Q\n{sequence(1)}\n"), "-r", trained, "-o", "out").err
    assert "has no names" in messages
    assert table("out/summary.tsv")[["product", "gene", "ec", "best_hit_name"]].isna().all(axis=None)


def test_reactions(cli, named):
    cli("predict", write("q", f">c\n{sequence('C')}\n>a\n{sequence('A')}\n"), "-r", named, "-o", "out")
    cli("export", "out", "-r", named, "--format", "reactions", "-o", "reactions.tsv")
    assert table("reactions.tsv").fillna("")[["gene", "database", "id", "name"]].to_numpy().tolist() == [
        ["a", "EC", "2.7.1.-", "kinase"],
        ["a", "EC", "2.7.4.3", ""],
        ["c", "EC", "3.1.1.1", "hydrolase"],
        ["c", "MetaCyc", "A-RXN", "hydrolase"],
        ["c", "RHEA", "21164", "hydrolase"],
    ]
