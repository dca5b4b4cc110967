import re
from itertools import combinations
from pathlib import Path

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from pypdf import PdfReader
from pytest import approx

from esgpfp import api
from helpers import DATA, TOY_TERMS, build_world, fasta_text, go, scores, sequence, write
from test_equations import FIRST, SECOND, fam_file

STORED = DATA / "stored"


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def rows_of(text):
    header, *rows = (re.split(r"\s{2,}", line) for line in text[text.index("\nprotein ") + 1 :].splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_esgs_contributions_add_up_and_mark_the_fam(cli, toy, score_toy):
    output = score_toy(FIRST, SECOND, method="esg", fam=fam_file({(14, 22): 0.8}))
    text = cli(
        "explain", "Q", "Nucleus", "--hits", "hits.tsv", "-r", toy, "--predictions", output, "--fam", "fam.tsv"
    ).out
    rows = [(row["protein"], row["level"], float(row["contribution"]), row["how"]) for row in rows_of(text)]
    assert rows == [
        ("A", "1", approx(0.45 * 0.8), f"through the FAM, from {go(14)}"),
        ("D", "2+", 0.15, "has the term"),
    ]
    assert scores(output)[22] == 0.51
    assert "give that file as --fam" in cli.fails(
        "explain", "Q", go(22), "--hits", "hits.tsv", "-r", toy, "--predictions", output
    )


def test_pfps_contributions_add_up(cli, toy, score_toy):
    output = score_toy(FIRST, method="pfp", fam=fam_file({(3, 5): 0.2}))
    command = "explain", "Q", go(5), "--hits", "hits.tsv", "-r", toy
    rows = rows_of(cli(*command, "--method", "pfp", "--fam", "fam.tsv").out)
    assert [(row["protein"], float(row["raw"]), "FAM" in row["how"]) for row in rows] == [
        ("B", 5, False),
        ("A", 2.2, True),
        ("B", 1, True),
    ]
    assert sum(float(row["contribution"]) for row in rows) == approx(scores(output)[5], abs=1e-4)
    assert "has no query 'Z'" in cli.fails("explain", "Z", *command[2:])
    assert "gives it no score" in cli("explain", "Q", "wall", *command[3:]).out


def test_another_programs_hits_are_explained_with_their_queries(cli, toy):
    rows = (f"Q\t{subject}\t50\t80\t0\t0\t1\t80\t1\t80\t1e-9\t{bits}\n" for subject, bits in (("A", 60), ("C", 20)))
    given = "-r", toy, "--queries", write("q", fasta_text({"Q": sequence(1, 200), "lost": sequence(2)}))
    cli("score", write("table", "".join(rows)), *given, "-o", "out.tsv", "--method", "vote")
    command = "kinase", "--hits", "table", "--predictions", "out.tsv", *given
    assert "Score 0.7500 by vote" in cli("explain", "Q", *command).out
    assert "gives it no score" in cli("explain", "lost", *command).out


def test_explain_gives_the_blends_score(trained):
    protein, term, score = next(
        line for line in (STORED / "predictions.tsv").read_text().splitlines() if "\thomolog" in line and "\t0." in line
    ).split("\t")[:3]
    text = api.explain(
        protein, term, hits=STORED / "hits.tsv", reference=trained, predictions=STORED / "predictions.tsv"
    )
    assert f"Score {score} by blend" in text
    assert "vote of all significant hits" in text


def test_explain_takes_a_term_as_the_summary_shows_it(trained):
    shown = api.read_results(STORED).predictions.query("name == 'urease activity'").iloc[0]
    text = api.explain(shown["protein"], f"{shown['name']} [{shown['term']}] (0.99)", STORED, reference=trained)
    assert text.startswith("Q63RL5: GO:0009039 urease activity")


def test_explain_starts_with_the_first_proteins_best_terms(cli, toy):
    cli("predict", write("q", fasta_text({"first": sequence("D"), "lost": "W" * 30})), "-r", toy, "-o", "out")
    text = api.explain("", "", "out", reference=toy)
    assert re.findall(r"(?m)^first: (GO:\d+)", text) == [go(3), go(14), go(22)]
    assert "has no term in the summary" in api.explain("lost", "", "out", reference=toy)


def test_ids_may_have_commas_between_or_inside_them(cli, toy):
    cli("predict", write("q", fasta_text({name: sequence("A") for name in ("a", "b", "a,b")})), "-r", toy, "-o", "out")
    command = "report", "out", "-r", toy, "-o", "r.pdf", "--protein"
    cli(*command, "a,b")
    one = pages("r.pdf")[2:]
    assert all("a,b" in page for page in one)
    cli(*command, "b,a,")
    assert len(pages("r.pdf")[2:]) == 2 * len(one)
    assert "has no query 'c'" in cli.fails(*command, "a,c")


@pytest.fixture
def layout_faults(monkeypatch):
    """Texts that leave the page or touch another, found as each page is saved."""
    faults, save = [], PdfPages.savefig

    def checked(self, figure):
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        labels = [label for axes in figure.axes if axes.axison for label in axes.get_yticklabels()]
        texts = [*figure.texts, *labels, *(text for axes in figure.axes for text in axes.texts)]
        boxes = [(text.get_text(), text.get_window_extent(canvas.get_renderer())) for text in texts if text.get_text()]
        faults.extend(text for text, box in boxes if not all(figure.bbox.contains(*corner) for corner in box.corners()))
        faults.extend(
            (a, b) for (a, first), (b, second) in combinations(boxes, 2) if first.padded(-1).overlaps(second.padded(-1))
        )
        save(self, figure)

    monkeypatch.setattr(PdfPages, "savefig", checked)
    return faults


def test_a_report_on_real_proteins(cli, trained, layout_faults):
    protein = (DATA / "queries.fasta").read_text().split()[0][1:]
    command = "report", STORED / "predictions.tsv", "--hits", STORED / "hits.tsv", "-r", trained, "--protein", protein
    cli(*command, "-o", "report.pdf")
    text = pages("report.pdf")
    assert len(text) == 5
    assert "6 of 6 proteins (100%) have a confident term" in text[0]
    assert "GO terms were predicted with esgpfp" in text[0]
    assert "goslim_generic" in text[1]
    assert all(page.startswith(protein) or protein in page for page in text[2:])
    assert layout_faults == []
    cli(*command, "-o", "again.pdf")
    assert Path("again.pdf").read_bytes() == Path("report.pdf").read_bytes()
    assert "it has: goslim_generic" in cli.fails(*command, "-o", "x.pdf", "--slim", "goslim_none")


def test_odd_text_stays_text_and_long_text_fits(cli, tmp_path, layout_faults):
    terms = TOY_TERMS | {3: ("F", "$x^2$ <b> =1+1", [2]), 14: ("P", "WWWWW very long name " * 30, [12, 13])}
    reference = build_world(tmp_path, terms)
    queries = {r"$\frac{$": sequence("A"), "<b>=1+1": "W" * 30, "M" * 900: sequence("D"), "蛋白": ""}
    cli("predict", write("q", fasta_text(queries)), "-r", reference, "-o", "out")
    slim = write("slim.txt", f"{go(3)}\n{go(14)}\n")
    cli("report", "out/predictions.tsv", "--hits", "out/hits.tsv", "-r", reference, "-o", "r.pdf", "--slim", slim)
    text = pages("r.pdf")
    assert "No hit: 1 protein" in text[0]
    assert "<b>=1+1" in text[0]
    assert "$x^2$ <b> =1+1" in text[1]
    assert r"$\frac{$" in text[2]
    assert layout_faults == []
