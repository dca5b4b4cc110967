"""The blend learns from what is known of a target besides its sequence."""

import pytest

from esgpfp import api
from helpers import fasta_text, go, obo_text, pairs_text, sequence, write

HUMAN, YEAST = 9606, 559292
KINDS = 8
FAMILY, FUNCTION, PROCESS, LATER_PROCESS, PLACE = 10, 20, 30, 40, 50


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """No protein has a homolog. Its kind sets its electronic and experimental terms, and its species its place."""
    folder = tmp_path_factory.mktemp("kinds")
    terms = {1: ("F", "function", []), 2: ("P", "process", []), 3: ("C", "component", [])}
    terms |= {PLACE: ("C", "human place", [3]), PLACE + 1: ("C", "yeast place", [3])}
    for kind in range(KINDS):
        terms |= {start + kind: ("F", f"function {start + kind}", [1]) for start in (FAMILY, FUNCTION)}
        terms |= {start + kind: ("P", f"process {start + kind}", [2]) for start in (PROCESS, LATER_PROCESS)}
    rows = [
        ("electronic", FAMILY + 1, "IEA", HUMAN),
        ("limited", FUNCTION + 2, "IDA", HUMAN),
        ("partial", PROCESS + 3, "IDA", HUMAN),
        ("twin", FAMILY + 4, "IEA", YEAST),
    ]
    for number in range(1100):
        kind, is_yeast = number // 2 % KINDS, number % 2
        protein, taxon = f"p{number}", YEAST if is_yeast else HUMAN
        rows += [(protein, FAMILY + kind, "IEA", taxon)] * (number % 3 > 0)
        tested = FUNCTION + kind, PROCESS + kind, LATER_PROCESS + kind, PLACE + is_yeast
        rows += [(protein, term, "IDA", taxon) for term in tested]
    sequences = {protein: sequence(protein, 40) for protein, *_ in rows} | {"twin": sequence("limited", 40)}
    text = "".join(f"{protein}\t{go(term)}\t{code}\t{taxon}\n" for protein, term, code, taxon in rows)
    api.build(
        sequences=write(folder / "sequences", fasta_text(sequences)),
        annotations=write(folder / "annotations", "protein\tterm\tevidence\ttaxon\n" + text),
        ontology=write(folder / "go.obo", obo_text(terms)),
        output=folder / "ref",
        settings=api.BuildSettings(engine="mmseqs"),
    )
    return api.Reference(folder / "ref")


def blend(reference, name, like=None, *, exclude_self=False, **options):
    searching, scoring = api.SearchSettings(exclude_self=exclude_self), api.ScoreSettings(method="blend", **options)
    queries = {name: sequence(like or name, 40)}
    rows = api.predict(queries, reference=reference, searching=searching, scoring=scoring).predictions
    return rows.set_index(rows["term"].str[3:].astype(int)).reindex(range(60)).fillna({"score": 0})


@pytest.mark.parametrize(
    ("target", "term"), [("electronic", FUNCTION + 1), ("limited", PROCESS + 2), ("partial", LATER_PROCESS + 3)]
)
def test_a_targets_own_entry_is_evidence(reference, target, term):
    assert (
        blend(reference, target)["score"][term] > 0.7 > 0.5 > blend(reference, target, exclude_self=True)["score"][term]
    )


def test_added_terms_are_evidence_and_not_the_last_word(reference):
    rows = blend(reference, "new", add_terms=write("tool.tsv", pairs_text({"new": [FAMILY + 5]})))
    assert rows["score"][FUNCTION + 5] > 0.7
    assert rows["score"][FAMILY + 5] < 0.1  # no experiment ever records this one
    rows = blend(reference, "new", add_terms=write("tool.tsv", pairs_text({"new": [FAMILY + 5, FUNCTION + 5]})))
    assert rows.loc[FUNCTION + 5, ["basis", "source"]].tolist() == ["added", "tool"]
    assert rows["confidence"][FUNCTION + 5] in ("medium", "high")


def test_a_cafa_id_tells_the_species(reference):
    human, yeast = (blend(reference, f"T{taxon}0000001", "new")["score"] for taxon in (HUMAN, YEAST))
    assert min(human[PLACE], yeast[PLACE + 1]) > 0.8
    unnamed = blend(reference, "T96060000001", "new", taxon="none")["score"]
    assert 0.1 < unnamed[PLACE] < human[PLACE] - 0.1


def test_an_identical_entry_of_another_species_is_only_a_hit(reference):
    assert blend(reference, "anyone", "limited")["basis"][FUNCTION + 2] == "known"
    assert blend(reference, "T96060000001", "limited")["basis"][FUNCTION + 2] == "known"
    assert blend(reference, "twin", "limited")["score"][FUNCTION + 2] < 1
