"""The Python interface as a notebook uses it, and its examples."""

import inspect
import re
from pathlib import Path

import pytest
from Bio import SeqIO
from pandas.testing import assert_frame_equal

from esgpfp import api
from helpers import DATA, run_example, sequence, table

QUERIES = DATA / "queries.fasta"
PUBLIC = [name for name in api.__all__ if name.islower()]


@pytest.mark.parametrize("name", [*sorted(set(PUBLIC) - {"demo"}), "Reference"])
def test_example(name):
    Path("test-data").symlink_to(DATA)
    run_example(getattr(api, name))


@pytest.mark.parametrize("name", PUBLIC)
def test_each_argument_is_documented(name):
    function = getattr(api, name)
    documented = re.findall(r"^    (\w+): \S", inspect.getdoc(function), re.MULTILINE)
    assert sorted(documented) == sorted(inspect.signature(function).parameters)


def test_sequences_in_memory_give_what_their_file_gives(trained):
    reference, records = api.Reference(trained), list(SeqIO.parse(QUERIES, "fasta"))
    api.predict(QUERIES, reference=trained, output="out")
    stored = api.read_results("out")
    assert stored.predictions["score"].tolist() == table("out/predictions.tsv")["score"].tolist()
    as_typed = {record.id: f"{str(record.seq).lower()[:9]}\n{record.seq[9:]}*" for record in records}
    for queries in (records, iter(records), SeqIO.to_dict(records), as_typed):
        held = api.predict(queries, reference=reference)
        for name in ("summary", "predictions", "hits"):
            assert_frame_equal(getattr(held, name), getattr(stored, name))
        assert held.provenance == stored.provenance
    assert [path.name for path in Path().iterdir()] == ["out"]


def test_ids_stay_text_in_a_frame(toy):
    ids = ["007", "NA", "=1+1", "#x"]
    results = api.predict(dict.fromkeys(ids, sequence("A")), reference=toy)
    assert results.summary["protein"].tolist() == results.predictions["protein"].unique().tolist() == ids


def test_a_run_with_no_prediction_has_an_empty_frame(toy):
    results = api.predict({"x": "MKV"}, reference=toy)
    assert results.predictions.empty
    assert results.summary["status"].tolist() == ["too short to search"]


@pytest.mark.parametrize(
    ("queries", "message"),
    [
        ({}, "no sequence"),
        (["MKVLAAGIV"], "a dict of ids"),
        ({"x": None}, "a dict of ids"),
        ({"x": "MK?"}, "holds '?'"),
    ],
)
def test_bad_sequences_in_memory(toy, queries, message):
    with pytest.raises(api.InputError, match=re.escape(message)):
        api.predict(queries, reference=toy)


def test_results_in_memory_go_wherever_their_files_go(trained):
    held, stored = (api.predict(QUERIES, reference=trained, output=output) for output in (None, "out"))
    made = []
    for results in (held, stored, "out"):
        api.export(results, reference=trained, output="sets", settings=api.ExportSettings(format="gmt"))
        made.append(
            [
                Path("sets").read_text(),
                api.explain("Q63RL5", "urease activity", results, reference=trained),
                api.evaluate(results, truth=DATA / "truth.tsv", reference=trained)["value"].tolist(),
                api.score(results, reference=trained).predictions.equals(held.predictions),
            ]
        )
    assert made[0] == made[1] == made[2]
    assert made[0][-1]
    api.report(held, reference=trained, output="report.pdf", proteins="Q63RL5")
    assert Path("report.pdf").stat().st_size > 20_000


def test_results_do_not_show_a_later_runs_files(toy):
    first = api.predict({"a": sequence("A")}, reference=toy, output="out")
    api.predict({"b": sequence("B")}, reference=toy, output="out")
    with pytest.raises(api.InputError, match="replaced by another run"):
        _ = first.summary
