"""The commands in the README and the guide, run as they are written."""

import gzip
import re
import shlex
import shutil
import tarfile
from pathlib import Path

import pandas as pd
import pytest

from esgpfp import api
from esgpfp.formats.fasta import read_fasta
from esgpfp.formats.text import TextFile
from helpers import DATA, ENGINES, PROJECT, SAMPLE, fasta_text, run_example, scores, table, write


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT / page).read_text(), re.DOTALL)


@pytest.fixture
def downloads(monkeypatch, tmp_path):
    """Small stand-ins under the names of the real downloads and of a user's files."""
    terms = pd.read_csv(SAMPLE["annotations"], sep="\t").groupby("protein")["term"].agg(list)
    sequences = {record.id: record.sequence for record in read_fasta(TextFile(SAMPLE["sequences"]))}
    entries = (
        f"ID   {name}_ECOLI Reviewed; {len(own)} AA.\nAC   {name};\nOS   Escherichia coli.\nOC   Bacteria.\n"
        + "OX   NCBI_TaxID=562;\n"
        + "".join(f"DR   GO; {term}; F:name; IEA:Source.\n" for term in terms[name])
        + f"SQ   SEQUENCE   {len(own)} AA;  1 MW;  0 CRC64;\n     {own}\n//\n"
        for name, own in sequences.items()
    )
    Path("uniprot_sprot.dat.gz").write_bytes(gzip.compress("".join(entries).encode()))
    Path("go-basic.obo").write_bytes(gzip.decompress(SAMPLE["ontology"].read_bytes()))
    with tarfile.open("taxdump.tar.gz", "w:gz") as archive:
        archive.add(write("nodes.dmp", "2\t|\t2\t|\tdomain\t|\n562\t|\t2\t|\tspecies\t|\n"))
        archive.add(write("names.dmp", "2\t|\tBacteria\t|\t\t|\tscientific name\t|\n"))
    proteins = sorted({"A4J9Q0", *list(sequences)[::30]})
    write("proteins.fasta", fasta_text({name: sequences[name] for name in proteins}))
    write("population.txt", "\n".join(proteins))
    write("study.txt", "\n".join(name for name in proteins if "GO:0006412" in terms[name]))
    shutil.copy(DATA / "cafa_targets.fasta", "targets.fasta")
    shutil.copy(DATA / "contigs.fasta", "contigs.fasta")
    write("interproscan.tsv", "A4J9Q0\tGO:0005737\n")
    write("go-computed-taxon-constraints.obo", "[Term]\nid: GO:0005634\nrelationship: RO:0002162 NCBITaxon:2759\n")
    write("go-taxon-groupings.obo", "[Term]\nid: NCBITaxon_Union:0000004\nunion_of: NCBITaxon:2\n")
    monkeypatch.setenv("ESGPFP_MIRROR", tmp_path.as_uri())
    monkeypatch.setattr(ENGINES["mmseqs"], "train_size", 200)


@pytest.mark.parametrize(
    ("page", "result", "text"),
    [("docs/guide.md", "enriched.tsv", "translation"), ("README.md", "annotated.gff3", "GO:0009039")],
)
def test_commands(cli, downloads, page, result, text):
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *words = shlex.split(line)
        assert program == "esgpfp"
        cli(*words)
    for code in blocks(page, "python"):
        exec(code, {})
    assert text in Path(result).read_text()


def test_the_demo_needs_no_search_program(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("PATH", str(tmp_path))
    caplog.set_level("INFO", "esgpfp")
    run_example(api.demo)
    assert "embedded HMMER engine" in caplog.text
    assert "# method: consensus" in Path("esgpfp-demo/predictions.tsv").read_text()
    ncam2 = scores("esgpfp-demo/esg.tsv", "O15394")
    assert ncam2[7155] >= 0.35 > ncam2.get(6468, 0)  # cell adhesion, and protein phosphorylation
    assert set(table("esgpfp-demo/summary.tsv")["status"]) == {"annotated"}
    assert Path("esgpfp-demo/report.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("page", [PROJECT / "README.md", *PROJECT.glob("docs/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
