"""No nucleus for a bacterium, and no organelle lost by a eukaryote."""

import tarfile
from pathlib import Path

import pytest

from esgpfp import api
from esgpfp.organisms import organism
from helpers import QUICK, TOY_TERMS, fasta_text, go, hits_text, mutated, scores, sequence, table, world_files, write

# id: parent, rank, name. The second Bacteria is a real genus of stick insects.
NODES = {
    1: (1, "no rank", "root"),
    2: (1, "superkingdom", "Bacteria"),
    3379134: (2, "kingdom", "Pseudomonadati"),
    1224: (3379134, "phylum", "Pseudomonadota"),
    562: (1224, "species", "Escherichia coli"),
    3384189: (2, "kingdom", "Fusobacteriati"),
    851: (3384189, "species", "Fusobacterium nucleatum"),
    2157: (1, "superkingdom", "Archaea"),
    2759: (1, "superkingdom", "Eukaryota"),
    33208: (2759, "kingdom", "Metazoa"),
    9606: (33208, "species", "Homo sapiens"),
    629395: (33208, "genus", "Bacteria"),
    4751: (2759, "kingdom", "Fungi"),
    4932: (4751, "species", "Saccharomyces cerevisiae"),
}
OTHER_NAMES = [(1224, "Proteobacteria", "synonym"), (9606, "human", "genbank common name")]
KINASE, HYDROLASE, GROWTH, NUCLEUS, WALL, COMPARTMENT, LACTATION = 3, 4, 13, 22, 23, 24, 15
TERMS = TOY_TERMS | {
    COMPARTMENT: ("C", "compartment", [21]),
    NUCLEUS: ("C", "nucleus", [COMPARTMENT]),
    LACTATION: ("P", "lactation", [GROWTH]),
}
# letter: taxon, proteins, terms. The taxonomy lacks the last taxon, and 77 is a retired id of E. coli.
GROUPS = {
    "b": (562, 72, [KINASE, WALL]),
    "r": (77, 20, [KINASE, WALL]),
    "f": (851, 75, [HYDROLASE]),
    "h": (9606, 80, [KINASE, NUCLEUS, LACTATION]),
    "y": (4932, 30, [KINASE, NUCLEUS]),
    "u": (424242, 90, [5]),
}
BOTH = {"Q": [("b0", 1e-20), ("h0", 1e-20)]}
CONSTRAINTS = {
    "computed.obo": f"[Term]\nid: {go(GROWTH)}\nrelationship: RO:0002162 NCBITaxon:33208 ! Metazoa\n",
    "go.obo": f"[Term]\nid: {go(GROWTH)}\nproperty_value: RO:0002161 NCBITaxon:4751\n",
    "never_in_taxon.tsv": f"defined_class\tlabel\ttaxon\ttaxon_label\n{go(GROWTH)}\tgrowth\tNCBITaxon:4751\tFungi\n",
    # Mammalia is not in the taxonomy, so it is placed within Metazoa.
    "only_in_taxon.tsv": f"{go(GROWTH)}\tgrowth\tNCBITaxon:40674\tMammalia\tPMID:1\n",
    "union.obo": f"[Term]\nid: {go(GROWTH)}\nrelationship: only_in_taxon NCBITaxon:Union_0000009\n\n"
    "[Term]\nid: NCBITaxon_Union:0000009\nunion_of: NCBITaxon:2\nunion_of: NCBITaxon:33208\n",
}


@pytest.fixture(scope="module")
def references(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taxa")
    names = [f"{letter}{number}" for letter, (_, size, _) in GROUPS.items() for number in range(size)]
    # Proteins with one number are homologs, and those of one domain are the closer.
    domains = {name: mutated(sequence(name[1:]), 0.25, name[0] in "hy") for name in names}
    sequences = {
        name: mutated(own, 0.08, name[0]) if name[0] in "bhy" else sequence(name) for name, own in domains.items()
    }
    files = world_files(folder, TERMS, {}, sequences)
    rows = (f"{name}\t{go(term)}\tIEA\t{GROUPS[name[0]][0]}\n" for name in names for term in GROUPS[name[0]][2])
    write(files["annotations"], "".join(rows))
    api.build(**files, output=folder / "plain", settings=QUICK)
    write(folder / "nodes.dmp", "".join(f"{taxon}\t|\t{own[0]}\t|\t{own[1]}\t|\n" for taxon, own in NODES.items()))
    labels = [*((taxon, own[2], "scientific name") for taxon, own in NODES.items()), *OTHER_NAMES]
    write(folder / "names.dmp", "".join(f"{taxon}\t|\t{name}\t|\t\t|\t{kind}\t|\n" for taxon, name, kind in labels))
    write(folder / "merged.dmp", "77\t|\t562\t|\n")
    with tarfile.open(folder / "taxdump.tar.gz", "w:gz") as archive:
        for path in folder.glob("*.dmp"):
            archive.add(path, path.name)
    api.rebuild(folder / "plain", output=folder / "placed", taxonomy=folder / "taxdump.tar.gz", settings=QUICK)
    return folder


def command(reference, taxon, hits=BOTH, method="esg"):
    options = "-o", "out.tsv", "--summary", "summary.tsv", "--taxon", taxon, "--method", method
    return "score", write("hits.tsv", hits_text(hits)), "-r", reference, *options


def proteome(letter, size=30, start=0):
    """Close to one group's proteins, and remote from those of the other domain."""
    other = "h" if letter == "b" else "b"
    return {
        f"{letter}q{n}": [(f"{letter}{n}", 1e-50, 200, 0.8), (f"{other}{n}", 1e-30, 100, 0.4)]
        for n in range(start, start + size)
    }


@pytest.mark.parametrize(
    ("taxon", "kept"),
    [
        ("none", {NUCLEUS, WALL, LACTATION}),
        *((name, {WALL}) for name in ("Bacteria", "562", "77", "taxon:2", "proteobacteria")),
        *((name, {NUCLEUS, LACTATION}) for name in ("homo sapiens", "Human", "Eukaryota")),
    ],
)
def test_a_given_taxon(cli, references, taxon, kept):
    cli(*command(references / "placed", taxon))
    assert set(scores("out.tsv")) == {KINASE, *kept}


def test_a_taxon_may_be_a_number_or_a_name_in_python(references):
    write("hits.tsv", hits_text(BOTH))
    for taxon in (562, "Escherichia coli"):
        results = api.score("hits.tsv", reference=references / "placed", settings=api.ScoreSettings(taxon=taxon))
        assert "nucleus" not in set(results.predictions["name"])
        for again in (None, taxon):
            settings = api.ExportSettings(format="gaf", taxon=again)
            api.export(results, reference=references / "placed", output="gaf", settings=settings)
            assert "\ttaxon:562\t" in Path("gaf").read_text()


def test_a_taxon_that_cannot_be_placed_is_said_so(cli, references):
    assert "cannot be placed" in cli.fails(*command(references / "placed", "Bactria"), status=2)
    assert "knows too little of Archaea" in cli(*command(references / "placed", "Archaea")).err
    assert "No domain is known for 424242" in cli(*command(references / "placed", 424242)).err
    assert set(scores("out.tsv")) == {KINASE, NUCLEUS, WALL, LACTATION}


def test_with_no_lineages_well_studied_clades_are_still_known(cli, references):
    for taxon, kept in (("Bacteria", {WALL}), ("Fungi", {NUCLEUS, LACTATION})):
        cli(*command(references / "plain", taxon))
        assert set(scores("out.tsv")) == {KINASE, *kept}
    assert "such as Bacteria or Fungi" in cli.fails(*command(references / "plain", "Rhodophyta"), status=2)


def test_a_thin_kingdoms_gaps_are_no_absence(cli, references, monkeypatch):
    cli(*command(references / "placed", 851, {"Q": [("b0", 1e-50)]}, "top"))
    assert table("out.tsv").set_index("name")["confidence"].to_dict() == {"kinase": "high", "wall": "high"}
    monkeypatch.setattr(organism, "MIN_KINGDOM_PROTEINS", 70)
    cli(*command(references / "placed", 851, {"Q": [("b0", 1e-50)]}, "top"))
    assert table("out.tsv").set_index("name")["confidence"].to_dict() == {"kinase": "low", "wall": "low"}


@pytest.mark.parametrize("method", ["consensus", "vote", "naive", "esg", "pfp"])
def test_a_suppressed_terms_ancestors_lose_its_support(cli, references, method):
    more = {"esg": ["--propagate"], "pfp": ["--parent-transfer"], "consensus": ["--ancestors"]}.get(method, [])
    cli(*command(references / "placed", "none", method=method), *more)
    assert scores("out.tsv")[COMPARTMENT] > 0.3
    cli(*command(references / "placed", "Bacteria", method=method), *more)
    assert not {NUCLEUS, COMPARTMENT} & set(scores("out.tsv"))


@pytest.mark.parametrize("name", CONSTRAINTS)
def test_gos_constraints_pass_down_the_ontology(cli, references, name):
    Path("folder").mkdir()
    write("folder/notes.txt", "not a constraint")
    for number, given in enumerate((write(f"folder/{name}", CONSTRAINTS[name]), "folder")):
        cli("build", "--from", references / "placed", "--constraints", given, "-o", f"ref{number}")
        cli(*command(f"ref{number}", "Saccharomyces cerevisiae", {"Q": [("h0", 1e-50)]}))
        assert set(scores("out.tsv")) == {KINASE, NUCLEUS}
    text = cli("explain", "Q", "lactation", "--hits", "hits.tsv", "--predictions", "out.tsv", "-r", "ref1").out
    assert "suppressed for Saccharomyces cerevisiae, since GO has it " in text
    for taxon in ("human", "Eukaryota"):
        cli(*command("ref1", taxon, {"Q": [("h0", 1e-50)]}))
        assert LACTATION in scores("out.tsv")


def test_a_file_with_no_constraints_is_refused(cli, references):
    build = "build", "--from", references / "placed", "-o", "ref", "--constraints"
    assert "has no constraint" in cli.fails(*build, references / "go.obo")
    assert "only_in_taxon.tsv" in cli.fails(*build, references / "seqs.fasta")


def test_one_organism_is_inferred_from_the_whole_input(cli, references):
    hits = proteome("b") | {"stray": [("h40", 1e-20, 90, 0.4)]}
    assert "Organism: Bacteria, from 31 proteins" in cli(*command(references / "placed", "auto", hits)).err
    assert set(scores("out.tsv", "stray")) == {KINASE}
    text = cli(
        "explain", "stray", "kinase", "--hits", "hits.tsv", "--predictions", "out.tsv", "-r", references / "placed"
    )
    assert "Organism: Bacteria, from 31 proteins" in text.out
    assert "medium from 0.35 and high from 0.7" in text.out
    assert "Warning: --taxon is Fungi, but" in cli(*command(references / "placed", "Fungi", hits)).err
    assert "Warning" not in cli(*command(references / "placed", 562, hits)).err


@pytest.mark.parametrize(("size", "verdict"), [(20, "Organism: mixed, from 41"), (2, "Organism: unknown")])
def test_mixed_or_small_input_is_judged_protein_by_protein(cli, references, size, verdict):
    hits = proteome("b", size) | proteome("h", size) | {"remote": [("h0", 1e-10, 60, 0.25)]}
    assert verdict in cli(*command(references / "placed", "auto", hits)).err
    assert set(scores("out.tsv", "bq0")) == {KINASE, WALL}
    assert set(scores("out.tsv", "hq0")) == {KINASE, NUCLEUS, LACTATION}
    assert table("summary.tsv").set_index("protein").loc["remote", "cellular_component_confidence"] == "high"


def test_a_split_job_has_the_whole_jobs_organism(cli, references):
    reference = references / "placed"
    queries = {f"q{number}": mutated(mutated(sequence(str(number)), 0.25, False), 0.05, 1) for number in range(30)}
    queries["stray"] = mutated(sequence("75"), 0.25, True)
    assert (
        "Organism: Bacteria, from 31"
        in cli("predict", write("q", fasta_text(queries)), "-r", reference, "-o", "whole").err
    )
    assert set(scores("whole/predictions.tsv", "stray")) == {KINASE}
    cli("split", "q", "--parts", 3, "-o", "parts")
    for part in Path("parts").iterdir():
        cli("predict", part, "-r", reference, "-o", part.stem)
    cli("merge", "part_0001", "part_0002", "part_0003", "-o", "merged")
    for path in Path("whole").iterdir():
        assert Path("merged", path.name).read_bytes() == path.read_bytes()

    # Cut by other means, the parts disagree. Their hits can still be joined and scored as a whole.
    for name, part in (("first", slice(25)), ("second", slice(25, None))):
        cli("predict", write("q", fasta_text(dict(list(queries.items())[part]))), "-r", reference, "-o", name)
    assert "the same --taxon" in cli.fails("merge", "first", "second", "-o", "joined")
    cli("merge", "first/hits.tsv", "second/hits.tsv", "-o", "hits.tsv")
    cli("score", "hits.tsv", "-r", reference, "-o", "scored.tsv")
    assert Path("scored.tsv").read_bytes() == Path("whole/predictions.tsv").read_bytes()


def test_a_whole_clade_is_held_out(cli, references):
    files = ("--sequences", "seqs.fasta"), ("--annotations", "annotations.tsv"), ("--ontology", "go.obo")
    benchmark = "benchmark", *(word for flag, name in files for word in (flag, references / name)), "-o", "out"
    clades = "--hold-out", "Proteobacteria", "--hold-out", 4751, "--taxonomy", references / "taxdump.tar.gz"
    cli(*benchmark, *clades, "--per-species", 5, "--species", "Saccharomyces cerevisiae")
    assert table("out/species.tsv")["taxon"].tolist() == [4932] * 5
    assert set(table("out/reference_annotations.tsv")["taxon"]) == {851, 9606, 424242}
    assert "--taxonomy" in cli.fails(*benchmark, "--hold-out", "Fungi", status=2)
    cli(*benchmark, "--hold-out", 851)
    assert set(table("out/species.tsv")["taxon"]) == {851}


def test_added_terms_are_filtered_by_the_organism(cli, references):
    added = "--add-terms", write("added.tsv", f"Q\t{go(NUCLEUS)}\nQ\t{go(HYDROLASE)}\n")
    messages = cli(*command(references / "placed", "Bacteria", method="consensus"), *added).err
    assert "Left out 1 added term that the organism cannot have" in messages
    assert {HYDROLASE, NUCLEUS, COMPARTMENT} & set(scores("out.tsv")) == {HYDROLASE}
