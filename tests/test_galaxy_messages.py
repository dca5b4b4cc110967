"""`esgpfp-galaxy`, run as the wrappers run it. tests/galaxy has the checks that need a Galaxy."""

import ast
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from esgpfp.galaxy.wording import Wording, for_the_panel
from helpers import DATA, PROJECT

WRAPPERS = PROJECT / "tools/esgpfp"


def stored(source, name):
    """A dataset as Galaxy keeps it and describes it."""
    path = shutil.copy(DATA / source, Path(f"dataset_{len(name)}.dat").absolute())
    return {"element_identifier": name, "source_path": str(path)}


def run_job(tool, inputs, *words):
    Path("form.json").write_text(json.dumps(inputs))
    command = [Path(sys.executable).with_name("esgpfp-galaxy"), WRAPPERS / f"esgpfp_{tool}.xml", "form.json", *words]
    return subprocess.run(command, capture_output=True, text=True)


def test_an_error_names_the_field_and_the_dataset():
    queries = stored("nucleotide.fasta", "my --taxon `build`.fa")
    job = run_job("split", {"what": {"queries": queries}}, "split", queries["source_path"], "-o", "parts")
    assert (job.returncode, job.stdout) == (1, "")
    assert job.stderr.startswith("""Error: "Sequences" (my --taxon `build`.fa), line 1: 'gene' looks like""")
    assert job.stderr.endswith('or check "Genetic code"\n')


def test_an_unclear_table_is_sent_to_the_field_that_names_columns():
    table = Path("dataset_1.dat").absolute()
    table.write_text("Q63RL5\tGO:0009039\t0.5\t0.9\n")
    mine = {"element_identifier": "mine.tsv", "source_path": str(table)}
    words = "evaluate", table, "--truth", DATA / "truth.tsv", "--ontology", DATA / "go.obo.gz", "-o", "scores"
    job = run_job("evaluate", {"others": [mine]}, *words)
    assert 'give score=N under "Table with unclear columns", where N is' in job.stderr
    job = run_job("evaluate", {"others": [mine], "columns": [{"table": mine}]}, *words, f"--columns={table}:score=9")
    assert '"Its columns": "Predictions of other programs" (mine.tsv) has no column' in job.stderr


def test_an_error_comes_first_in_the_panel_and_the_dataset_lists_the_problems():
    job = run_job("validate", {}, "--to", "verdict", "validate", "--", DATA / "submission_invalid.txt")
    assert job.returncode == 1
    assert job.stdout.startswith("Error: the submission is not valid")
    assert "line 5: the score '0.00'" in Path("verdict").read_text()


def test_what_a_command_prints_goes_to_the_dataset():
    job = run_job("validate", {}, "--to", "verdict", "validate", "--", DATA / "Lab_1_9606_go.txt")
    assert (job.returncode, job.stdout) == (0, "")
    assert Path("verdict").read_text().endswith('(give "Gene Ontology").\n')


@pytest.mark.parametrize(
    ("tool", "said", "shown"),
    [
        ("export", "use --method blend, which", 'use "Method" in esgpfp predict set to "Blend", which'),
        ("score", "lower --use-hits, or search again", 'lower "Hits to use", or search again'),
        ("score", "search with more --levels", 'search with more "Levels" in esgpfp predict'),
        ("evaluate", "--known or --annotations", '"Terms known beforehand" or "Annotations for term frequencies"'),
        ("predict", "`build --from --taxonomy` helps", 'esgpfp rebuild with "NCBI taxonomy" helps'),
        ("predict", "NCBI's id '--taxon' isn't in `esgpfp fam`", "NCBI's id '--taxon' isn't in esgpfp FAM"),
        ("merge", "Missing argument. See `esgpfp merge --help`.", "Missing argument."),
        ("report", "Wrote 5 pages to report.pdf", "Wrote 5 pages"),
        ("predict", "Wrote results/hits.tsv", None),
    ],
)
def test_wording(tool, said, shown):
    assert Wording(WRAPPERS / f"esgpfp_{tool}.xml", {}, [])(said) == shown


def test_a_long_cause_leaves_room_for_the_remedy():
    shown = for_the_panel(f"Error: {'x' * 400}; give the files of one run")
    assert len(shown) <= 255
    assert shown.endswith("x...; give the files of one run")


def test_every_option_in_the_librarys_messages_has_a_field():
    wording = Wording(WRAPPERS / "esgpfp_predict.xml", {}, [])
    only_on_the_command_line = {"--swissprot", "--from", "--name", "--protein-features"}
    for path in (PROJECT / "lib/esgpfp").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Raise):
                for text in (own.value for own in ast.walk(node) if isinstance(own, ast.Constant)):
                    left = set(re.findall(r"--[a-z][a-z-]+", wording(str(text)) or ""))
                    assert left <= only_on_the_command_line, (path.name, text)
