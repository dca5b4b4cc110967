"""The matrix code against plain loops, on random ontologies, annotations and hits."""

import random
from pathlib import Path

import pytest
from pytest import approx

import loops
from esgpfp import api
from helpers import (
    build_world,
    hits_text,
    metrics,
    obo_text,
    pairs_text,
    random_terms,
    scores,
    scores_text,
    table,
    write,
)


def random_annotations(rng, terms, names):
    return {name: rng.sample(sorted(terms), rng.randint(1, 6)) for name in names}


def random_hits(rng, proteins):
    subjects = rng.sample(proteins, rng.choice([0, 1, 2, 5, 9]))
    return list(zip(subjects, sorted(float(f"{10 ** rng.uniform(-40, 2.9):.3g}") for _ in subjects), strict=True))


def rounded(expected):
    return approx({term: value for term, value in expected.items() if value >= 5e-5}, abs=5.1e-5)


@pytest.fixture(params=range(6))
def world(request, tmp_path):
    rng = random.Random(request.param)
    terms = random_terms(rng, 7)
    annotations = random_annotations(rng, terms, [f"R{number}" for number in range(20)])
    reference = build_world(tmp_path, terms, annotations)
    api.fam(reference=reference, output="fam.tsv", settings=api.FamSettings(min_probability=0))
    return rng, terms, annotations, reference


def test_fam(world):
    rows = table("fam.tsv")
    found = {(int(row.given[3:]), int(row.term[3:])): row.probability for row in rows.itertuples()}
    assert found == approx(loops.fam(world[2]), abs=1e-8)


def test_esg(world):
    rng, terms, annotations, reference = world
    graph = {protein: random_hits(rng, list(annotations)) for protein in annotations}
    excluded = {f"Q{number}": rng.sample(list(annotations), number % 4) for number in range(12)}
    first = {query: random_hits(rng, sorted(set(annotations) - set(own))) for query, own in excluded.items()}
    write("hits.tsv", hits_text(first, graph, 4, excluded))
    for levels, with_fam, propagate in [(1, 0, 0), (2, 0, 0), (2, 1, 0), (3, 0, 1), (4, 1, 1)]:
        v, n = rng.choice([0, 0.3, 0.5, 1]), rng.choice([3, 50])
        options = {"use_levels": levels, "use_hits": n, "stage_weight": v, "propagate": bool(propagate)}
        fam = {"fam": "fam.tsv", "fam_threshold": 0.4} if with_fam else {}
        api.score(
            "hits.tsv",
            reference=reference,
            output="out.tsv",
            settings=api.ScoreSettings(method="esg", min_score=0, **options, **fam),
        )
        associations = loops.fam(annotations) if with_fam else {}
        carried = {
            name: loops.carried_terms(terms, own, associations, 0.4, propagate) for name, own in annotations.items()
        }
        for query, hits in first.items():
            assert scores("out.tsv", query) == rounded(loops.esg(hits, graph, carried, levels, v, n, excluded[query]))


def test_pfp(world):
    rng, terms, annotations, reference = world
    first = {f"Q{number}": random_hits(rng, list(annotations)) for number in range(12)}
    write("hits.tsv", hits_text(first))
    for with_fam, transfer in [(0, False), (1, False), (1, True)]:
        fam = {"fam": "fam.tsv"} if with_fam else {"no_fam": True}
        api.score(
            "hits.tsv",
            reference=reference,
            output="out.tsv",
            settings=api.ScoreSettings(method="pfp", min_score=0, parent_transfer=transfer, **fam),
        )
        for query, hits in first.items():
            raw = loops.pfp(hits, terms, annotations, loops.fam(annotations) if with_fam else {}, transfer)
            best = {aspect: max((raw[t] for t in raw if terms[t][0] == aspect), default=0) for aspect in "FPC"}
            assert scores("out.tsv", query) == rounded(
                {term: value / best[terms[term][0]] for term, value in raw.items()}
            )
            reported = scores("out.tsv", query, "raw_score")
            assert reported == approx({term: raw[term] for term in reported}, abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_funsim_exact_match_and_accretion(seed):
    rng = random.Random(seed)
    terms = random_terms(rng, 9)
    background, truth = (random_annotations(rng, terms, [f"{letter}{n}" for n in range(15)]) for letter in "BT")
    predicted = {
        name: {term: rng.randint(1, 100) / 100 for term in rng.sample(sorted(terms), rng.randint(0, 9))}
        for name in truth
    }
    summary = api.evaluate(
        [write("p.tsv", scores_text(predicted))],
        truth=write("truth.tsv", pairs_text(truth)),
        ontology=write("go.obo", obo_text(terms)),
        annotations=write("background.tsv", pairs_text(background)),
        output="out",
        write_ia="ia.tsv",
    )
    curves = table("out/curves.tsv").query("aspect == 'all'").set_index("threshold")
    for cutoff in (0.01, 0.35, 0.8, 1):
        chosen = {name: {term for term, score in own.items() if score >= cutoff} for name, own in predicted.items()}
        for column, aspects in (("funsim", "FPC"), ("funsim_mf_bp", "FP")):
            expected = sum(loops.funsim(terms, background, chosen[name], truth[name], aspects) for name in truth) / 15
            assert curves.loc[cutoff, column] == approx(expected, abs=1e-7)
        precisions = [len(own & set(truth[name])) / len(own) for name, own in chosen.items() if own]
        assert curves.loc[cutoff, "exact_precision"] == approx(sum(precisions) / max(len(precisions), 1), abs=1e-7)
        recall = sum(len(own & set(truth[name])) / len(truth[name]) for name, own in chosen.items()) / 15
        assert curves.loc[cutoff, "exact_recall"] == approx(recall, abs=1e-7)
    assert metrics(summary)["all", "funsim"] == approx(curves.loc[0.35, "funsim"], abs=1e-7)
    written = {int(line[3:10]): float(line[11:]) for line in Path("ia.tsv").read_text().splitlines()}
    assert written == approx({term: loops.accretion(terms, background, term) for term in terms}, abs=1e-8)
