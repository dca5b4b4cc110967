"""Each command's time on one protein and on a proteome, from the command line and from Python; and growth."""

import argparse
import contextlib
import random
import time
from pathlib import Path
from typing import Any

from esgpfp import api
from esgpfp.formats.fasta import read_fasta, write_fasta
from esgpfp.formats.text import TextFile
from timing import ESGPFP, markdown, timed

Job = tuple[list[object], dict[str, Any]]  # the command's words, and the same as its function's arguments


def jobs(protein: str, reference: api.Reference) -> dict[str, Job]:
    """In an order in which each finds its inputs."""

    def job(*inputs: str, words: tuple[object, ...] = (), settings: object = None, **files: object) -> Job:
        options = [word for name, value in files.items() for word in (f"--{name}", value)]
        paths = [Path(word) if isinstance(word, api.Reference) else word for word in options]
        return [*inputs, *paths, *words], {"inputs": inputs, **files} | ({"settings": settings} if settings else {})

    known, kaggle = {"reference": reference}, api.ExportSettings(format="kaggle")
    explained = ["out", protein, "", "-r", reference.folder], {"inputs": (protein, "", "out"), **known}
    return {
        "predict": job("queries.fasta", output="out", **known),
        "search": job("queries.fasta", output="hits.tsv", **known),
        "score": job("hits.tsv", output="scored.tsv", **known),
        "explain": explained,
        "report": job("out", output="report.pdf", **known),
        "export": job("out", output="submission.tsv", words=("--format", "kaggle"), settings=kaggle, **known),
        "validate": job("submission.tsv"),
        "enrich": job("out", study="study.txt", output="enriched.tsv", **known),
        "evaluate": job("out", truth="truth.tsv", output="scores", **known),
        "split": job("queries.fasta", parts=1, output="parts"),
        "merge": job("out", output="merged"),
        "info": job(**known),
    }


def each_command(records: list[tuple[str, str]], reference: api.Reference, work: Path) -> dict[str, str]:
    """The Python figure is for a reference that is open and has been used."""
    work.mkdir(parents=True)
    found = {}
    with contextlib.chdir(work):
        write_fasta(Path("queries.fasta"), records)
        rows = api.predict(dict(records[:200]), reference=reference).predictions.query("confidence == 'high'")
        rows[["protein", "term"]].to_csv("truth.tsv", sep="\t", index=False)
        rows["protein"].drop_duplicates().to_csv("study.txt", header=False, index=False)
        for name, (words, arguments) in jobs(rows["protein"].iloc[0], reference).items():
            command = timed(ESGPFP, name, *words).seconds
            inputs = arguments.pop("inputs") or [arguments.pop("reference")]
            arguments |= {"output": "again-" + arguments["output"]} if "output" in arguments else {}
            started = time.perf_counter()
            getattr(api, name)(*inputs, **arguments)
            found[name] = f"{command:.2f} s, {time.perf_counter() - started:.2f} s"
    return found


def growth(sequences: list[str], reference: api.Reference, work: Path, size: int) -> list[dict[str, object]]:
    """The queries are real proteins with a tenth of their residues replaced."""
    rng, rows = random.Random(1), []

    def changed(sequence: str) -> str:
        return "".join(rng.choice("ACDEFGHIKLMNPQRSTVWY") if rng.random() < 0.1 else letter for letter in sequence)

    for number in (size, 10 * size):
        write_fasta(work / "many.fasta", enumerate(map(changed, rng.choices(sequences, k=number))))
        cost = timed(ESGPFP, "predict", work / "many.fasta", "-r", reference.folder, "-o", work / f"out{number}")
        rows.append({"Proteins": f"{number:,}", **cost.columns()})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, required=True, help="with stored neighbors")
    parser.add_argument("--proteome", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="a new folder")
    parser.add_argument("--growth", type=int, help="also predict this many proteins, and ten times as many")
    given = parser.parse_args()
    reference, work = api.Reference(given.reference.absolute()), given.work.absolute()
    records = [record[:2] for record in read_fasta(TextFile(given.proteome))]
    summary = api.predict(dict(records[:100]), reference=reference).summary.query("confidence == 'high'")
    typical = summary.sort_values("length")["protein"].iloc[len(summary) // 2]
    sizes = {"1 protein": [(typical, dict(records)[typical])], f"{len(records):,} proteins": records}
    columns = {size: each_command(own, reference, work / str(len(own))) for size, own in sizes.items()}
    print(
        markdown(
            [{"Command": name} | {size: own[name] for size, own in columns.items()} for name in columns["1 protein"]]
        )
    )
    if given.growth:
        print(markdown(growth([sequence for _, sequence in records], reference, work, given.growth)))


if __name__ == "__main__":
    main()
