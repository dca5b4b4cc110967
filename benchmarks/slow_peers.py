"""The peers that can be run only on a sample. Each gives its core-seconds for one protein."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from esgpfp.core.arrays import positions
from esgpfp.core.reference import Reference
from esgpfp.formats.fasta import write_fasta
from timing import ESGPFP, read_table, timed

Sample = list[tuple[str, str]]
HITS_SEARCHED = 16


def metastudent(sample: Sample, work: Path, threads: int) -> float:
    def run(part: int) -> float:
        write_fasta(work / f"part{part}.fasta", sample[part::threads])
        command = "metastudent", "-i", f"part{part}.fasta", "-o", f"part{part}", "--silent", "--no-names"
        return timed(*command, folder=work).core_seconds

    with ThreadPoolExecutor(threads) as pool:
        core_seconds = sum(pool.map(run, range(threads)))
    return core_seconds / len(sample)


def paper(sample: Sample, work: Path, psiblast: Path) -> float:
    """ESG searches with the query and then with its 50 best hits, a few of which stand for all here."""
    queries, options = work / "sample.fasta", ("-r", psiblast, "--levels", 1)
    write_fasta(queries, sample)
    first = timed(ESGPFP, "predict", queries, *options, "--method", "esg", "-o", work / "paper").core_seconds

    hits = read_table(work / "paper/hits.tsv").dropna(subset="subject").groupby("query").head(50)
    subjects = list(hits["subject"].drop_duplicates().sample(HITS_SEARCHED, random_state=1))
    reference = Reference(psiblast)
    sequences = reference.sequences.take(reference.sequence_of[positions(subjects, reference.proteins)])
    write_fasta(queries, zip(subjects, sequences.to_pylist(), strict=True))
    second = timed(ESGPFP, "search", queries, *options, "-o", work / "sample.tsv").core_seconds
    return first / len(sample) + 50 * second / len(subjects)
