"""Kills, full disks, dying engines, damaged references and mismatched files."""

import gzip
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from esgpfp import api
from esgpfp.building import stages
from helpers import DATA, build_world, table, world_files, write

COMMAND = [sys.executable, "-m", "esgpfp"]


def listing(folder="."):
    return sorted(str(path) for path in Path(folder).rglob("*"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def heed_signals():
    """A shell has its background jobs ignore these."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except FileNotFoundError, ProcessLookupError:
        return False


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    return build_world(tmp_path_factory.mktemp("indexed"), settings=api.BuildSettings(engine="mmseqs", train=False))


@pytest.fixture
def faulty_engine(tmp_path, monkeypatch):
    """The real MMseqs2, except that its prefilter runs the given shell code."""

    def install(code):
        (tmp_path / "bin").mkdir()
        script = f'#!/bin/sh\nif [ "$1" = prefilter ]; then {code}; fi\nexec {shutil.which("mmseqs")} "$@"\n'
        write(tmp_path / "bin/mmseqs", script).chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")

    return install


@pytest.mark.parametrize(
    ("code", "message"), [("echo Cannot write; exit 3", "status 3 (Cannot write)"), ("kill -9 $$", "was killed")]
)
def test_a_dying_engine_spares_the_earlier_result(cli, indexed, faulty_engine, code, message):
    faulty_engine(code)
    Path("out").mkdir()
    earlier = write("out/predictions.tsv", (DATA / "stored/predictions.tsv").read_text())
    assert message in cli.fails("predict", indexed.parent / "seqs.fasta", "-r", indexed, "-o", "out")
    assert (listing("out"), Path(earlier).read_text()) == ([earlier], (DATA / "stored/predictions.tsv").read_text())


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGXCPU])
def test_a_kill_leaves_no_output_and_no_child(indexed, faulty_engine, tmp_path, monkeypatch, how):
    faulty_engine(f"sleep 100 & echo $! > {tmp_path}/p; mv {tmp_path}/p {tmp_path}/pid; wait")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [*COMMAND, "predict", indexed.parent / "seqs.fasta", "-r", indexed, "-o", "out"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_signals)
    wait_until(Path("pid").exists)
    grandchild = int(Path("pid").read_text())
    assert alive(grandchild)
    process.send_signal(how)
    assert "Traceback" not in process.communicate()[1]
    wait_until(lambda: not alive(grandchild))
    assert not Path("out").exists()
    assert how == signal.SIGKILL or listing() == ["bin", "bin/mmseqs", "pid"]


def test_a_full_disk_is_one_line_and_no_output(trained):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    write("out.tsv", "earlier")
    command = [*COMMAND, "score", DATA / "stored/hits.tsv", "-r", trained, "-o", "out.tsv"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=small_disk)
    assert result.returncode == 1
    assert result.stderr.endswith("File too large; check the path, its permissions and free disk space\n")
    assert (listing(), Path("out.tsv").read_text()) == (["out.tsv"], "earlier")


def test_inputs_and_other_folders_are_never_replaced(cli, toy):
    queries = shutil.copy(toy.parent / "seqs.fasta", "hits.tsv")
    Path("link").symlink_to(queries)
    assert "is an input" in cli.fails("search", queries, "-r", toy, "-o", "link", status=2)
    assert "is an input" in cli.fails("predict", queries, "-r", toy, "-o", ".", status=2)
    assert "inside the input folder" in cli.fails("fam", "-r", toy, "-o", toy / "fam.tsv", status=2)
    assert "already exists" in cli.fails("build", "--from", toy, "-o", ".", status=2)
    assert listing() == ["hits.tsv", "link"]
    Path("out").mkdir()
    write("out/mine.txt", "")
    cli("predict", queries, "-r", toy, "-o", "out")
    assert listing("out") == ["out/hits.tsv", "out/mine.txt", "out/predictions.tsv", "out/summary.tsv"]


def test_pipes_work_in_and_out(toy):
    command = [*COMMAND, "search", "/dev/stdin", "-r", toy, "-o", "/dev/stdout"]
    result = subprocess.run(
        command, input=(toy.parent / "seqs.fasta").read_text(), capture_output=True, text=True, check=True
    )
    assert "\n1\tE\tE\t" in result.stdout


def test_a_pipe_is_refused_where_a_file_is_read_twice(cli, trained):
    os.mkfifo("pipe")
    report = "report", "pipe", "--hits", DATA / "stored/hits.tsv", "-r", trained
    for command in (("merge", "pipe"), report):
        assert "cannot be a pipe" in cli.fails(*command, "-o", "out")


def test_predictions_are_not_taken_as_the_truth(cli, trained):
    command = "evaluate", DATA / "truth.tsv", "-r", trained, "-o", "out", "--truth"
    assert "looks like an esgpfp predictions table" in cli.fails(*command, DATA / "stored/predictions.tsv")
    rows = "A7UXE4\tGO:0003723\t1.00\n"
    assert "line 2: has the score '0.05'" in cli.fails(*command, write("t", rows + "A7UXE4\tGO:0005634\t0.05\n"))
    cli(*command, write("t", rows))


def test_predictions_cut_in_their_last_column(cli, trained):
    whole, command = (DATA / "stored/predictions.tsv").read_text(), ("-r", trained, "--format", "gmt", "-o", "out")
    cli("export", write("p", whole[:-1]), *command)
    assert "cut short" in cli.fails("export", write("p", whole[:-3]), *command)


@pytest.mark.parametrize(
    ("piece", "message"),
    [(b"M" * 10**6, "characters long"), (b"MKL\n" * 250_000, "over the limit")],
    ids=["line", "record"],
)
def test_a_giant_record_is_refused_under_a_memory_cap(toy, piece, message):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    Path("q").write_bytes(gzip.compress(b">x\n") + gzip.compress(piece) * 2000)
    command = [*COMMAND, "predict", "q", "-r", toy, "-o", "out"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert (result.returncode, listing()) == (1, ["q"])
    assert message in result.stderr


def test_jobs_share_a_reference_and_leave_it_untouched(indexed):
    before = {name: Path(name).stat().st_mtime_ns for name in [str(indexed), *listing(indexed)]}
    command = [*COMMAND, "predict", indexed.parent / "seqs.fasta", "-r", indexed, "--levels", "1", "-o"]
    assert [job.wait() for job in [subprocess.Popen([*command, name]) for name in "ab"]] == [0, 0]
    assert table("a/predictions.tsv").equals(table("b/predictions.tsv"))
    assert before == {name: Path(name).stat().st_mtime_ns for name in [str(indexed), *listing(indexed)]}


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("proteins.arrow", flip_a_byte),
        ("terms.arrow", Path.unlink),
        ("sequences.arrow", lambda path: path.write_bytes(path.read_bytes()[:-8])),
        ("manifest.json", lambda path: path.write_text("[]")),
    ],
)
def test_a_damaged_reference(cli, toy, name, damage):
    damage(Path(shutil.copytree(toy, "ref"), name))
    assert f"damaged ({name}" in cli.fails("predict", toy.parent / "seqs.fasta", "-r", "ref", "-o", "out")


def edit_manifest(**changes):
    path = Path("ref/manifest.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    "spoil", [lambda: edit_manifest(engine={"name": "mmseqs", "version": "1"}), Path("ref/index/targets").unlink]
)
def test_an_old_or_damaged_index_is_mended(cli, indexed, spoil):
    shutil.copytree(indexed, "ref")
    spoil()
    command = "search", indexed.parent / "seqs.fasta", "--levels", 1, "-o", "hits.tsv", "-r"
    assert "`esgpfp build --from`" in cli.fails(*command, "ref")
    cli("build", "--from", "ref", "-o", "mended")
    cli(*command, "mended")
    assert table("hits.tsv")["subject"][0] == "A"


def test_files_from_a_later_release_are_refused(cli, toy, trained):
    shutil.copytree(toy, "ref")
    edit_manifest(format_version=99)
    assert "upgrade esgpfp" in cli.fails("info", "-r", "ref")
    later = write("hits.tsv", (DATA / "stored/hits.tsv").read_text().replace("hits 1", "hits 99"))
    assert "upgrade esgpfp" in cli.fails("score", later, "-r", trained, "-o", "out")


def test_files_from_another_reference_are_refused(cli, toy, trained):
    hits, predictions, fam = (DATA / f"stored/{name}.tsv" for name in ("hits", "predictions", "fam"))
    cli("search", toy.parent / "seqs.fasta", "-r", toy, "-o", "own.tsv")
    for command in (["score", hits], ["score", "own.tsv", "--fam", fam], ["export", predictions, "--format", "gmt"]):
        assert "made with another reference" in cli.fails(*command, "-r", toy, "-o", "out")
    assert "is not a reference" in cli.fails("score", toy, "-r", hits, "-o", "out")
    cut = write("cut.tsv", hits.read_text()[:-30])
    assert "cut short" in cli.fails("score", cut, "-r", trained, "-o", "out")


def test_a_missing_engine(cli, indexed, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt-get install mmseqs2" in cli.fails("search", indexed.parent / "seqs.fasta", "-r", indexed, "-o", "out")
    files = [word for name, path in world_files(tmp_path / "in").items() for word in (f"--{name}", path)]
    assert "apt-get install ncbi-blast+" in cli.fails("build", *files, "-o", "ref", "--engine", "psiblast")
    assert "uses the embedded HMMER engine" in cli("build", *files, "-o", "ref").err
    monkeypatch.setattr(stages, "MAX_SEQUENCES_FOR_HMMER", 4)
    assert "would take days" in cli.fails("build", *files, "-o", "large")


@pytest.mark.parametrize(
    "option",
    [("--levels", 7), ("--threads", 0), ("--min-score", "nan"), ("--method", "best"), ("--fam", "f", "--no-fam")],
)
def test_bad_usage(cli, toy, option):
    assert option[0] in cli.fails("predict", "q", "-r", toy, "-o", "out", *option, status=2)


def test_an_evaluation_spares_other_files_in_its_folder(cli, toy):
    truth = "--truth", toy.parent / "annotations.tsv", "-r", toy
    cli("predict", toy.parent / "seqs.fasta", "-r", toy, "-o", "out")
    assert "summary.tsv is not a result of this" in cli.fails(
        "evaluate", "out/predictions.tsv", *truth, "-o", "out", status=2
    )
    write("proteins.tsv", "mine")
    cli("evaluate", "out/predictions.tsv", *truth, "-o", ".")
    assert Path("proteins.tsv").read_text() == "mine"


def test_an_option_of_another_method_is_pointed_out(cli, trained):
    messages = cli(
        "score", DATA / "stored/hits.tsv", "-r", trained, "-o", "out", "--propagate", "--stage-weight", 1
    ).err
    assert "The method consensus does not use --propagate, --stage-weight" in messages
