"""Each engine, run for real."""

import shutil
import subprocess
from pathlib import Path

import pytest

from esgpfp import api
from esgpfp.search import mmseqs, repeats
from helpers import ENGINES, TOY_ANNOTATIONS, build_world, fasta_text, mutated, scores, sequence, table, write

KINASE, HYDROLASE = sequence("kinase", 200), sequence("hydrolase", 150)
# A and its twin D are near the query. B is further, and E shares only a second domain with B.
SEQUENCES = {
    "A": mutated(KINASE, 0.1, 1),
    "B": mutated(KINASE, 0.25, 2) + sequence("domain", 120),
    "C": HYDROLASE,
    "D": mutated(KINASE, 0.1, 1),
    "E": mutated(sequence("domain", 120), 0.1, 3),
}
QUERIES = {"Q": KINASE, "H": mutated(HYDROLASE, 0.2, 4), "Q2": KINASE, "none": "W" * 30, "D": SEQUENCES["D"]}
ESG = api.ScoreSettings(method="esg")  # the one method that uses every level


def build(folder, engine, annotations=TOY_ANNOTATIONS, **options):
    settings = api.BuildSettings(engine=engine, train=False, **options)
    return build_world(folder, annotations=annotations, sequences=SEQUENCES, settings=settings)


@pytest.fixture(scope="module", params=list(ENGINES))
def searched(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("with space")
    reference = build(folder, request.param)
    api.predict(write(folder / "q.fasta", fasta_text(QUERIES)), reference=reference, output=folder / "out", scoring=ESG)
    return request.param, folder


def test_hits_and_predictions(searched):
    _, folder = searched
    hits = table(folder / "out/hits.tsv")
    first = hits.query("level == 1 and query == 'Q'")
    assert first["subject"].tolist()[:3] == ["A", "D", "B"]
    assert first["evalue"].is_monotonic_increasing
    best = first.iloc[0]
    identity = sum(map(str.__eq__, KINASE, SEQUENCES["A"], strict=False)) / 200
    assert (best["identity"], best["query_end"]) == (pytest.approx(identity, abs=0.02), pytest.approx(200, abs=3))
    assert (best["query_length"], best["subject_length"]) == (200, 200)
    assert hits.query("query == 'D'")["identical"].iloc[0] == "A D"
    assert "E" in hits.query("level == 2 and query == 'B'")["subject"].tolist()
    assert not hits.duplicated(["level", "query", "subject"]).any()
    predictions = folder / "out/predictions.tsv"
    assert scores(predictions)[3] > 0.8 > 0.2 > scores(predictions)[23] > 0
    assert scores(predictions) == scores(predictions, "Q2")
    assert table(folder / "out/summary.tsv")["status"].tolist()[3].startswith("no ")


def test_results_depend_on_neither_batch_nor_threads(searched, monkeypatch):
    engine, folder = searched
    monkeypatch.setattr(ENGINES[engine], "batch_size", 2)
    api.predict(
        folder / "q.fasta", reference=folder / "ref", output="out", scoring=ESG, resources=api.Resources(threads=1)
    )
    for name in ("hits.tsv", "predictions.tsv", "summary.tsv"):
        assert Path("out", name).read_bytes() == (folder / "out" / name).read_bytes()


def test_stored_neighbors_give_what_a_second_search_gives(searched):
    _, folder = searched
    api.rebuild(folder / "ref", output="stored", settings=api.BuildSettings(neighbors=True, train=False))
    api.predict(folder / "q.fasta", reference="stored", output="out", scoring=ESG)
    assert set(table("out/hits.tsv")["level"]) == {1}
    assert Path("out/predictions.tsv").read_bytes() == (folder / "out/predictions.tsv").read_bytes()


@pytest.mark.parametrize("neighbors", [False, True])
def test_an_excluded_entry_counts_at_no_level(cli, tmp_path, neighbors):
    # By its id this query is B, and by its sequence it is A and D.
    queries = write("q.fasta", fasta_text({"sp|B|NAME": SEQUENCES["A"], "B2": SEQUENCES["B"]}))
    found = []
    for number, changed in enumerate(({}, {"B": [4, 22]})):
        reference = build(tmp_path / str(number), "hmmer", TOY_ANNOTATIONS | changed, neighbors=neighbors)
        cli("predict", queries, "-r", reference, "-o", "out", "--exclude-self", "--levels", 3, "--method", "esg")
        cli("search", queries, "-r", reference, "-o", "hits.tsv", "--exclude-self", "--levels", 3)
        cli("score", "hits.tsv", "-r", reference, "-o", "scored.tsv", "--method", "esg")
        assert Path("scored.tsv").read_bytes() == Path("out/predictions.tsv").read_bytes()
        found.append(scores("scored.tsv", "B2"))
    assert found[0] == found[1] != {}
    assert table("hits.tsv")["excluded"][0] == "A B D"


def test_each_distinct_sequence_is_searched_once(tmp_path, monkeypatch):
    reference, seen, search = build(tmp_path, "hmmer"), [], ENGINES["hmmer"].search
    monkeypatch.setattr(ENGINES["hmmer"], "batch_size", 2)
    monkeypatch.setattr(
        ENGINES["hmmer"], "search", lambda self, own, *rest: seen.extend(own) or search(self, own, *rest)
    )
    queries = write("q.fasta", fasta_text({"1": KINASE, "2": KINASE, "3": "W" * 30, "4": KINASE}))
    api.search(queries, reference=reference, output="hits.tsv", settings=api.SearchSettings(levels=4))
    assert sorted(seen) == sorted([KINASE, "W" * 30, SEQUENCES["A"], SEQUENCES["B"], SEQUENCES["E"]])
    assert table("hits.tsv").groupby("level")["query"].unique().map(sorted).to_dict()[3] == ["E"]


def test_a_batch_with_nothing_to_search_can_be_repeated(searched, monkeypatch):
    engine, folder = searched
    monkeypatch.setattr(ENGINES[engine], "batch_size", 2)
    queries = write("q.fasta", fasta_text({"1": "MK", "2": "", "3": "MK", "Q": KINASE}))
    api.predict(queries, reference=folder / "ref", output="out", scoring=ESG)
    assert scores("out/predictions.tsv") == scores(folder / "out/predictions.tsv")


def test_repeats_that_do_not_fit_in_memory_are_searched_again(searched, monkeypatch):
    engine, folder = searched
    seen, search = [], ENGINES[engine].search
    monkeypatch.setattr(ENGINES[engine], "batch_size", 2)
    monkeypatch.setattr(
        ENGINES[engine], "search", lambda self, own, *rest: seen.extend(own) or search(self, own, *rest)
    )
    monkeypatch.setattr(repeats, "MAX_HELD_ROWS", 1)
    api.search(folder / "q.fasta", reference=folder / "ref", output="hits.tsv")
    assert seen.count(KINASE) == 2
    assert Path("hits.tsv").read_bytes() == (folder / "out/hits.tsv").read_bytes()


def test_experimental_hits_are_kept_past_the_limit_and_esg_ignores_them(tmp_path):
    files = {"sequences": write("s", fasta_text(SEQUENCES)), "ontology": build(tmp_path, "hmmer").parent / "go.obo"}
    rows = "A\tGO:0000003\tIEA\nD\tGO:0000003\tIEA\nB\tGO:0000004\tIDA\n"
    api.build(**files, annotations=write("a", rows), output="coded", settings=api.BuildSettings(train=False))
    searching = api.SearchSettings(levels=1, max_hits=1, hits_per_level=1)
    api.predict(
        write("q", fasta_text({"Q": KINASE})), reference="coded", output="out", scoring=ESG, searching=searching
    )
    assert table("out/hits.tsv")[["subject", "index"]].to_numpy().tolist() == [["A", "all"], ["B", "experimental"]]
    assert scores("out/predictions.tsv") == {3: 1}


def test_a_stored_mmseqs_index_can_be_moved_and_has_a_memory_need(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(mmseqs, "MIN_INDEXED_RESIDUES", 0)
    moved = shutil.move(build(tmp_path, "mmseqs"), "moved")
    assert Path(moved, "index/targets.idx").stat().st_size > 10**8
    command = "predict", write("q", fasta_text({"Q": KINASE})), "-r", moved, "-o", "out"
    cli(*command)
    assert scores("out/predictions.tsv")[3] > 0.8
    monkeypatch.setenv("GALAXY_MEMORY_MB", "700")
    assert "raise --memory from 700" in cli.fails(*command, status=2)
    assert "raise --memory from 700" in cli.fails("build", "--from", moved, "-o", "again", status=2)
    assert Path(moved, "index/targets.idx").stat().st_size == pytest.approx(
        mmseqs.Mmseqs(api.Resources()).index_bytes(1000), rel=0.05
    )
    shutil.rmtree(moved)


PROGRAMS = {
    "blastp": ["blastp", "-query", "q", "-db", "db", "-outfmt", "6", "-out", "table"],
    "blastp with its own columns": [
        "blastp",
        "-query",
        "q",
        "-db",
        "db",
        "-out",
        "table",
        "-outfmt",
        "7 evalue sseqid qseqid bitscore pident length qstart qend",
    ],
    "psiblast 6": ["psiblast", "-query", "q", "-db", "db", "-outfmt", "6", "-num_iterations", "3", "-out", "table"],
    "psiblast 7": ["psiblast", "-query", "q", "-db", "db", "-outfmt", "7", "-num_iterations", "3", "-out", "table"],
    "diamond": ["diamond", "blastp", "-q", "q", "-d", "seqs.fasta", "-o", "table"],
    "mmseqs": ["mmseqs", "easy-search", "q", "seqs.fasta", "table", "tmp", "-k", "5", "--format-mode", "4"],
}


def run_program(name):
    write("q", fasta_text(QUERIES))
    subprocess.run(
        ["makeblastdb", "-in", "seqs.fasta", "-dbtype", "prot", "-out", "db"], check=True, capture_output=True
    )
    subprocess.run(PROGRAMS[name], check=True, capture_output=True)


@pytest.mark.parametrize("program", PROGRAMS)
def test_other_programs_tables(cli, tmp_path, program):
    reference = build(tmp_path, "hmmer")
    run_program(program)
    cli("score", "table", "-r", reference, "-o", "out.tsv", "--method", "top", "--queries", "q", "--summary", "s.tsv")
    assert scores("out.tsv", "H") == {4: 1}
    summary = table("s.tsv").set_index("protein")
    assert summary.index.tolist() == list(QUERIES)
    assert summary.loc["H", "identity"] == pytest.approx(0.8, abs=0.06)
    assert "ESG uses one level" in cli("score", "table", "-r", reference, "-o", "out.tsv", "--method", "esg").err
    assert scores("out.tsv")[3] > 0.8
    cli("score", "table", "-r", reference, "-o", "consensus.tsv")
    assert scores("consensus.tsv")[3] > 0.8


def test_psiblast_rounds_are_told_apart_without_markers(cli, tmp_path):
    reference = build(tmp_path, "hmmer")
    for form in "67":
        run_program(f"psiblast {form}")
        cli("score", "table", "-r", reference, "-o", f"{form}.tsv")
    assert Path("table").read_text().count("# Iteration") > len(QUERIES)
    assert Path("6.tsv").read_bytes() == Path("7.tsv").read_bytes()


def test_only_the_last_round_and_the_best_alignment_count(cli, toy):
    rows = [("C", 1e-30), ("A", 1e-9), ("E", 2), ("C", 1e-20), ("C", 0.5), ("B", 1e-3)]
    text = "".join(f"Q\t{subject}\t50.0\t80\t0\t0\t1\t80\t1\t80\t{evalue}\t60\n" for subject, evalue in rows)
    cli("score", write("t", text + "\nSearch has CONVERGED!\n"), "-r", toy, "-o", "out.tsv", "--method", "esg")
    assert scores("out.tsv") == pytest.approx({4: 23 / 29, 3: 6 / 29, 5: 6 / 29}, abs=1e-4)
    assert "no subject is in the reference" in cli.fails(
        "score", write("t", text.replace("Q\t", "Q\tx")), "-r", toy, "-o", "o"
    )
