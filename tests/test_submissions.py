import os
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from esgpfp import api
from esgpfp.runtime.errors import EsgpfpError
from helpers import DATA, go, metrics, scores_text, table, write

HUMAN, MOUSE = "T96060000001", "T100900000002"
NAME = "Lab_1_9606_go.txt"
GOOD = ["AUTHOR Lab", "MODEL 1", "KEYWORDS k-mers, homolog.", f"{HUMAN} {go(3)} 0.50", f"{HUMAN} {go(4)} 1.00", "END"]
TEXT = "\n".join(GOOD) + "\n"


@pytest.fixture
def export(cli, toy):
    def run(predictions, output, *options, status=0):
        words = "export", write("p.tsv", scores_text(predictions)), "-r", toy, "-o", output, "--format", *options
        if status:
            error = cli.fails(*words, status=status)
            assert not Path(output).exists()
            return error
        run.messages = cli(*words).err
        assert api.validate(output) == []
        return zipfile.ZipFile(output) if output.endswith("zip") else Path(output).read_text().splitlines()

    return run


def zipped(name, files):
    with zipfile.ZipFile(name, "w") as archive:
        for member, text in files.items():
            archive.writestr(member, text)
    return name


def test_cafa_text(export):
    lines = export({HUMAN: {3: 0.001, 4: 0.996, 5: 0.345}}, "Lab_2_9606_go.txt", "cafa", "--model", 2)
    rows = [f"{HUMAN}\t{go(4)}\t1.00", f"{HUMAN}\t{go(5)}\t0.35", f"{HUMAN}\t{go(3)}\t0.01"]
    assert lines == ["AUTHOR Lab", "MODEL 2", "KEYWORDS sequence alignment, homolog.", *rows, "END"]


def test_cafa_text_on_standard_output_needs_no_name(cli, toy):
    predictions = write("p.tsv", scores_text({HUMAN: {3: 0.5}}))
    printed = cli("export", predictions, "-r", toy, "-o", "-", "--format", "cafa", "--author", "Lab").out
    assert printed.startswith("AUTHOR Lab\n") and printed.endswith(f"{HUMAN}\t{go(3)}\t0.50\nEND\n")


def test_kaggle_has_three_significant_figures(export):
    lines = export({"P1": {3: 0.012345, 4: 0.99971, 5: 0.00002}}, "out.tsv", "kaggle")
    assert lines == [f"P1\t{go(4)}\t1.0", f"P1\t{go(3)}\t0.0123", f"P1\t{go(5)}\t0.00002"]


def test_the_term_limit_drops_what_propagation_restores_before_low_scores(export):
    scores = {"P1": {1: 1, 2: 0.9, 3: 0.9, 12: 0.8, 14: 0.3, 5: 0.2, 23: 0.1}}
    lines = export(scores, "out.tsv", "kaggle", "--max-terms", 4)
    assert [line.split("\t")[1] for line in lines] == [go(3), go(12), go(14), go(5)]
    assert "most useful terms of 1 target" in export.messages


def test_a_zip_has_a_file_for_each_taxon(export):
    archive = export({HUMAN: {3: 0.5}, MOUSE: {4: 0.5}}, "Lab.zip", "cafa", "--author", "Lab")
    assert archive.namelist() == ["Lab_1_10090_go.txt", NAME]
    assert archive.read(NAME).decode().splitlines()[3:] == [f"{HUMAN}\t{go(3)}\t0.50", "END"]
    taxa = write("taxa", "EFI12345\t4932\n")
    archive = export({"EFI12345": {3: 0.5}}, "Old.zip", "cafa", "--taxa", taxa, "--cafa-round", 3)
    assert archive.namelist() == ["Old_1_4932.txt"]


@pytest.mark.parametrize(
    ("targets", "output", "options", "status", "problem"),
    [
        ([HUMAN], "Lab.zip", ["--author", "My-Lab"], 2, "letters and digits only"),
        ([HUMAN], "Läb.zip", [], 2, "give --author"),
        ([HUMAN], "submission.zip", ["--author", "Lab"], 2, "give -o the name Lab.zip"),
        ([HUMAN], "submission.txt", ["--author", "Lab"], 2, f"give -o the name {NAME}"),
        ([HUMAN, MOUSE], NAME, [], 2, "these targets have 2; give -o Lab.zip"),
        (["P12345"], "Lab.zip", [], 1, "'P12345' must be T, M or EFI"),
        (["M12345"], "Lab.zip", [], 1, "no taxon is known for 'M12345'"),
        (["T49320000001"], "Lab.zip", [], 1, "4932 is not among CAFA4's"),
        ([HUMAN], "Lab.zip", ["--taxa", "taxa"], 1, "is not of its file's taxon, 10090"),
    ],
)
def test_export_refuses_what_the_organisers_would(export, targets, output, options, status, problem):
    write("taxa", f"{HUMAN}\t10090\n")
    assert problem in export({target: {3: 0.5} for target in targets}, output, "cafa", *options, status=status)


def test_whatever_export_writes_is_valid(toy):
    scores = st.dictionaries(st.sampled_from([1, 3, 4, 14]), st.floats(1e-9, 1), min_size=1)
    written = []

    @given(st.dictionaries(st.sampled_from([HUMAN, MOUSE, "T96060000002"]), scores, min_size=1), st.integers(3, 4))
    def check(predictions, cafa_round):
        path = write("p.tsv", scores_text(predictions))
        for output in ["Lab.zip", "Lab.ZIP", "Other.zip", NAME, "Lab_1_9606.txt", f"{NAME}.gz", "out"]:
            for form in ("cafa", "kaggle"):
                settings = api.ExportSettings(format=form, author="Lab", cafa_round=cafa_round)
                try:
                    api.export(path, reference=toy, output=output, settings=settings)
                except EsgpfpError:
                    continue
                assert api.validate(output, format=form, reference=toy) == []
                written.append((form, output))
                Path(output).unlink()

    check()
    assert {output for form, output in written if form == "cafa"} == {"Lab.zip", NAME, "Lab_1_9606.txt"}


@pytest.mark.parametrize(("form", "tolerance"), [("cafa", 0.01), ("kaggle", 0.002)])
def test_an_export_scores_as_its_predictions_do(trained, form, tolerance):
    tables = {"predictions": api.read_results(DATA / "stored").predictions[["protein", "term", "score"]]}
    tables["truth"] = table(DATA / "truth.tsv")
    proteins = sorted({protein for own in tables.values() for protein in own["protein"]})
    targets = {protein: f"T9606{number:07}" for number, protein in enumerate(proteins)}
    for name, own in tables.items():
        own.assign(protein=own["protein"].map(targets)).to_csv(name, sep="\t", index=False)
    api.export("predictions", reference=trained, output="Lab.zip", settings=api.ExportSettings(format=form))
    before, after = (
        metrics(api.evaluate(path, truth="truth", reference=trained))["all", "fmax"]
        for path in ("predictions", "Lab.zip")
    )
    assert after == approx(before, abs=tolerance)
    assert before > 0.5


@pytest.mark.parametrize(
    ("line", "text", "problem"),
    [
        (1, "AUTHOR Two Words", "AUTHOR and one word"),
        (1, "MODEL 1", "must begin with AUTHOR"),
        (2, "MODEL 4", "MODEL and 1, 2 or 3"),
        (3, "KEYWORDS Homolog.", "keywords: 'Homolog'"),
        (4, "ACCURACY 1 PR=75", "like ACCURACY"),
        (1, "AUTHOR Other", "name says AUTHOR Lab"),
        (2, "MODEL 2", "name says MODEL 1"),
        (4, f"{MOUSE} {go(3)} 0.50", "not of its file's taxon, 9606"),
        (4, f"P12345 {go(3)} 0.50", "T, M or EFI"),
        (4, f"{HUMAN} GO:3 0.50", "not a GO id"),
        (4, f"{HUMAN} {go(99)} 0.50", "not in the ontology"),
        (5, f"{HUMAN} {go(4)} 0.00", "two decimals"),
        (5, f"{HUMAN} {go(4)} 0.5", "two decimals"),
        (5, f"{HUMAN} {go(3)} 0.70", "earlier line"),
        (5, "", "three fields"),
        (6, f"{HUMAN} {go(5)} 0.50", "must be END"),
        (7, "more", "nothing may follow END"),
    ],
)
def test_validate_names_the_line(toy, line, text, problem):
    lines = [*GOOD[: line - 1], text, *GOOD[line:]]
    (found,) = api.validate(write(NAME, "\n".join(lines) + "\n"), reference=toy)
    assert found.startswith(f"{NAME}, line {line}: ")
    assert problem in found


def test_accuracy_needs_keywords_before_it():
    accuracy = "ACCURACY 1 PR=0.50; RC=0.25\n"
    assert api.validate(write(NAME, TEXT.replace(GOOD[3], accuracy + GOOD[3]))) == []
    (found,) = api.validate(write(NAME, TEXT.replace(GOOD[2] + "\n", accuracy)))
    assert "after KEYWORDS" in found


@pytest.mark.parametrize(
    ("name", "files", "problem"),
    [
        ("mine.txt", None, "the name must be like MyLab_1_9606_go.txt"),
        ("entry.zip", {NAME: TEXT}, "must be named Lab.zip"),
        ("A-B.zip", {"A-B_1_9606_go.txt": TEXT}, "the team in letters and digits"),
        ("Lab.zip", {NAME: TEXT, "Two_1_9606_go.txt": TEXT.replace("Lab", "Two")}, "must be named Two.zip"),
        ("Lab.zip", {NAME: TEXT, f"again/{NAME}": TEXT}, "another file of this name"),
        ("Lab.zip", {NAME: TEXT, "Lab_2_9606.txt": TEXT.replace("MODEL 1", "MODEL 2")}, "the name must be like"),
        ("Lab.zip", {"Lab_1_9913_go.txt": TEXT.replace("T9606", "T9913")}, "9913 is not among CAFA4's"),
        ("Lab.zip", {"Lab_1_10090_go.txt": f"{MOUSE}\t{go(3)}\t0.50\n", NAME: TEXT}, "must begin with AUTHOR"),
        ("Lab.zip", {NAME: f"{HUMAN}\t{go(3)}\t0.50\n"}, "must begin with AUTHOR"),
        ("two.zip", {"a.tsv": f"P1\t{go(3)}\t0.5\n", "b.tsv": f"P2\t{go(3)}\t0.5\n"}, "Kaggle takes one file"),
        ("Lab.zip", {}, "is empty"),
    ],
)
def test_one_set_of_rules_holds_for_the_names_and_all_files(name, files, problem):
    assert problem in api.validate(write(name, TEXT) if files is None else zipped(name, files))[0]


def test_the_verdict_names_its_rules_and_its_gaps(cli, toy):
    verdict = cli("validate", zipped("Lab.zip", {NAME: TEXT})).out
    assert "valid by CAFA4's rules" in verdict and "targets are in the organisers' files" in verdict
    assert "ontology" in verdict and "ontology" not in cli("validate", "Lab.zip", "-r", toy).out
    assert "not valid by CAFA3's rules" in cli.fails("validate", "Lab.zip", "--cafa-round", 3)
    assert "that the round has these taxa" in cli("validate", write("Lab_1_9606.txt", TEXT)).out
    reading, writing = os.pipe()
    os.write(writing, TEXT.encode())
    os.close(writing)
    assert "the file's name, since it came through a pipe" in cli("validate", f"/dev/fd/{reading}").out


def test_validate_kaggle(cli):
    rows = scores_text({"P1": dict.fromkeys(range(1502), 0.5), "P2": {1: 0.1234, 2: 1.5}}) + "P2\tText\t0.5\tWords.\n"
    problems = api.validate(write("s.tsv", rows))
    assert [problem.split(":")[0] for problem in problems] == [f"s.tsv, line {line}" for line in (1501, 1503, 1504)]
    assert "not valid" in cli.fails("validate", "s.tsv")


def test_descriptions_in_words():
    five = "P1\tText\t0.25\tCuts DNA.\n" * 5
    assert api.validate(write("s.tsv", five)) == []
    faults = ["P1\tText\t0.2\tA sixth.", "P2\tText\t2\tSure.", "P3\tText\t0.2\tMakes café.", "P4\tText\t0.2"]
    problems = api.validate(write("s.tsv", five + "\n".join(faults)))
    expected = ["more than 5 Text rows", "at most 1", "printable ASCII", "four fields"]
    assert all(words in problem for words, problem in zip(expected, problems, strict=True))
