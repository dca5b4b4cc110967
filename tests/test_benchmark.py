"""No target's answers reach a benchmark's reference, its FAM or its training set."""

from pathlib import Path

import pandas as pd
import pytest

from esgpfp import api
from esgpfp.core.reference import Reference
from esgpfp.formats.fasta import read_fasta
from esgpfp.formats.text import TextFile
from helpers import QUICK, SAMPLE, gaf_row, go, mutated, sequence, table, world_files, write


def records(path):
    return {record.id: record.sequence for record in read_fasta(TextFile(path))}


def build_from(folder, ontology, settings=QUICK):
    files = {"sequences": f"{folder}/reference_sequences.fasta", "annotations": f"{folder}/reference_annotations.tsv"}
    api.build(**files, ontology=ontology, output=f"{folder}/ref", settings=settings)
    return Reference(f"{folder}/ref")


def test_changing_the_targets_annotations_changes_no_byte_of_a_trained_reference():
    rows = pd.read_csv(SAMPLE["annotations"], sep="\t")
    holding = api.BenchmarkSettings(per_species=40)
    training = api.BuildSettings(engine="mmseqs", train_size=200)
    api.benchmark(**SAMPLE, output="a", settings=holding)
    targets = records("a/targets.fasta")
    assert len(targets) == 40
    assert set(map(tuple, table("a/truth.tsv").to_numpy())) == set(
        map(tuple, rows[rows["protein"].isin(targets)].to_numpy())
    )

    twins = [name for name, own in records(SAMPLE["sequences"]).items() if own in targets.values()]
    assert len(twins) > len(targets)
    rows.loc[rows["protein"].isin(twins), "term"] = rows["term"][0]
    rows.to_csv("changed.tsv", sep="\t", index=False)
    api.benchmark(**SAMPLE | {"annotations": "changed.tsv"}, output="b", settings=holding)
    first, second = (build_from(folder, SAMPLE["ontology"], training) for folder in "ab")
    assert Path("a/truth.tsv").read_bytes() != Path("b/truth.tsv").read_bytes()
    assert "trained: yes" in api.info(first)
    assert first.manifest == second.manifest
    assert not set(first.sequences.to_pylist()) & set(targets.values())
    assert not set(first.proteins.to_pylist()) & set(twins)


@pytest.fixture
def families(tmp_path):
    """Pairs of close and of remote homologs, and loners, in two species."""
    sequences = {f"lone{number}": sequence(number, 150) for number in range(4)}
    for number in range(4):
        for kind, share in (("close", 0.1), ("remote", 0.5)):
            original = sequence(f"{kind}{number}", 150)
            sequences |= {f"{kind}{number}a": original, f"{kind}{number}b": mutated(original, share, number)}
    files = world_files(tmp_path / "in", annotations={}, sequences=sequences)
    rows = (gaf_row(name, 3, "IEA" if "3" in name else "IDA", taxon=1 + ("0" in name)) for name in sequences)
    write(files["annotations"], "".join(rows))
    return [word for name, path in files.items() for word in (f"--{name}", path)]


def test_species_evidence_and_seed(cli, families):
    chosen = []
    for seed in (1, 1, 2):
        cli("benchmark", *families, "-o", "out", "--per-species", 3, "--evidence", "experimental", "--seed", seed)
        assert table("out/species.tsv")["taxon"].tolist() == [1, 1, 1, 2, 2, 2]
        chosen.append(list(records("out/targets.fasta")))
    assert chosen[0] == chosen[1] != chosen[2]
    assert not any("3" in name for own in chosen for name in own)
    assert "species '7'" in cli.fails("benchmark", *families, "-o", "out", "--species", 7)


def test_a_required_hit_stays_in_the_reference(cli, families):
    cli("benchmark", *families, "-o", "out", "--engine", "hmmer", "--require-hit")
    assert sorted(name[:-1] for name in records("out/targets.fasta")) == [
        f"{kind}{n}" for kind in ("close", "remote") for n in range(4)
    ]
    cli("benchmark", *families, "-o", "out", "--engine", "hmmer", "--require-hit", "--max-identity", 0.7)
    assert sorted(name[:-1] for name in records("out/targets.fasta")) == [f"remote{number}" for number in range(4)]


@pytest.mark.parametrize("by", ["date", "release"])
def test_time_split(cli, tmp_path, by):
    old = [("A", 3, "IEA"), ("B", 22, "IDA"), ("C", 2, "IDA"), ("D", 3, "IDA"), ("E", 23, "IEA")]
    new = [("A", 4, "IDA"), ("B", 14, "IMP"), ("C", 4, "IDA"), ("D", 2, "IDA"), ("E", 14, "IEA")]
    earlier = "".join(gaf_row(*row, date="20140120") for row in old)
    later = write("later.gaf", earlier + "".join(gaf_row(*row, date="20140121") for row in new))
    files = world_files(tmp_path / "in")
    given = (
        ("--annotations", later, "--date", "2014-01-20")
        if by == "date"
        else ("--annotations", write("old.gaf", earlier), "--later", later)
    )
    cli("benchmark", "--sequences", files["sequences"], "--ontology", files["ontology"], "-o", "out", *given)

    found = {
        name: table(f"out/{name}.tsv").to_numpy().tolist()
        for name in ("truth", "truth_limited", "truth_partial", "known")
    }
    assert found == {
        "truth": [["A", go(4)]],
        "truth_limited": [["B", go(14)]],
        "truth_partial": [["C", go(4)]],
        "known": [["C", go(2)]],
    }
    assert table("out/knowledge.tsv").to_numpy().tolist() == [
        ["A", "MFO", "no"],
        ["B", "BPO", "limited"],
        ["C", "MFO", "partial"],
    ]
    reference = build_from("out", files["ontology"])
    new_terms = reference.ontology.find([go(4), go(14)])
    assert reference.annotations.terms.nnz == len(old)
    assert not reference.annotations.terms[:, new_terms].nnz + reference.fam[:, new_terms].nnz


def test_a_time_split_needs_dates(cli, tmp_path):
    files = [word for name, path in world_files(tmp_path / "in").items() for word in (f"--{name}", path)]
    assert "with no date" in cli.fails("benchmark", *files, "-o", "out", "--date", "2014-01-20")
    assert "like 2014-01-20" in cli.fails("benchmark", *files, "-o", "out", "--date", "20/01/2014", status=2)
