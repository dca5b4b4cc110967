"""No user's file is lost or laid open, and our own tables show whether they are whole."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from esgpfp import api
from helpers import DATA, TOY_TERMS, fasta_text, go, obo_text, sequence, table, world_files, write

COMMAND = [sys.executable, "-m", "esgpfp"]


@pytest.fixture
def commands(toy):
    sequences, annotations, ontology = (toy.parent / name for name in ("seqs.fasta", "annotations.tsv", "go.obo"))
    sources = "--sequences", sequences, "--annotations", annotations, "--ontology", ontology
    return {
        "predict": ("predict", sequences, "-r", toy),
        "search": ("search", sequences, "-r", toy),
        "evaluate": ("evaluate", annotations, "--truth", annotations, "-r", toy),
        "benchmark": ("benchmark", *sources),
        "build": ("build", *sources, "--engine", "hmmer"),
        "fam": ("fam", "-r", toy),
        "demo": ("demo",),
    }


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(("predict", name) for name in ("summary.tsv", "hits.tsv")),
        *(("benchmark", name) for name in ("truth.tsv", "targets.fasta", "reference_sequences.fasta")),
        ("evaluate", "summary.tsv"),
    ],
)
def test_only_our_own_earlier_output_is_replaced(cli, commands, command, name):
    for _ in range(2):
        cli(*commands[command], "-o", "out")
    write(f"out/{name}", ">mine\nMKV\n")
    before = contents("out")
    assert f"{name} is not a result of this command" in cli.fails(*commands[command], "-o", "out", status=2)
    assert contents("out") == before


def test_a_summary_with_the_users_notes_is_theirs(cli, commands):
    cli(*commands["predict"], "-o", "out")
    write("out/summary.tsv", Path("out/summary.tsv").read_text().replace("\n", "\tnote\n"))
    assert "is in the way" in cli.fails(*commands["predict"], "-o", "out", status=2)


def test_the_demo_spares_a_users_report(cli):
    write("report.pdf", "mine")
    assert "report.pdf is not from the demo" in cli.fails("demo", "-o", ".", status=2)
    assert contents(".") == {"report.pdf": b"mine"}


@pytest.mark.parametrize("command", ["predict", "search", "evaluate", "benchmark", "build", "demo"])
def test_an_empty_name_and_a_dash_make_no_file(cli, commands, command):
    assert "name of an output is empty" in cli.fails(*commands[command], "-o", "", status=2)
    if command == "search":
        assert "\n1\tE\tE\t" in cli(*commands[command], "-o", "-").out
    else:
        assert "writes a folder" in cli.fails(*commands[command], "-o", "-", status=2)
    assert contents(".") == {}


def test_standard_output_is_appended_to(cli, commands):
    cli(*commands["fam"], "-o", "fam.tsv")
    Path("link").symlink_to("/dev/stdout")
    write("log", "before\n")
    with Path("log").open("a") as log:
        for name in ("/dev/stdout", "link", f"/dev/fd/{log.fileno()}"):
            command = [*COMMAND, *commands["fam"], "-o", name]
            subprocess.run(command, stdout=log, stderr=subprocess.DEVNULL, pass_fds=[log.fileno()], check=True)
    assert Path("log").read_text() == "before\n" + Path("fam.tsv").read_text() * 3


def test_what_is_replaced_keeps_its_permissions(cli, commands):
    cli(*commands["predict"], "-o", "out")
    Path("ref").mkdir()
    write("fam.tsv", "")
    modes = {"out/summary.tsv": 0o600, "fam.tsv": 0o640, "ref": 0o700}
    for name, mode in modes.items():
        Path(name).chmod(mode)
    for command, name in (("predict", "out"), ("fam", "fam.tsv"), ("build", "ref")):
        cli(*commands[command], "-o", name)
    assert {name: stat.S_IMODE(Path(name).stat().st_mode) for name in modes} == modes


def test_a_folder_that_exists_is_filled_and_not_replaced(cli, commands):
    """As a mount point must be."""
    Path("disk/lost+found").mkdir(parents=True)
    before = Path("disk").stat().st_ino
    cli(*commands["build"], "--neighbors", "-o", "disk")
    assert (Path("disk").stat().st_ino, len(api.Reference("disk"))) == (before, 5)
    assert [name for name in os.listdir("disk") + os.listdir() if "partial" in name] == []  # noqa: PTH208


def cut(path, rows=1):
    write(path, "".join(Path(path).read_text().splitlines(keepends=True)[:-rows]))


@pytest.fixture
def parts(cli, toy):
    cli("split", toy.parent / "seqs.fasta", "--parts", 2, "-o", "parts")
    for number in "12":
        cli("predict", f"parts/part_000{number}.fasta", "-r", toy, "-o", number)


@pytest.mark.parametrize("name", ["", "/hits.tsv", "/predictions.tsv", "/summary.tsv"])
def test_merge_needs_every_part_whole(cli, parts, name):
    assert "split in 2, but part 1 is missing" in cli.fails("merge", f"2{name}", "-o", "all")
    cut(f"2{name or '/summary.tsv'}")
    assert "is cut short: it has" in cli.fails("merge", f"1{name}", f"2{name}", "-o", "all")
    assert not Path("all").exists()


def test_a_part_keeps_its_label_through_search_and_score(cli, toy, parts):
    cli("score", "2/hits.tsv", "-r", toy, "-o", "again.tsv")
    assert "part 1 is missing" in cli.fails("merge", "again.tsv", "-o", "all")
    cli("merge", "1/predictions.tsv", "again.tsv", "-o", "all")
    assert "part" not in api.Results({"predictions": "all"}).provenance


def test_a_part_of_the_proteins_shows_if_it_was_cut(cli, toy, parts):
    assert table("1/summary.tsv")["description"].isna().all()
    write("both", Path("parts/part_0001.fasta").read_text() + Path("parts/part_0002.fasta").read_text())
    assert len(api.predict("both", reference=toy).summary) == 5
    cut("parts/part_0002.fasta", 2)
    assert "a part from `split` that was cut short" in cli.fails(
        "search", "parts/part_0002.fasta", "-r", toy, "-o", "o"
    )


@pytest.mark.parametrize("states_rows", [True, False])
def test_hits_cut_before_level_2(cli, toy, commands, states_rows):
    cli(*commands["search"], "-o", "hits.tsv")
    lines = Path("hits.tsv").read_text().splitlines(keepends=True)
    write("hits.tsv", "".join(own for own in lines if own[0] != "2" and (states_rows or "# rows" not in own)))
    assert "is cut short" in cli.fails("score", "hits.tsv", "-r", toy, "--method", "esg", "-o", "out")


def test_other_tables_cut_at_a_line_end(cli, toy, commands):
    for command in ("predict", "fam", "benchmark"):
        cli(*commands[command], "-o", command)
    readers = {
        "fam": ("score", "predict", "--method", "pfp", "--fam", "fam"),
        "benchmark/reference_annotations.tsv": (
            "evaluate",
            "predict",
            "--truth",
            "benchmark/reference_annotations.tsv",
        ),
        "predict/summary.tsv": ("export", "predict", "--format", "gmt"),
        "predict/predictions.tsv": ("export", "predict/predictions.tsv", "--format", "gmt"),
    }
    for number, (path, command) in enumerate(readers.items()):
        cli(*command, "-r", toy, "-o", number)
        cut(path)
        assert f"{path}: is cut short: it has" in cli.fails(*command, "-r", toy, "-o", number)
    filtered = "".join(own for own in Path(path).read_text().splitlines(True) if not own.startswith("# rows"))
    cli("export", write("filtered", filtered), "--format", "gmt", "-r", toy, "-o", "sets")


def test_names_that_begin_with_an_apostrophe_stay_as_they_are(cli, tmp_path):
    files = world_files(tmp_path / "in")
    write(files["ontology"], obo_text(TOY_TERMS | {4: ("F", "'de novo' folding", [2])}))
    api.build(**files, output="ref", settings=api.BuildSettings(engine="hmmer"))
    ids = ["'=looks", "''twice", "'once"]
    results = api.predict(dict.fromkeys(ids, sequence("C")), reference="ref", output="out")
    assert set(table("out/predictions.tsv").query(f"term == '{go(4)}'")["name"]) == {"'de novo' folding"}
    assert table("out/summary.tsv")["molecular_function"][0].startswith("'de novo' folding [")
    assert results.summary["protein"].tolist() == ids


@pytest.mark.parametrize("format", ["pairs", "clusterprofiler", "topgo", "gmt", "gaf"])
def test_a_formula_in_an_id_does_not_run_from_an_export(cli, toy, format):
    formula = '=HYPERLINK("http://example.org")'
    cli("predict", write("q", fasta_text({formula: sequence("A"), "-1": sequence("A")})), "-r", toy, "-o", "out")
    messages = cli("export", "out", "-r", toy, "--format", format, "-o", "export").err
    cells = Path("export").read_text().split()
    assert (formula in cells, f"'{formula}" in cells, "-1" in cells) == (False, True, True)
    assert "1 name that a spreadsheet would run" in messages


def test_tables_that_state_no_rows_still_merge(cli):
    for name in ("predictions.tsv", "summary.tsv", "hits.tsv"):
        for stored in (DATA / "stored" / name, DATA / "version2/results" / name):
            cli("merge", stored, "-o", "merged")
            assert Path("merged").read_text().splitlines()[1:] == stored.read_text().splitlines()[1:]
