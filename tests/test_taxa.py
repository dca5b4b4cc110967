"""No nucleus for a bacterium."""

import tarfile

import pytest

from esgpfp import api
from helpers import QUICK, go, hits_text, scores, table, world_files, write

# id: parent, rank, name. The second Bacteria is a real genus of stick insects.
NODES = {
    1: (1, "no rank", "root"),
    2: (1, "superkingdom", "Bacteria"),
    562: (2, "species", "Escherichia coli"),
    938293: (2, "species", "Anaerococcus provencensis"),
    2157: (1, "superkingdom", "Archaea"),
    2759: (1, "superkingdom", "Eukaryota"),
    33208: (2759, "kingdom", "Metazoa"),
    9606: (33208, "species", "Homo sapiens"),
    629395: (33208, "genus", "Bacteria"),
}
NUCLEUS, WALL, KINASE = 22, 23, 3
BOTH = {"Q": [("b0", 1e-20), ("h0", 1e-20)]}


@pytest.fixture(scope="module")
def references(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taxa")
    organisms = {"b": (562, WALL), "h": (9606, NUCLEUS)}
    proteins = {f"{letter}{number}": [KINASE, own[1]] for letter, own in organisms.items() for number in range(80)}
    files = world_files(folder, annotations=proteins)
    write(
        files["annotations"],
        "".join(f"{name}\t{go(term)}\tIEA\t{organisms[name[0]][0]}\n" for name in proteins for term in proteins[name]),
    )
    api.build(**files, output=folder / "plain", settings=QUICK)
    write(
        folder / "nodes.dmp",
        "".join(f"{taxon}\t|\t{parent}\t|\t{rank}\t|\n" for taxon, (parent, rank, _) in NODES.items()),
    )
    write(
        folder / "names.dmp",
        "".join(f"{taxon}\t|\t{own[2]}\t|\t\t|\tscientific name\t|\n" for taxon, own in NODES.items()),
    )
    write(folder / "merged.dmp", "77\t|\t562\t|\n")
    with tarfile.open(folder / "taxdump.tar.gz", "w:gz") as archive:
        for path in folder.glob("*.dmp"):
            archive.add(path, path.name)
    api.rebuild(folder / "plain", output=folder / "placed", taxonomy=folder / "taxdump.tar.gz", settings=QUICK)
    return folder


def command(references, taxon, hits=BOTH, name="placed"):
    return "score", write("hits.tsv", hits_text(hits)), "-r", references / name, "-o", "out.tsv", "--taxon", taxon


@pytest.mark.parametrize(
    ("taxon", "kept"),
    [
        ("none", {NUCLEUS, WALL}),
        ("Bacteria", {WALL}),
        ("938293", {WALL}),
        ("77", {WALL}),
        ("homo sapiens", {NUCLEUS}),
        ("Eukaryota", {NUCLEUS}),
    ],
)
def test_a_given_taxon(cli, references, taxon, kept):
    cli(*command(references, taxon))
    assert set(scores("out.tsv")) == {KINASE, *kept}


def test_a_taxon_that_cannot_be_placed_is_said_so(cli, references):
    assert "cannot be placed" in cli.fails(*command(references, "Bactria"), status=2)
    assert "knows too little of Archaea" in cli(*command(references, "Archaea")).err
    assert "--taxonomy" in cli.fails(*command(references, "Bacteria", name="plain"), status=2)
    cli(*command(references, "562", name="plain"))
    assert set(scores("out.tsv")) == {KINASE, WALL}


@pytest.mark.parametrize("name", ["plain", "placed"])
def test_the_taxon_is_inferred_from_each_querys_own_hits(cli, references, name):
    hits = {
        "bacterial": [("b0", 1e-50, 200, 0.8), ("h0", 1e-40, 100, 0.4)],
        "human": [("h0", 1e-50, 200, 0.8), ("b0", 1e-40, 100, 0.4)],
        "unclear": [("h0", 1e-10, 60, 0.25)],
    }
    cli(*command(references, "auto", hits, name))
    found = {
        protein: dict(zip(own["name"], own["confidence"], strict=True))
        for protein, own in table("out.tsv").groupby("protein")
    }
    # With no lineage a hit places nothing, and a foreign term stays with low confidence.
    assert found["bacterial"] == {"kinase": "high", "wall": "medium"} | ({"nucleus": "low"} if name == "plain" else {})
    assert found["human"] == {"kinase": "high", "nucleus": "medium"} | ({"wall": "low"} if name == "plain" else {})
    assert found["unclear"] == {"kinase": "high", "nucleus": "low"}
