"""Files as people have them give the same reference as clean ones, or a message that names the cause."""

import bz2
import gzip
import lzma
from pathlib import Path

import pytest

from esgpfp import api
from esgpfp.core.reference import Reference
from esgpfp.formats.obo import read_ontology
from esgpfp.organisms.taxonomy import Taxonomy
from helpers import (
    QUICK,
    TOY_ANNOTATIONS,
    TOY_TERMS,
    fasta_text,
    gaf_row,
    go,
    obo_text,
    pairs_text,
    sequence,
    world_files,
    write,
)

PAIRS = [(protein, term) for protein, terms in TOY_ANNOTATIONS.items() for term in terms]
SEQUENCES = {name: sequence(name) for name in TOY_ANNOTATIONS}


@pytest.fixture
def files(tmp_path):
    return world_files(tmp_path / "in")


def options(files, **changes):
    given = [word for name, path in {**files, **changes}.items() if path for word in (f"--{name}", path)]
    return "build", *given, "--engine", "hmmer", "-o", "ref"


def content(folder, experimental=False):
    reference = Reference(folder)
    terms = reference.annotations.experimental if experimental else reference.annotations.terms
    return {
        name: [int(term[3:]) for term in reference.ontology.ids.take(terms[[row]].indices).to_pylist()]
        for row, name in enumerate(reference.proteins.to_pylist())
    }


def flat_file():
    entries = []
    for name, residues in SEQUENCES.items():
        links = "".join(
            f"DR   GO; {go(term)}; F:name; {'IDA' if term == 3 else 'IEA'}:Source.\n" for term in TOY_ANNOTATIONS[name]
        )
        entries.append(
            f"ID   {name}_HUMAN               Reviewed;          80 AA.\nAC   {name}; OLD{name};\n"
            "DE   RecName: Full=Something;\nOS   Homo sapiens (Human).\nOC   Eukaryota; Metazoa; Chordata.\n"
            f"OX   NCBI_TaxID=9606 {{ECO:0000313|EMBL:X}};\nDR   EMBL; X1; -; -; mRNA.\n"
            f"{links}FT   CHAIN           1..80\n"
            f"SQ   SEQUENCE   80 AA;  9000 MW;  0123456789ABCDEF CRC64;\n     {residues[:10]} {residues[10:60]}\n"
            f"     {residues[60:]}\n//\n"
        )
    return "".join(entries)


def named(terms):
    return "; ".join(f"a, b [{go(term)}]" for term in terms)


ANNOTATIONS = {
    "gaf 2.2": "!gaf-version: 2.2\n!comment\n" + "".join(gaf_row(p, t, qualifier="enables") for p, t in PAIRS) + "\n",
    "gaf of 15 columns with no header": "".join(gaf_row(p, t, columns=15) for p, t in PAIRS),
    "gaf of 18 columns with NOT and ND": "".join(gaf_row(p, t, columns=18) for p, t in PAIRS)
    + gaf_row("A", 4, qualifier="not|enables")
    + gaf_row("A", 5, qualifier="NOT")
    + gaf_row("B", 11, "ND"),
    "gpad 1.1": "!gpa-version: 1.1\n"
    + "".join(f"UniProtKB\t{p}\tenables\t{go(t)}\tPMID:1\tECO:0000314\t\t\t20100101\tSGD\t\t\n" for p, t in PAIRS)
    + f"UniProtKB\tA\tenables\t{go(1)}\tPMID:1\tECO:0000307\t\t\t20100101\tSGD\t\tgo_evidence=ND\n",
    "gpad 2.0": "".join(
        f"UniProtKB:{p}\t\tRO:0002327\t{go(t)}\tPMID:1\tECO:0000314\t\t\t2010-01-01\tSGD\t\t\n" for p, t in PAIRS
    ),
    "kaggle": "EntryID\tterm\taspect\n" + "".join(f"{p}\t{go(t)}\tMFO\n" for p, t in PAIRS),
    "uniprot export": "Entry\tGene Names\tGene Ontology (molecular function)\tGene Ontology (biological process)\n"
    + "".join(f"{p}\tx\t{named(own[:1])}\t{named(own[1:])}\n" for p, own in TOY_ANNOTATIONS.items()),
    "spreadsheet": '\ufeff"My annotations, 2020",,\r\n,,\r\nGO term,GO ID,PROTEIN\r\n'
    + "".join(f'"a, b",{go(t).lower()}, {p}\r\n,,\r\n' for p, t in PAIRS),
    "semicolons": "".join(f"{p};{go(t)};IDA;9606\r" for p, t in PAIRS),
    "lists": "".join(f"sp|{p}|X_HUMAN\t{', '.join(map(go, own))}\n" for p, own in TOY_ANNOTATIONS.items()),
    "spaces and repeats": "".join(f"{p}  {go(t)}\n" for p, t in PAIRS * 2),
    "uniprot flat file": flat_file(),
}


@pytest.mark.parametrize("form", ANNOTATIONS)
def test_annotation_formats(cli, files, form):
    cli(*options(files, annotations=write("saved", ANNOTATIONS[form])))
    assert content("ref") == TOY_ANNOTATIONS


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, bytes])
def test_compression_is_found_by_content_and_changes_nothing(files, toy, compress):
    for path in files.values():
        Path(f"{path}.gz").write_bytes(compress(path.read_bytes()))
    api.build(**{name: f"{path}.gz" for name, path in files.items()}, output="ref", settings=QUICK)
    assert Path("ref/manifest.json").read_bytes() == (toy / "manifest.json").read_bytes()


def test_order_and_uniprot_headers_change_nothing(cli, files, toy):
    cli(*options(files, sequences=write("s", fasta_text({f"sp|{n}|X_Y a title": SEQUENCES[n] for n in "EDCBA"}))))
    assert Reference("ref").digest == Reference(toy).digest


def test_a_flat_file_gives_sequences_evidence_and_lineages(cli, files):
    cli(*options(files, sequences=write("sprot.dat", flat_file()), annotations=None))
    reference = Reference("ref")
    assert reference.sequences.take(reference.sequence_of).to_pylist() == list(SEQUENCES.values())
    assert content("ref", experimental=True) == {"A": [3], "B": [3], "C": [], "D": [3], "E": []}
    taxonomy = Taxonomy.of(reference)
    (node,) = taxonomy.find("human")
    assert list(map(taxonomy.name_of, taxonomy.lineage(node))) == ["Eukaryota", "Metazoa", "Chordata", "Homo sapiens"]


def test_old_ids_are_mapped_and_the_rest_reported(cli, files):
    obsolete = "".join(
        f"[Term]\nid: {go(number)}\nname: old\nnamespace: molecular_function\nis_obsolete: true\n{more}\n"
        for number, more in (
            (90, f"replaced_by: {go(4)}\n"),
            (91, f"replaced_by: {go(90)}\n"),
            (92, f"replaced_by: {go(3)}\nreplaced_by: {go(4)}\n"),
            (93, f"consider: {go(3)}\n"),
        )
    )
    obo = obo_text(TOY_TERMS).replace("name: kinase\n", f"name: kinase\nalt_id: {go(80)}\n") + obsolete
    rows = pairs_text({"A": [80, 92], "B": [91, 93], "Z": [3]})
    messages = cli(*options(files, ontology=write("o", obo), annotations=write("a", rows))).err
    assert content("ref") == {"A": [3], "B": [4]}
    assert "mapped 2 from" in messages
    assert "left out 2 with an unknown or obsolete term, such as 'GO:0000092', 'GO:0000093'" in messages
    assert "left out 1 for proteins with no sequence, such as 'Z'" in messages


def test_ancestors_follow_part_of_within_an_aspect_and_not_regulates():
    links = f"relationship: part_of {go(22)} ! x\nrelationship: part_of {go(12)}\nrelationship: regulates {go(5)}\n"
    ontology = read_ontology(write("o", obo_text(TOY_TERMS).replace("name: wall\n", f"name: wall\n{links}")))
    (wall,) = ontology.find([go(23)])
    assert ontology.ids.take(ontology.ancestors[[wall]].indices).to_pylist() == [go(21), go(22), go(23)]
    assert ontology.depth[wall] == 2


def test_a_small_share_of_two_large_files_may_match(files):
    write(files["sequences"], fasta_text({f"P{number}": sequence(number, 12) for number in range(12_000)}))
    write(files["annotations"], pairs_text({f"P{number}": [3] for number in range(11_000, 23_000)}))
    api.build(**files, output="ref", settings=QUICK)
    assert len(Reference("ref")) == 1000


CYCLE = obo_text(TOY_TERMS | {2: ("F", "catalysis", [1, 3])})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("sequences", "", "the file is empty"),
        ("sequences", obo_text(TOY_TERMS), "looks like an OBO ontology; check the order"),
        ("sequences", fasta_text({"sp|A|X": "MKV", "A": "MKL"}), "line 3: 'A' has the accession of line 1"),
        ("sequences", flat_file()[:-20], "no closing '//'"),
        ("annotations", fasta_text(SEQUENCES), "looks like a FASTA file"),
        ("annotations", "protein\tterm\n", "no annotation is left"),
        ("annotations", "<html>Not found</html>", "a web page"),
        ("annotations", pairs_text({"gene1": [3]}), "named like 'A', 'B', 'C', annotations like 'gene1'"),
        ("annotations", pairs_text({"A": [3, *range(100, 130)]}), "lacks the terms of 30 of 31 rows"),
        ("annotations", gaf_row("A", 3) + gaf_row("B", 3)[:30], "line 2: a GAF row needs 15"),
        ("annotations", gaf_row("A", 3, qualifier="NOT"), "no annotation is left (left out: 1 qualified by NOT)"),
        ("annotations", f"protein\tterm\ttaxon\nA\t{go(3)}\thuman\n", "line 2: the taxon 'human'"),
        ("ontology", pairs_text(TOY_ANNOTATIONS), "expected an ontology"),
        ("ontology", obo_text({3: TOY_TERMS[3]}), "may be cut short"),
        ("ontology", CYCLE, "form a cycle"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_leaves_nothing(cli, files, name, text, message):
    error = cli.fails(*options(files, **{name: write("bad", text)}))
    assert message in error
    assert error.startswith("esgpfp: error: bad")
    assert sorted(path.name for path in Path().iterdir()) == ["bad", "in"]


def test_a_truncated_download_and_utf16_are_named(cli, files):
    Path("cut").write_bytes(gzip.compress(files["sequences"].read_bytes())[:-30])
    assert "cut short or damaged" in cli.fails(*options(files, sequences="cut"))
    Path("wide").write_bytes(files["annotations"].read_text().encode("utf-16"))
    assert "save it as plain UTF-8" in cli.fails(*options(files, annotations="wide"))
    assert "No such file" in cli.fails(*options(files, ontology="missing"))
    assert "try --evidence all" in cli.fails(*options(files), "--evidence", "experimental")
