"""Work that is split, stopped and joined gives what one whole run gives."""

from pathlib import Path

import pytest

from esgpfp import api
from helpers import DATA, ENGINES, table

WITH_NEIGHBORS = api.BuildSettings(neighbors=True, train=False)


def test_merged_parts_equal_the_whole(cli, trained):
    cli("split", DATA / "queries.fasta", "-o", "parts", "--parts", 4)
    parts = sorted(Path("parts").iterdir())
    assert len(parts) == 4
    for queries in (DATA / "queries.fasta", *parts):
        cli("predict", queries, "-r", trained, "-o", queries.stem)
    for name in ("predictions.tsv", "summary.tsv", "hits.tsv"):
        cli("merge", *(f"{part.stem}/{name}" for part in parts), "-o", name)
        assert Path(name).read_bytes() == Path("queries", name).read_bytes()
    assert "give each part once" in cli.fails("merge", "summary.tsv", "part_0001/summary.tsv", "-o", "x")
    cli("predict", parts[1], "-r", trained, "-o", "other", "--min-score", 0.5)
    assert "in its min-score" in cli.fails("merge", "part_0001", "other", "-o", "x")
    assert "in its settings" in cli.fails("merge", "part_0001/summary.tsv", "other/summary.tsv", "-o", "x")


def test_merged_hits_list_each_deeper_protein_once(cli, toy):
    fasta = (toy.parent / "seqs.fasta").read_text()
    Path("q").write_text(fasta + fasta.replace(">", ">again_"))
    cli("split", "q", "-o", "parts", "--parts", 2)
    for queries in ("q", "parts/part_0001.fasta", "parts/part_0002.fasta"):
        cli("search", queries, "-r", toy, "-o", f"{queries}.hits")
    cli("merge", "parts/part_0001.fasta.hits", "parts/part_0002.fasta.hits", "-o", "merged")
    assert (table("merged")["level"] == 2).sum() == 5
    assert Path("merged").read_bytes() == Path("q.hits").read_bytes()


def test_shards_of_neighbors_join(cli, toy, trained):
    api.rebuild(toy, output="whole", settings=WITH_NEIGHBORS)
    cli("split", "-r", toy, "-o", "parts", "--parts", 2)
    for number in "12":
        cli("neighbors", f"parts/part_000{number}.fasta", "-r", toy, "-o", number)
    assert "give every shard" in cli.fails("build", "--from", toy, "-o", "joined", "--neighbor-shard", 2)
    assert "another reference" in cli.fails("build", "--from", trained, "-o", "joined", "--neighbor-shard", 2)
    cli("build", "--from", toy, "-o", "joined", "--neighbor-shard", 2, "--neighbor-shard", 1)
    assert Path("joined/neighbors.arrow").read_bytes() == Path("whole/neighbors.arrow").read_bytes()
    Path("1").write_bytes(Path("1").read_bytes()[:-40])
    assert "not a whole shard" in cli.fails("build", "--from", toy, "-o", "again", "--neighbor-shard", 1)


def test_stopped_neighbors_resume(cli, toy, monkeypatch):
    api.rebuild(toy, output="whole", settings=WITH_NEIGHBORS)
    searched, search = [], ENGINES["hmmer"].search

    def stop_at_the_second_block(self, queries, *rest):
        searched.append(len(queries))
        if len(searched) == 2:
            raise KeyboardInterrupt
        return search(self, queries, *rest)

    monkeypatch.setattr(ENGINES["hmmer"], "batch_size", 1)
    monkeypatch.setattr(ENGINES["hmmer"], "search", stop_at_the_second_block)
    with pytest.raises(KeyboardInterrupt):
        api.rebuild(toy, output="resumed", settings=WITH_NEIGHBORS)
    assert not Path("resumed").exists()
    assert "Resuming: 4 of 5" in cli("build", "--from", toy, "-o", "resumed", "--neighbors").err
    assert searched == [4, 1, 1]
    assert Path("resumed/neighbors.arrow").read_bytes() == Path("whole/neighbors.arrow").read_bytes()
    assert sorted(path.name for path in Path().iterdir()) == ["resumed", "whole"]
