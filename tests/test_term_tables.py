"""A table of proteins and terms is read right, whoever wrote it, or is refused with its columns shown."""

import logging
import re
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from esgpfp import api
from esgpfp.formats import text as text_module
from esgpfp.formats.annotation_rows import read_annotation_rows, read_annotations
from esgpfp.formats.score_rows import read_score_rows
from esgpfp.formats.text import TextFile
from helpers import TOY_ANNOTATIONS, gaf_row, go, metrics, pairs_text, run_example, table, world_files, write

SCORED = {("X", go(3)): 0.9, ("X", go(14)): 0.25, ("Y", go(5)): 0.5}
UNSCORED = dict.fromkeys(SCORED, 1.0)
K, S, B = go(3), go(14), go(5)
CHECKSUM = "0a" * 16


def tabs(*lines):
    """Rows written with ` | ` for a tab."""
    return "".join(f"{line}\n".replace(" | ", "\t") for line in lines)


def predicted(text, proteins=None, **roles):
    path = api.Columns(write("t", text), **roles) if roles else write("t", text)
    rows = pd.concat(read_score_rows(TextFile(path), proteins and pa.array(proteins)))
    rows = rows[(rows["term"] != "") & (rows["protein"] != "")]
    return rows.groupby(["protein", "term"])["score"].max().to_dict()


def each(form):
    return [form.format(p=protein, t=term, s=score, n=int(term[3:])) for (protein, term), score in SCORED.items()]


WITH_SCORES = {
    "another name for the score": tabs("protein_id | go_id | pred_score", *each("{p} | {t} | {s}")),
    "any order": tabs("Probability | GO term | Rank | Query", *each("{s} | {t} | 2 | {p}")),
    "score before term": tabs(*each("{p} | {s} | {t}")),
    "term first": tabs(*each("{t} | {p} | {s}")),
    "name before score": tabs(*each("{p} | {t} | a name | {s}")),
    "aspect and evidence": tabs(*each("{p} | MF | {t} | IEA | {s}")),
    "bars": "\n".join(each("{p}|{t}|{s}")),
    "spaces with a header": "protein term score\n" + "\n".join(each("{p}   {t} {s}")),
    "pandas' index": ",protein,term,score\n" + "".join(f"{n},{row}\n" for n, row in enumerate(each("{p},{t},{s}"))),
    "R's row names": tabs("protein | term | score", *(f"{n} | {row}" for n, row in enumerate(each("{p} | {t} | {s}")))),
    "a title with an id": tabs(f"Terms under {go(1)}", "", "protein | term | score", *each("{p} | {t} | {s}")),
    "names under term": tabs("protein | term | accession | score", *each("{p} | a name | {t} | {s}")),
    "a protein with none": tabs("Z | NA | NA", *each("{p} | {t} | {s}"), "W | - | "),
    "joined files": tabs("protein | term | score", *each("{p} | {t} | {s}")) * 2,
    "scores in brackets": tabs("protein | terms", f"X | a [{K}] (0.9); b [{S}] (0.25)", f"Y | 1,3-c [{B}] (0.5)"),
    "scores after colons": tabs(f"X | {K}:0.9,{S}:2.5e-1", f"Y | {B}:0.5"),
    "DeepGOPlus": tabs(f"X | {K}|0.900 | {S}|0.250", "Z", f"Y | {B}|0.500"),
    "DeepGOPlus with names": tabs(f"X | {K}|2 iron binding|0.900 | {S}|a|0.250", f"Y | {B}|1,3-c|0.500"),
    "DeepGOPlus by rows": tabs(*each("{p} | {t} | a name | 0.75 | {s:.3f}")),
    "PANNZER2": tabs(
        "qpid | ontology | goid | desc | ARGOT_score | ARGOT_PPV | ARGOT_rank",
        *each("{p} | MF | {n:07} | a | 7.5 | {s} | 1"),
    ),
    "PANNZER2 through a spreadsheet": "qpid;goid;RM3_PPV;ARGOT_PPV\n" + "\n".join(each("{p};{n};0.1;{s}")),
    "PANNZER2 in full": tabs(
        "qpid | type | score | PPV | id | desc",
        "X | original_DE | n.d. | n.d. | n.d. | a kinase",
        "X | DE | 1.2 | 0.6 | 1 | Kinase",
        *each("{p} | MF_ARGOT | 7.5 | {s} | {n:07} | a"),
        f"X | EC_ARGOT | 7.5 | 0.99 | EC:2.7.1.1 | {K}",
    ),
    "Kaggle with text": tabs(f"X | Text | 0.7 | A kinase [{B}].", *each("{p} | {t} | {s}")),
    "Kaggle with text last": tabs(*each("{p} | {t} | {s}"), f"X | Text | 0.7 | {B} is wrong."),
}
WITHOUT_SCORES = {
    "a term a cell": tabs(f"Y | {B}", "Z", f"X | {K} | {S}"),
    "a term a cell under one title": tabs("gene | GO", f"Y | {B}", f"X | {K} | {S}"),
    "a term a cell with commas": f"Y,{B},\nX,{K},{S}\n",
    "a term a cell with spaces": f"Y {B}\nX {K} {S}\n",
    "numbered columns": tabs("id | GO1 | GO2", f"Y | . | {B}", f"X | {K} | {S}"),
    "a column an aspect": tabs("Locus | MF | BP | CC", f"Y | {B} | NA | #N/A", f"X | {K} | {S} | -"),
    "unknown names": tabs("Sequenz | Begriffe", f"Y | {B}", f"X | {K}; {S}"),
    "a name before the protein's": tabs("orf | term | name", *each("{p} | {t} | a name")),
    "lengths": tabs("gene | length | GO ids", *each("{p} | 120 | {t}")),
    "underscores": tabs(*each("{p} | GO_{n:07}")),
    "Blast2GO": tabs(f"X | {K} | subunit 2", f"X | {S}", "X | EC:2.7.1.1", f"Y | {B} | not {K}"),
    "Blast2GO's table": tabs(
        "Tags | SeqName | Description | Length | #Hits | e-Value | sim mean | #GO | GO IDs | InterPro GO IDs",
        f"[A] | X | a | 99 | 20 | 1e-9 | 0.95 | 1 | F:{K} | P:{S}",
        f"[A] | Y | ---NA--- | 99 | 20 | 1e-9 | 0.95 | 1 | F:{B} | no GO terms",
    ),
    "InterProScan": tabs(
        *each(f"{{p}} | {CHECKSUM} | 99 | Pfam | PF1 | a | 1 | 9 | 0.5 | T | 01-01-2020 | IPR1 | a | {{t}}(InterPro)"),
        f"Z | {CHECKSUM} | 99 | Coils | Coil | a | 1 | 9 | - | T | 01-01-2020",
    ),
    "eggNOG-mapper 1": tabs(
        "#query_name | seed_eggNOG_ortholog | seed_ortholog_evalue | seed_ortholog_score | GO_terms",
        *each("{p} | 1.a | 1e-9 | 0.5 | {t}"),
    ),
    "Trinotate": tabs(
        "#gene_id | transcript_id | prot_id | gene_ontology_BLASTX | gene_ontology_Pfam",
        f"g | i1 | X | {K}^molecular_function^a`{S}^biological_process^b | .",
        f"g | i2 | Y | . | {B}^molecular_function^c",
        "g | i3 | . | . | .",
    ),
    "UniProt": tabs("Entry | Annotation | Gene Ontology IDs", f"X | 5.0 | {K}; {S}", f"Y | 1.0 | {B}", "Z | 1.0 | "),
    "BioMart": "Gene stable ID,Protein stable ID,GO term name,GO term accession\n"
    + "\n".join(each('g,{p},"a, b",{t}')),
    "QuickGO": tabs(
        "GENE PRODUCT DB | GENE PRODUCT ID | SYMBOL | GO TERM | ECO ID | WITH/FROM | TAXON ID | DATE",
        *each("UniProtKB | {p} | a | {t} | ECO:0000305 | GO:0000022 | 9606 | 20200101"),
    ),
}


@pytest.mark.parametrize("form", WITH_SCORES)
def test_scores_are_found_and_are_no_truth(form):
    assert predicted(WITH_SCORES[form]) == SCORED
    with pytest.raises(api.InputError, match=r"has the score '0\.9', as predictions do"):
        list(read_annotation_rows(TextFile("t")))


@pytest.mark.parametrize("form", WITHOUT_SCORES)
def test_every_term_is_found(form, toy):
    assert predicted(WITHOUT_SCORES[form]) == UNSCORED
    truth = read_annotations("t", api.Reference(toy).ontology)
    assert (truth.proteins.to_pylist(), truth.terms.nnz) == (["X", "Y"], 3)


AMBIGUOUS = {
    "two numbers": (tabs(*each("{p} | {t} | 0.1 | {s}")), "which numbers are the scores", {"score": 4}),
    "two scores": (
        tabs("id | go | raw_score | prob", *each("{p} | {t} | 0.1 | {s}")),
        "which numbers",
        {"score": "prob"},
    ),
    "a P-value": (tabs("protein | term | p", *each("{p} | {t} | {s}")), "column 'p' may be scores", {"score": "p"}),
    "no known name": (tabs("a | b | c", *each("{p} | {t} | {s}")), "column 'c' may be scores", {"score": "c"}),
    "two ids": (tabs(*each("db | {p} | {t} | {s}")), "which column names the protein", {"protein": 2}),
    "two terms": (tabs(*each("{p} | {t} | {s} | GO:0000022")), "more than one column holds", {"term": 2}),
    "guess and answer": (
        tabs("id | guess | answer | score", *each("{p} | {t} | GO:0000022 | {s}")),
        "which columns hold the terms",
        {"term": "guess"},
    ),
    "percentages": (
        tabs("id | go | score | mine", *each("{p} | {t} | 57 | {s}")),
        "between 0 and 1",
        {"score": "mine"},
    ),
}


@pytest.mark.parametrize("form", AMBIGUOUS)
def test_an_ambiguous_table_is_refused_until_its_columns_are_named(form):
    text, message, roles = AMBIGUOUS[form]
    with pytest.raises(api.InputError, match=f"{message}.*--columns t:{next(iter(roles))}=N"):
        predicted(text)
    assert predicted(text, **roles) == SCORED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tabs("protein | term | score"), "has no row with a GO id"),
        (tabs("protein | term", "X | -"), "has no row with a GO id"),
        (tabs("protein | term | votes", f"X | {K} | 57"), "column 'votes' may be scores"),
        (tabs("protein | terms | scores", f"X | {K},{S} | 1.0,0.3"), "column 'scores' may be scores"),
        (tabs(f"protein | {K} | {S}", "X | 0.4 | 0.3"), "has GO ids as the names of its columns"),
        (tabs(f"{K} | a name | X | Y"), "which column names the protein"),
        (tabs(f"X | {K} | IC | {S}"), "more than one column holds GO ids"),
        (tabs(f"X | {K}|0.9 | {S}"), "line 1: some terms have a score"),
        (f"protein,term,score\nX,{K},0,9\n", "line 2: the row has more cells than the header"),
        (tabs(f"X | {K} | 0.9", f"Y | {K} | NA"), "line 2: the score 'NA' is not a number"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(api.InputError, match=message):
        predicted(text)


@pytest.mark.parametrize(
    ("early", "late", "outcome"),
    [
        (f"X | {K}", f"Y | {B} | {S}", {("X", K): 1, ("Y", B): 1, ("Y", S): 1}),
        (f"X | {K}", f"Y | {B} | 0.02", "line 501: the numbers in column 3 may be scores"),
        (f"X | {K}", f"Y | {B}|0.02", "line 501: some terms have a score"),
        (f"X | {K}", f"Y | {B} | NOT", "line 501: NOT stands in a column that is not read"),
        (f"X | {K}", f"{B} | Y", "line 501: a GO id stands where the protein should"),
        (f"X | {K}", f"Y,{B}", "line 501: a GO id stands where the protein should"),
        (f"X | {K} | 0.5", f"Y | {B} | 0.5 | {S} | 0.4", "line 501: more than one column holds GO ids"),
    ],
)
def test_the_first_rows_do_not_decide_for_the_last(monkeypatch, early, late, outcome):
    monkeypatch.setattr(text_module, "BLOCK_CHARACTERS", 1000)
    if isinstance(outcome, dict):
        assert predicted(tabs(*[early] * 500, late)) == outcome
    else:
        with pytest.raises(api.InputError, match=outcome):
            predicted(tabs(*[early] * 500, late))


def test_no_row_of_a_long_ragged_table_is_taken_for_its_header():
    rows = [f"P{number} | {K}" + f" | {S}" * (number > 0) for number in range(1000)]
    assert len(predicted(tabs(*rows))) == 1999


def test_proteins_may_be_named_like_aspects_or_codes():
    assert [predicted(tabs(f"{name} | {K}")) for name in ("C", "IC", "7")] == [
        {(own, K): 1} for own in ("C", "IC", "7")
    ]


def test_the_column_of_ids_is_the_one_that_the_other_files_use():
    text = tabs("#gene_id | transcript_id | prot_id | gene_ontology_Pfam", f"g | i | p | {K}")
    assert [predicted(text, [name]) for name in "gip"] == [{(name, K): 1} for name in "gip"]
    assert predicted(tabs(f"UniProtKB | X | {K}"), ["X"]) == {("X", K): 1}


def test_what_is_not_used_is_counted(caplog):
    caplog.set_level("INFO", "esgpfp")
    header = "protein | term | parents | score | evalue"
    assert predicted(tabs(f"# from {S}", header, f"X | {K} | {go(2)},{go(1)} | 0.5 | 1e-9")) == {("X", K): 0.5}
    assert "not using 2 GO ids in column 'parents'" in caplog.text
    predicted(tabs("protein | term | note | note", f"X | {K} | {S} | {B}"))
    assert "not using 2 GO ids in column 'note'" in caplog.text
    assert "not using 1 GO id in comments or titles" in caplog.text
    assert "not using the numbers in column 'evalue'" in caplog.text


CELLS = ["ID", "ID", "ID", "ID,ID", "a [ID]; b [ID]", "see ID", "ID|0.5", "", "NA", ".", "a name", "0.5", "7", "IDA"]
TITLES = ["protein", "term", "GO ids", "score", "evidence", "name", "other", "MF", ""]


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    top=st.sampled_from(["", "", "# about ID\n", "Terms under ID\n", "!gaf-like\n"]),
    header=st.none() | st.lists(st.sampled_from(TITLES), min_size=1, max_size=4),
    rows=st.lists(
        st.tuples(st.sampled_from(["X", "X", "Y", "", "#Z", "ID"]), st.lists(st.sampled_from(CELLS), max_size=4)),
        min_size=1,
        max_size=6,
    ),
    delimiter=st.sampled_from("\t\t,; "),
    block=st.sampled_from([40, 10_000]),
)
def test_every_go_id_is_used_or_counted_or_the_file_refused(caplog, monkeypatch, top, header, rows, delimiter, block):
    lines = ([["protein", *header]] if header else []) + [[protein, *cells] for protein, cells in rows]
    numbers = iter(range(1, 1000))
    text = re.sub("ID(?!A)", lambda _: go(next(numbers)), top + "\n".join(map(delimiter.join, lines)))
    monkeypatch.setattr(text_module, "BLOCK_CHARACTERS", block)
    caplog.set_level(logging.INFO, "esgpfp")
    caplog.clear()
    try:
        used = pd.concat(read_score_rows(TextFile(write("t", text))))["term"]
    except api.InputError:
        return
    counted = sum(map(int, re.findall(r"not using (\d+) GO id", caplog.text)))
    assert used[used != ""].is_unique
    assert (used != "").sum() + counted == text.count("GO:")


def test_build_keeps_every_annotation_of_a_table_with_a_term_a_cell(cli, toy, tmp_path):
    files = world_files(tmp_path / "in")
    write(
        files["annotations"], "".join("\t".join([name, *map(go, own)]) + "\n" for name, own in TOY_ANNOTATIONS.items())
    )
    cli(
        "build",
        *(word for name, path in files.items() for word in (f"--{name}", path)),
        "--engine",
        "hmmer",
        "-o",
        "ref",
    )
    assert api.Reference("ref").digest == api.Reference(toy).digest


def test_the_option_is_offered_with_the_columns_and_works_as_offered(cli, toy):
    write("my, own.tsv", tabs("orf | guess | answer | p", f"X | {K} | {B} | 0.5"))
    command = "evaluate", "my, own.tsv", "--truth", "my, own.tsv", "-r", toy, "-o", "out"
    error = cli.fails(*command)
    assert "--columns 'my, own.tsv:term=N,term=N'" in error
    assert "1 'orf', 2 'guess', 3 'answer', 4 'p'" in error
    write("truth.tsv", tabs(f"db | X | {K} | 0.3"))
    command = "evaluate", "my, own.tsv", "--truth", "truth.tsv", "-r", toy, "-o", "out", "--columns"
    cli(*command, "my, own.tsv:term=guess,term=3,score=p", "--columns", "./truth.tsv:protein=2,score=none")
    assert metrics(table("out/summary.tsv"))["MFO", "fmax"] == pytest.approx(0.8)  # binding is the one wrong of three
    for text, message in {
        "other.tsv:term=2": "not a table of this command",
        "term=2": "must be like FILE:",
        "truth.tsv:colour=2": "not 'colour'",
        "truth.tsv:term=9": "has no column '9'",
    }.items():
        assert message in cli.fails(*command, text, status=2)


def test_the_example_of_columns(monkeypatch):
    Path("test-data").symlink_to(Path(__file__).parent.parent / "test-data")
    run_example(api.Columns)


def truth_of(toy, text, evidence="all"):
    ontology = api.Reference(toy).ontology
    truth = read_annotations(write("truth", text), ontology, evidence=evidence)
    return truth.proteins.to_pylist(), truth.taxon.tolist()


def test_evidence_comes_from_the_whole_eco_mapping(toy, caplog):
    caplog.set_level("INFO", "esgpfp")
    # IEA twice, IDA, ISS, and a class that no mapping has.
    classes = {"A": 249, "B": 7826, "C": 5589, "D": 250, "E": 9999999}
    rows = (
        f"UniProtKB:{name} |  | RO:1 | {K} | PMID:1 | ECO:{own:07} |  |  | 2026-01-01 | X"
        for name, own in classes.items()
    )
    text = "!gpad-version: 2.0\n" + tabs(*rows)
    assert truth_of(toy, text, "experimental")[0] == ["C"]
    assert truth_of(toy, text, "no-iea")[0] == ["C", "D"]
    assert "left out 1 with an ECO class whose GO code is not known, such as 'ECO:9999999'" in caplog.text
    biomart = tabs("Protein stable ID | GO term accession | GO term evidence code", f"A | {K} | IEA", f"B | {K} | IDA")
    assert truth_of(toy, biomart, "experimental")[0] == ["B"]


def test_blanks_and_qualifiers_in_a_gaf_file(toy, caplog):
    caplog.set_level("INFO", "esgpfp")
    rows = gaf_row("A", 3, qualifier="contributes_to") + gaf_row("", 3) + gaf_row("B", 3, qualifier="NOT|enables")
    rows += gaf_row("C", 3).replace("taxon:9606", "NCBITaxon:")
    assert truth_of(toy, rows) == (["A", "C"], [9606, 0])
    assert "left out 1 with no protein" in caplog.text
    assert truth_of(toy, tabs(f"A | {K} | IDA | #N/A", f"B | {K} | . | 562")) == (["A", "B"], [0, 562])


def test_a_truth_with_a_bare_root_is_pointed_out(cli, toy):
    truth = write("truth", pairs_text({"X": [3], "Y": [1]}))
    messages = cli("evaluate", truth, "--truth", truth, "-r", toy, "-o", "out").err
    assert "only a root term in an aspect for 1 protein, such as 'Y'" in messages


def test_a_bad_byte_is_refused_with_its_line(monkeypatch):
    monkeypatch.setattr(text_module, "BLOCK_CHARACTERS", 100)
    Path("t").write_bytes(tabs(*[f"é | {K}"] * 70).encode() + tabs(f"gèn | {K}").encode("cp1252"))
    with pytest.raises(api.InputError, match=r"t, line 71: is not UTF-8 text \(it has the byte 0xE8\); save it as"):
        list(read_score_rows(TextFile("t")))
