"""What the benchmark scripts share: running and timing a command, and reading and printing tables."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from esgpfp.formats.annotation_rows import read_annotation_rows
from esgpfp.formats.fasta import read_fasta, write_fasta
from esgpfp.formats.text import TextFile

ESGPFP = str(Path(sys.executable).with_name("esgpfp"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    core_seconds: float
    megabytes: float  # the peak of the largest process, mapped files included

    def columns(self) -> dict[str, object]:
        return {"Time": f"{self.seconds:.2f} s", "Memory": f"{self.megabytes:,.0f} MB"}


def timed(*command: object, folder: Path | None = None) -> Cost:
    words = [str(word) for word in command]
    print("+", *words, file=sys.stderr, flush=True)
    with tempfile.TemporaryFile("w+") as printed:
        started = time.perf_counter()
        process = subprocess.Popen(words, cwd=folder, stdout=printed, stderr=printed)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        if status:
            printed.seek(0)
            sys.exit(printed.read()[-2000:])
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def once(output: Path, *command: object) -> Path:
    """Run an esgpfp command unless its output is there from an earlier run."""
    if not output.exists():
        timed(ESGPFP, *command, "-o", output)
    return output


def read_table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", comment="#", quoting=csv.QUOTE_NONE)


def write_subset(fasta: Path, truth: Path, proteins: Collection[str], stem: Path) -> tuple[Path, Path]:
    """Some targets of a benchmark, and their truth."""
    paths = stem.with_suffix(".fasta"), stem.with_suffix(".truth")
    write_fasta(paths[0], (record[:2] for record in read_fasta(TextFile(fasta)) if record.id in proteins))
    rows = pd.concat(read_annotation_rows(TextFile(truth)))
    rows.loc[rows["protein"].isin(proteins), ["protein", "term"]].to_csv(paths[1], sep="\t", index=False)
    return paths


def with_interval(row: Any, places: int = 3) -> str:
    """A row of an evaluation's summary."""
    interval = "" if pd.isna(row.low) else f" ({row.low:.{places}f}-{row.high:.{places}f})"
    return f"{row.value:.{places}f}{interval}"


def markdown(rows: list[dict[str, object]]) -> str:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    lines = [columns, ["---"] * len(columns), *([str(row.get(name, "")) for name in columns] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n"
