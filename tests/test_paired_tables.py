"""Tables of a protein and its gene or group, other programs' hits, and BioMart's empty sequences."""

import numpy as np
import pytest

from esgpfp import api
from esgpfp.formats.two_columns import read_ia, values_for
from helpers import go, scores, table, write
from test_term_tables import tabs

PROTEINS = np.array(["A", "sp|B|X", "C"], object)
GENES = {
    "no header": tabs("A | g1", "B | g1", "C | g2"),
    "gene first": tabs("g1 | A", "g1 | B", "g2 | C", "g3 | D"),
    "BioMart": tabs(
        "Gene stable ID | Transcript stable ID | Protein stable ID", "g1 | t | A", "g1 | u | B", "g2 | v | C"
    ),
    "by transcript": tabs(
        "Transcript ID | Protein ID | Gene name | Gene ID", "A | p | x | g1", "B | q | y | g1", "C | r | z | g2"
    ),
    "UniProt": tabs("Entry | Reviewed | Gene Names", "A | reviewed | g1 old", "B | reviewed | g1", "C | reviewed | g2"),
    "other names": "Liste;\n;\nEiweiss;Gen\nA;g1\nB;g1\nC;g2\n",
    "pandas' index": ",orf,owner\n0,A,g1\n1,B,g1\n2,C,g2\n",
    "R's row names": '"protein" "gene"\n"1" "A" "g1"\n"2" "B" "g1"\n"3" "C" "g2"\n',
    "a missing value beside a real one": tabs("A | g1", "A | NA", "B | g1", "C | g2"),
}


@pytest.mark.parametrize("form", GENES)
def test_genes_are_found_in_any_column(form):
    assert values_for(PROTEINS, write("t", GENES[form]), "gene").tolist() == ["g1", "g1", "g2"]


@pytest.mark.parametrize("missing", ["", "NA", "#N/A", "-", ".", '"NA"', "nan"])
def test_a_missing_gene_joins_no_proteins(cli, toy, missing):
    write("p", tabs(*(f"{name} | {go(3)} | 0.5" for name in "ABC")))
    genes = write("genes", tabs("protein | gene", "A | g1", f"B | {missing}", f"C | {missing}"))
    messages = cli(
        "export", "p", "-r", toy, "--genes", genes, "--format", "pairs", "--confidence", "any", "-o", "out"
    ).err
    assert table("out")["gene"].unique().tolist() == ["g1", "B", "C"]
    assert "gives no gene for 2 proteins" in messages


def test_genes_that_are_named_after_one_of_their_proteins():
    assert values_for(PROTEINS[:1], write("t", tabs("A | A", "B | A", "C | A")), "gene").tolist() == ["A"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tabs("Entry | Reviewed", "A | reviewed", "C | reviewed"), "which column gives the gene"),
        (tabs("protein | gene", "p1 | A", "p2 | C"), "names none of the proteins: it has 'p1', 'p2'"),
    ],
)
def test_a_header_is_not_overruled(text, message):
    with pytest.raises(api.InputError, match=message):
        values_for(PROTEINS, write("t", text), "gene")


def test_several_other_columns_need_a_name():
    text = tabs("A | x | g1", "B | x | g1", "C | x | g2")
    with pytest.raises(api.InputError, match=r"which column gives the gene; give --columns t:gene=N.* 3 'g1'"):
        values_for(PROTEINS, write("t", text), "gene")
    assert values_for(PROTEINS, api.Columns("t", gene=3), "gene").tolist() == ["g1", "g1", "g2"]


def test_information_accretion_by_its_header(toy):
    ontology = api.Reference(toy).ontology
    weights = read_ia(write("ia", tabs("count | IA | term", f"7 | 1.5 | {go(3)}", f"9 | NA | {go(4)}")), ontology)
    assert (weights[ontology.find([go(3)])[0]], weights.sum()) == (1.5, 1.5)


def hit(query="Q", subject="C", ending="1e-30 | 120"):
    return f"{query} | {subject} | 90.0 | 80 | 8 | 0 | 1 | 80 | 1 | 80 | {ending}"


@pytest.fixture
def top(cli, toy):
    return "score", "t", "-r", toy, "--method", "top", "-o", "out", "--summary", "summary"


@pytest.mark.parametrize("subject", ["sp|C.1|X_Y", "C.12", "UniRef90_C", "gi|7|sp|C.2|X_Y", "ref|C.1|"])
def test_subjects_as_databases_name_them(cli, top, subject):
    write("t", tabs(hit(subject=subject)))
    cli(*top)
    assert list(scores("out")) == [4]


@pytest.mark.parametrize(
    ("ending", "problem"),
    [
        ("80 | 80 | 1e-30 | 120", "column 11 cannot be the evalue, since it holds 80"),
        ("80 | 41 | 1e-30 | 120", "column 11 cannot be the evalue"),
        ("120 | 1e-30", "column 11 cannot be the evalue"),
        ("520 | 0.0", "column 11 cannot be the evalue"),
        ("0.98 | 1e-30 | 120", "column 12 cannot be the bitscore"),
    ],
)
def test_columns_that_make_no_sense_are_refused(cli, top, ending, problem):
    write("t", tabs(hit(ending=ending)))
    assert f"t, line 1: {problem}" in cli.fails(*top)


def test_hits_with_columns_named_by_the_user_or_by_a_header(cli, top):
    row = hit(ending="80 | 80 | 1e-30 | 120")
    titles = "#qseqid sseqid pident length mismatch gapopen qstart qend sstart send qlen slen evalue bitscore"
    for text, options in (
        (tabs(row), ("--columns", "t:evalue=13,bitscore=14")),
        (tabs(titles.replace(" ", "\t"), row), ()),
        (hit().replace(" | ", ","), ()),
    ):
        write("t", text)
        cli(*top, *options)
        assert table("summary")[["best_hit", "evalue"]].to_numpy().tolist() == [["C", 1e-30]]


def test_diamonds_rows_for_queries_with_no_hit(cli, top):
    # DIAMOND 2.1.3 also writes such a row before a query's real hits.
    lost, found, last = (" | ".join([name, "*", *["-1"] * 10]) for name in ("lost", "found", "last"))
    write("t", tabs(lost, found, hit("found"), last))
    cli(*top)
    statuses = table("summary").set_index("protein")["status"].to_dict()
    assert statuses == {"lost": "no hit", "found": "annotated", "last": "no hit"}


def test_biomarts_sequence_unavailable_is_empty(toy):
    results = api.predict(write("q", ">tx1\nSequence unavailable\n"), reference=toy)
    assert results.summary[["status", "length"]].to_numpy().tolist() == [["empty sequence", 0]]
