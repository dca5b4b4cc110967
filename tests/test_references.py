"""A reference's index is checked, its parts outlive `build --from`, and making or searching it fits in memory."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from esgpfp import api
from esgpfp.core import bundle, fam
from helpers import (
    ENGINES,
    QUICK,
    SAMPLE,
    build_world,
    fasta_text,
    gaf_row,
    mutated,
    pairs_text,
    sequence,
    table,
    world_files,
    write,
)


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    return build_world(tmp_path_factory.mktemp("indexed"), settings=api.BuildSettings(engine="mmseqs", train=False))


def edit_manifest(change):
    manifest = json.loads(Path("ref/manifest.json").read_text())
    change(manifest)
    write("ref/manifest.json", json.dumps(manifest))


def overwrite(path, offset, size):
    with Path(path).open("r+b") as file:
        file.seek(offset)
        file.write(b"W" * size)


def test_an_index_is_sampled_at_each_use_and_read_whole_on_request(cli, indexed, monkeypatch):
    monkeypatch.setattr(bundle, "SAMPLED_PAGES", 10)
    monkeypatch.setattr(bundle, "PAGE_BYTES", 4)
    cli("build", "--from", indexed, "-o", "ref")
    search = "search", indexed.parent / "seqs.fasta", "--levels", 1, "-o", "hits.tsv", "-r", "ref"
    assert "every file is whole" in cli("info", "-r", "ref", "--verify").err
    overwrite("ref/index/targets", 10, 3)  # between two pages
    cli(*search)
    assert "damaged (index/targets " in cli.fails("info", "-r", "ref", "--verify")
    overwrite("ref/index/targets", 100, 45)
    assert "damaged (index/targets is missing or changed); mend it with `esgpfp build --from`" in cli.fails(*search)


def test_an_index_with_no_digests_is_searched_but_not_vouched_for(cli, indexed):
    def forget(manifest):
        manifest["files"] |= {name: {"bytes": own["bytes"]} for name, own in manifest["files"].items() if "/" in name}

    shutil.copytree(indexed, "ref")
    edit_manifest(forget)
    cli("search", indexed.parent / "seqs.fasta", "--levels", 1, "-o", "hits.tsv", "-r", "ref")
    assert "kept no digests" in cli.fails("info", "-r", "ref", "--verify")


@pytest.mark.parametrize(
    ("built", "accepted"),
    [("14.7e284", True), ("7e2840992948ee89dcc336522dc98a74fe0adf00", True), ("13-45111+ds-2", False), ("1", False)],
)
def test_one_release_of_mmseqs_has_several_version_strings(indexed, monkeypatch, built, accepted):
    monkeypatch.setattr(ENGINES["mmseqs"], "version", lambda _: "14-7e284+ds-1+b2")
    shutil.copytree(indexed, "ref")
    edit_manifest(lambda manifest: manifest["engine"].update(version=built))
    if accepted:
        assert api.search({"q": sequence("A")}, reference="ref").hits["subject"][0] == "A"
    else:
        with pytest.raises(api.InputError, match="index it again"):
            api.search({"q": sequence("A")}, reference="ref")


def test_blast_is_told_not_to_report_usage(toy, tmp_path, monkeypatch):
    Path("bin").mkdir()
    for name in ("psiblast", "makeblastdb"):
        script = f'#!/bin/sh\necho "{name} $BLAST_USAGE_REPORT" >> {tmp_path}/seen\nexec {shutil.which(name)} "$@"\n'
        write(tmp_path / "bin" / name, script).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    monkeypatch.delenv("BLAST_USAGE_REPORT", raising=False)
    api.rebuild(toy, output="ref", settings=api.BuildSettings(engine="psiblast", train=False))
    api.search({"q": sequence("A")}, reference="ref", settings=api.SearchSettings(levels=1))
    assert set(Path("seen").read_text().splitlines()) == {"psiblast false", "makeblastdb false"}


def test_a_model_is_kept_unless_it_is_trained_again_or_cannot_hold(cli, trained):
    messages = cli("build", "--from", trained, "--seed", 2, "--no-train", "-o", "same").err
    assert "With --no-train, --seed has no effect" in messages
    assert api.Reference("same").bundle.fingerprint("model") == api.Reference(trained).bundle.fingerprint("model")
    messages = cli("build", "--from", trained, "--engine", "mmseqs", "--no-train", "--no-neighbors", "-o", "other").err
    assert "other has no trained models for blend" in messages
    assert "other has no stored neighbors" in messages


def test_another_engine_finds_the_neighbors_again(cli, toy):
    cli("build", "--from", toy, "--neighbors", "-o", "first")
    assert "mmseqs finds them again" in cli("build", "--from", "first", "--engine", "mmseqs", "-o", "second").err
    assert api.Reference("second").neighbors.lists.shape == (5, 5)


def test_a_damaged_checkpoint_is_searched_again(cli, toy, monkeypatch):
    cli("build", "--from", toy, "--neighbors", "-o", "whole")
    with monkeypatch.context() as patch:
        patch.setattr("esgpfp.search.neighbors.Shard.whole", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            api.rebuild(toy, output="resumed", settings=api.BuildSettings(neighbors=True))
    (block,) = Path("resumed.neighbors-partial").iterdir()
    block.write_bytes(block.read_bytes()[:100])
    assert (
        "is damaged, so its part is searched again" in cli("build", "--from", toy, "--neighbors", "-o", "resumed").err
    )
    assert Path("resumed/neighbors.arrow").read_bytes() == Path("whole/neighbors.arrow").read_bytes()


def test_thousands_of_identical_entries_take_no_more_memory_than_a_hundred(tmp_path):
    names = [f"P{number:05}" for number in range(25_000)]
    files = world_files(tmp_path / "in", annotations={}, sequences=dict.fromkeys(names, sequence("A")))
    write(files["annotations"], "".join(gaf_row(name, 3, "IEA") for name in names) + gaf_row(names[-1], 22, "IDA"))
    api.build(**files, output="ref", settings=QUICK)
    queries = {f"q{number}": mutated(sequence("A"), 0.05 * (number % 2), number) for number in range(200)}
    # The process reports its own peak, since `getrusage` would include that of the one that started it.
    code = "import sys; from esgpfp.cli import main; main(sys.argv[1:]); print(open('/proc/self/status').read())"
    words = "predict", write("q", fasta_text(queries)), "-r", "ref", "-o", "out", "--memory", "600"
    status = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True, check=True).stdout
    assert int(status.split("VmHWM:")[1].split()[0]) < 600 * 1024
    hits = table("out/hits.tsv").query("query == 'q0'")
    assert hits["subject"].tolist() == [*names[:100], names[-1]]
    assert hits["identical"].iloc[0].split() == [*names[:101], names[-1]]


def test_a_build_that_cannot_fit_stops_while_it_reads(cli, tmp_path):
    files = world_files(tmp_path / "in")
    write(files["annotations"], pairs_text({"A": [3] * 50_000}))
    options = [word for name, path in files.items() for word in (f"--{name}", path)]
    error = cli.fails("build", *options, "--memory", 401, "-o", "ref", status=2)
    assert "annotations.tsv does not fit in --memory 401" in error


def test_the_fam_is_the_same_on_any_number_of_threads(cli, trained, monkeypatch):
    monkeypatch.setattr(fam, "TERMS_AT_ONCE", 10_000)
    cli("fam", "-r", trained, "-o", "one", "--threads", 1)
    monkeypatch.setattr(fam, "TERMS_AT_ONCE", 100)
    cli("fam", "-r", trained, "-o", "four", "--threads", 4)
    assert Path("one").read_bytes() == Path("four").read_bytes()


def test_by_default_a_benchmark_of_many_small_species_leaves_most_proteins(cli):
    rows = pd.read_csv(SAMPLE["annotations"], sep="\t")
    rows.assign(taxon=1 + rows["protein"].factorize()[0] // 5).to_csv("rows.tsv", sep="\t", index=False)
    sources = "--sequences", SAMPLE["sequences"], "--annotations", "rows.tsv", "--ontology", SAMPLE["ontology"]
    assert "so that most of the 1,856 proteins stay" in cli("benchmark", *sources, "-o", "out").err
    assert 0.8 * 1856 <= table("out/reference_annotations.tsv")["protein"].nunique() < 0.82 * 1856
    assert table("out/species.tsv")["taxon"].nunique() > 150
    cli("benchmark", *sources, "-o", "out", "--per-species", 4)
    assert len(table("out/species.tsv")) > 1000
