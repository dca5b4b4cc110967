"""Damaged files of each format that we parse give a result or one of our errors, and never a crash."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from esgpfp import api
from esgpfp.core.reference import Reference
from esgpfp.formats.annotation_rows import read_annotations
from esgpfp.formats.fasta import read_fasta
from esgpfp.formats.obo import read_ontology
from esgpfp.formats.text import TextFile
from helpers import TOY_TERMS, fasta_text, go, hits_text, obo_text, pairs_text, write
from test_build import ANNOTATIONS, SEQUENCES
from test_equations import FIRST, SECOND
from test_evaluate import NO_SCORES, SAVED_AS, TRUTH

PIECES = [
    b"",
    b"\n",
    b"\t",
    b" ",
    b",",
    b";",
    b'"',
    b"'",
    b"#",
    b"!",
    b">",
    b"-1",
    b"1e999",
    b"0",
    b"nan",
    b"\xff",
    b"GO:",
    b"\r",
    b"9" * 30,
    b"{}",
    b"END\n",
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 0, 1, 2, 10, 40, 10_000]), st.sampled_from(PIECES)),
    min_size=1,
    max_size=4,
)
HITS = hits_text(FIRST, SECOND, excluded={"Q": ["D"]})


def annotations(toy):
    read_annotations("input", Reference(toy).ontology)


def score(toy):
    api.score("input", reference=toy, output="out", summary="summary")


def score_with_fam(toy):
    api.score(write("hits", HITS), reference=toy, output="out", settings=api.ScoreSettings(fam="input"))


def export(toy):
    api.export("input", reference=toy, output="out", settings=api.ExportSettings(format="kaggle"))


def evaluate_with(option):
    def run(toy):
        files = write("p", SAVED_AS["commas"]), write("truth", pairs_text(TRUTH))
        api.evaluate(files[:1], truth=files[1], reference=toy, output="results", **{option: "input"})

    return run


READERS = {
    "fasta": (fasta_text(SEQUENCES), lambda _: list(read_fasta(TextFile("input")))),
    "obo": (obo_text(TOY_TERMS), lambda _: read_ontology("input")),
    **{
        name: (ANNOTATIONS[name], annotations)
        for name in ("gaf 2.2", "gpad 1.1", "spreadsheet", "semicolons", "uniprot flat file")
    },
    "hits": (HITS, score),
    "blast": (
        "# Iteration: 1\n# Query: Q\n" + "".join(f"Q\t{s}\t50\t80\t0\t0\t1\t80\t1\t80\t1e-5\t60\n" for s in "ABA"),
        score,
    ),
    "fam": (f"given\tterm\tprobability\n{go(3)}\t{go(4)}\t0.8\n", score_with_fam),
    "cafa": (SAVED_AS["cafa"], export),
    "scores": (SAVED_AS["spreadsheet"], export),
    "eggnog": (NO_SCORES["eggnog"], export),
    "validate cafa": (SAVED_AS["cafa"], lambda _: api.validate("input")),
    "validate kaggle": (SAVED_AS["kaggle with text"], lambda _: api.validate("input")),
    "ia": (f"{go(3)}\t1.5\n{go(4)}\t2\n", evaluate_with("ia")),
    "groups": ("X,a\nY,b\n", evaluate_with("groups")),
}


@pytest.mark.parametrize("name", READERS)
@settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "25")), suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(edits=EDITS)
def test_no_crash(toy, name, edits):
    text, read = READERS[name]
    content = text.encode()
    for where, removed, inserted in edits:
        place = int(where * len(content))
        content = content[:place] + inserted + content[place + removed :]
    Path("input").write_bytes(content)
    message = ""
    try:
        read(toy)
    except api.EsgpfpError as error:
        message = str(error)
    assert "\n" not in message
    assert not list(Path().glob(".esgpfp-partial-*"))


@pytest.mark.parametrize("weight", ["1e999", "1e300"])
def test_finding_a_weight_that_overflows(toy, weight):
    write("input", f"{go(3)}\t{weight}\n")
    with pytest.raises(api.InputError, match="line 1: the weight"):
        evaluate_with("ia")(toy)
