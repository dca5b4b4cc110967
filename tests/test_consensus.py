"""The default method: its vote by hand, what its training may not see, and what people read."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from esgpfp import api
from esgpfp.core.hits import HitList
from esgpfp.learning.new_genomes import draw_genomes
from esgpfp.organisms.clades import Clades
from esgpfp.search.levels import Searcher
from helpers import DATA, SAMPLE, TOY_TERMS, build_world, go, hits_text, metrics, scores, table, write

GENERA = 30


@pytest.fixture(scope="module")
def placed(tmp_path_factory):
    """The sample, dealt at random to made-up genera of two species each. Its first terms count as experimental."""
    folder, rows = tmp_path_factory.mktemp("placed"), pd.read_csv(SAMPLE["annotations"], sep="\t")
    taxon = {protein: 100 + random.Random(protein).randrange(2 * GENERA) for protein in rows["protein"]}
    evidence = np.where(rows["protein"].duplicated(), "IEA", "IDA")
    rows.assign(evidence=evidence, taxon=rows["protein"].map(taxon)).to_csv(folder / "a.tsv", sep="\t", index=False)
    nodes = {2: (2, "domain", "Bacteria")} | {100 + n: (2, "species", f"Genus{n // 2} s{n}") for n in range(2 * GENERA)}
    write(folder / "nodes.dmp", "".join(f"{key}\t|\t{own[0]}\t|\t{own[1]}\t|\n" for key, own in nodes.items()))
    write(
        folder / "names.dmp", "".join(f"{key}\t|\t{own[2]}\t|\t\t|\tscientific name\t|\n" for key, own in nodes.items())
    )
    settings = api.BuildSettings(engine="mmseqs", train_size=600)
    api.build(
        **SAMPLE | {"annotations": folder / "a.tsv"},
        taxonomy=folder,
        output=folder.with_name("placed-ref"),
        settings=settings,
    )
    return folder.with_name("placed-ref")


def test_the_vote_by_hand(score_toy):
    # The weights are 1 and (50 / 100)^4 = 1/16. A chance hit has none, and C has no process to vote with.
    found = scores(score_toy({"Q": [("A", 1e-30, 100, 0.9), ("C", 1e-9, 50, 0.4), ("E", 0.5, 49, 0.3)]}))
    expected = {1: 1, 2: 1, 3: 16 / 17, 4: 1 / 17, 11: 1, 12: 1, 13: 1, 14: 1}
    assert found == approx({term: round(0.99 * share, 2) for term, share in expected.items()})
    assert scores(score_toy({"Q": [("C", 1e-9, 50, 0.25)]}))[4] == 0.85


def test_training_sees_nothing_of_a_proteins_own_genus(placed):
    reference = api.Reference(placed)
    sample = draw_genomes(Searcher(reference, api.Resources()), 300, np.random.default_rng(1))
    genus, clades = reference.annotations.taxon // 2, reference.once(Clades)
    examples = sample.examples
    assert len({genus[example.proteins[0]] for example in examples}) == GENERA
    for example in examples:
        (own,) = set(genus[example.proteins])
        assert len(example.hits.rows) and own not in genus[example.hits.rows["subject"]]
        counted = example.organism.annotations_under(np.ones(len(clades.taxa), bool))
        others = reference.annotations.terms[np.flatnonzero(genus != own)]
        assert counted.tolist() == (others.sum(axis=0) @ reference.ontology.ancestors.astype(int)).tolist()


def test_with_no_taxa_training_loses_the_closest_hits(trained):
    reference = api.Reference(trained)
    searcher = Searcher(reference, api.Resources())
    example = draw_genomes(searcher, 200, np.random.default_rng(1)).examples[0]
    whole = searcher.search_entries(example.proteins, api.SearchSettings(exclude_self=True), HitList.SHORT).rows
    kept = example.hits.rows
    assert len(kept) < len(whole)
    assert (kept["identity"] < 0.35).sum() == (whole["identity"] < 0.35).sum()


def test_the_trained_default(cli, placed):
    card = json.loads((placed / "consensus/card.json").read_text())
    assert np.mean(list(card["fmax"]["consensus"].values())) > np.mean(list(card["fmax"]["naive"].values())) + 0.3
    assert "Report card of consensus" in cli("info", "-r", placed).out
    cli("predict", DATA / "queries.fasta", "-r", placed, "-o", "out")
    results = api.read_results("out")
    assert [results.provenance[key] for key in ("method", "score")] == ["consensus", "probability"]
    first = pd.read_csv(SAMPLE["annotations"], sep="\t").drop_duplicates("protein").merge(results.predictions)
    assert set(zip(first["score"], first["basis"], first["confidence"], strict=True)) == {(1, "known", "high")}
    assert len(first) == 6
    assert "vote of the best hits" in api.explain("Q63RL5", "urease activity", "out", reference=placed)


def test_it_takes_another_programs_hits(cli, placed):
    hits = api.search(DATA / "queries.fasta", reference=placed, settings=api.SearchSettings(levels=1)).hits
    columns = ["query", "subject", "identity", "alignment_length", "level", "level", "query_start", "query_end"]
    hits[[*columns, "level", "level", "evalue", "bitscore"]].to_csv("table", sep="\t", header=False, index=False)
    results = api.score("table", reference=placed)
    assert results.provenance["score"] == "probability"
    assert "urease activity" in results.summary.set_index("protein").loc["Q63RL5", "molecular_function"]


def test_people_read_no_filler(cli, tmp_path):
    terms = TOY_TERMS | {
        5488: ("F", "binding", [1]),
        5515: ("F", "protein binding", [5488]),
        30: ("C", "cell part", [21]),
    }
    reference = build_world(tmp_path, terms, {"A": [3, 5515, 30], "B": [5515, 22], "C": [5515], "D": [4]})
    ontology = (
        Path("go.obo").read_text().replace("name: hydrolase\n", "name: hydrolase\nsubset: gocheck_do_not_annotate\n")
    )
    api.build(
        sequences="seqs.fasta",
        annotations="annotations.tsv",
        ontology=write("o", ontology),
        output="marked",
        settings=api.BuildSettings(engine="hmmer"),
    )
    assert api.Reference("marked").digest != api.Reference(reference).digest
    write("hits.tsv", hits_text({name: [(name, 1e-40, 100, 0.9)] for name in "ABCD"} | {"chance": [("A", 0.2)]}))
    cli("score", "hits.tsv", "-r", "marked", "-o", "out.tsv", "--summary", "summary.tsv")
    summary = table("summary.tsv").set_index("protein").astype(object).fillna("")
    assert summary["terms"].tolist() == [go(3), go(22), "", go(2), ""]
    assert summary.loc["A", "molecular_function"] == f"kinase [{go(3)}] (0.99)"
    assert summary.loc[
        "B", ["confidence", "molecular_function_confidence", "cellular_component_confidence"]
    ].tolist() == ["medium", "", "high"]
    assert summary.loc[["C", "chance"], "status"].tolist() == ["only general terms", "no significant hit"]
    assert summary.loc["chance", ["best_hit", "evalue"]].tolist() == ["", ""]
    cli("export", "out.tsv", "-r", "marked", "-o", "topgo", "--format", "topgo")
    assert Path("topgo").read_text() == f"A\t{go(3)}\nB\t{go(22)}\nD\t{go(2)}\n"
    assert "--method blend" in cli("export", "out.tsv", "-r", "marked", "-o", "cafa", "--format", "kaggle").err


def test_agreement_with_curators_by_hand(toy):
    weights = {2: 1, 3: 2, 4: 4, 5: 8, 12: 1, 13: 1, 14: 1}
    write("ia.tsv", "".join(f"{go(term)}\t{weight}\n" for term, weight in weights.items()))
    write("truth.tsv", f"P\t{go(3)}\nQ\t{go(4)}\nQ\t{go(14)}\n")
    rows = [
        ("P", 3, "high"),
        ("P", 5, "medium"),
        ("P", 12, "high"),
        ("Q", 3, "medium"),
        ("Q", 4, "low"),
        ("Q", 12, "high"),
    ]
    text = "".join(f"{protein}\t{go(term)}\t0.9\t{confidence}\n" for protein, term, confidence in rows)
    write("p.tsv", "# esgpfp 0.1.0\n# format: predictions 1\nprotein\tterm\tscore\tconfidence\n" + text)
    found = metrics(api.evaluate("p.tsv", truth="truth.tsv", reference=toy, ia="ia.tsv"))
    # Functions: 14 predicted, 8 true, 4 shared. Processes: P has none to judge by, and Q gets 1 of 3.
    assert [found["MFO", f"confident_{name}"] for name in ("precision", "recall", "f")] == approx(
        [4 / 14, 4 / 8, 8 / 22]
    )
    assert found["all", "confident_f"] == approx((8 / 22 + 1 / 2) / 2)
